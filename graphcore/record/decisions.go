package record

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/synapse-rooms/synapse/graphcore"
)

const (
	maxFullDecisions  = 15
	maxBriefDecisions = 40
	maxOptions        = 5
	maxSettled        = 5
	maxHeading        = 160 // characters
	maxAccepters      = 30
	// A tree of support has this many branches at each level, and no more levels.
	supportWidth, supportDepth, supportSize = 5, 5, 15
)

// decisions gives the weightiest decisions in full, those in force first, and the others in brief.
func (p *page) decisions() {
	all := p.outcome.Decisions
	p.section(decisionsHeading, len(all), noDecisions)
	full, _ := keep(all, maxFullDecisions, p.outcome.weighDecision)
	isSuperseded := func(d Decision) bool { return d.Node.Status == graphcore.StatusSuperseded }
	full = slices.Concat(where(full, func(d Decision) bool { return !isSuperseded(d) }), where(full, isSuperseded))
	listed := listed{options: map[*node]int{}, against: map[*node]bool{}}
	isFull := map[*node]bool{}
	for i, d := range full {
		isFull[d.Node] = true
		p.decisionHeading(i+1, d.Node)
		p.block(p.status(d.Node))
		p.settles(d, listed)
		p.backers(d)
		if support := p.support(d); len(support) > 0 {
			p.bullet(0, p.label(supportLabel))
			p.supportTree(1, d, support)
		}
		p.options(d, i+1, listed)
		if d.hasDissent() {
			p.bullet(0, p.label(dissentLabel))
			p.dissent(1, d)
		}
	}

	p.furtherDecisions(where(all, func(d Decision) bool { return !isFull[d.Node] }))
}

// sentenceEnd passes over short words, which may be abbreviations.
var sentenceEnd = regexp.MustCompile(`[^\s.]{4}[.!?] \p{Lu}`)

// decisionHeading heads a long decision with its first sentence, and gives the
// rest below. Failing that, it gives the whole under a heading that is cut short.
func (p *page) decisionHeading(number int, n *node) {
	heading, rest := p.wording(n), ""
	if utf8.RuneCountInString(heading) > maxHeading {
		if at := sentenceEnd.FindStringIndex(heading); at != nil && at[1] <= maxHeading {
			end := strings.LastIndexByte(heading[:at[1]], ' ')
			heading, rest = heading[:end], heading[end:]
		} else {
			heading, rest = graphcore.Shorten(heading, maxHeading/2), heading
		}
	}
	p.heading(3, strconv.Itoa(number)+". "+p.marked(n, heading))
	if rest != "" {
		p.block("> " + unmarked(rest))
	}
}

func (p *page) furtherDecisions(decisions []Decision) {
	var brief, optional []Decision
	for _, d := range decisions {
		if d.hasDissent() || len(d.Node.Reviews) > 0 {
			brief = append(brief, d)
		} else {
			optional = append(optional, d)
		}
	}
	optional, rest := keep(optional, max(maxBriefDecisions-len(brief), 0), p.outcome.weighDecision)
	brief = append(brief, optional...)
	slices.SortFunc(brief, func(a, b Decision) int { return graphcore.CompareNodes(a.Node, b.Node) })
	if len(brief) > 0 {
		p.heading(3, p.say(furtherHeading))
	}
	for _, d := range brief {
		p.bullet(0, p.name(d.Node)+" — "+p.status(d.Node))
		if d.hasDissent() {
			p.bullet(1, p.label(dissentLabel))
			p.dissent(2, d)
		}
	}
	p.leftOut(rest)
}

// listed keeps several decisions on one question from each repeating its options.
type listed struct {
	options map[*node]int // the number of the decision that has it
	against map[*node]bool
}

func (d Decision) hasDissent() bool { return len(d.Dissent)+len(d.Node.Objections) > 0 }

func (o Outcome) weighDecision(d Decision) int {
	const reviewed, inForce = 1 << 20, 1 << 21
	weight := o.weights[d.Node] + 2*len(d.Settles) + len(d.Others)
	switch {
	case d.Node.Status == graphcore.StatusAccepted:
		return weight + inForce
	case len(d.Node.Reviews) > 0:
		return weight + reviewed
	}
	return weight
}

func accepters(n *node) []string {
	var members []string
	for _, a := range n.Acceptances {
		if !a.Outdated {
			members = append(members, a.Author)
		}
	}
	return members
}

func (p *page) status(n *node) string {
	holders, who := p.holders(n.Sources), p.members(accepters(n), maxAccepters)
	if n.Sources[0].Review != "" {
		holders = p.member(n.ProposedBy)
	}
	var sentences []string
	switch n.Status {
	case graphcore.StatusAccepted:
		sentences = []string{p.say(accepted, who), p.say(proposedBy, holders)}
	case graphcore.StatusSuperseded:
		sentences = []string{p.say(superseded, escapeMarkdown(p.wording(p.view.Node(n.SupersededBy)))), p.say(proposedBy, holders)}
		if who != "" {
			sentences = append(sentences, p.say(onceAccepted, who))
		}
	default:
		sentences = []string{p.say(proposed, holders)}
	}
	for _, a := range n.Acceptances {
		if a.Outdated {
			sentences = append(sentences, p.say(otherWording, p.member(a.Author), escapeMarkdown(a.Name)))
		}
	}
	return strings.Join(sentences, " ")
}

// settles gives a resolved claim with its opponents: together they were the dispute.
func (p *page) settles(d Decision, listed listed) {
	settles, rest := p.outcome.weightiest(d.Settles, maxSettled)
	for _, b := range settles {
		p.bullet(0, p.label(settlesLabel)+" "+p.item(b.Node))
		if b.Node.Type != graphcore.Question {
			p.against(1, b.Node, d, listed)
		}
	}
	p.more(0, rest)
}

// against lists what opposes n, but for what the decision lists in another place. It returns what it listed.
func (p *page) against(depth int, n *node, d Decision, listed listed) []branch {
	if listed.against[n] {
		return nil
	}
	listed.against[n] = true
	against := where(opponents(p.view, n), func(b branch) bool { return b.Node != d.Node && !listed.against[b.Node] })
	against = without(against, slices.Concat(d.Dissent, d.Taken))
	for _, b := range against {
		p.bullet(depth, "*"+p.say(againstLabel)+":* "+p.item(b.Node))
		p.grounds(depth+1, b.Node)
	}
	return against
}

// options leaves one that contradicts the decision to the dissent, and one that
// only contradicts another option to its place under that one.
func (p *page) options(d Decision, number int, listed listed) {
	others := without(d.Others, d.Dissent)
	if len(others) == 0 {
		return
	}
	label := p.label(optionsLabel)
	if d.Chosen {
		label = p.label(passedOverLabel)
	}
	fresh := where(others, func(b branch) bool { return listed.options[b.Node] == 0 })
	if len(fresh) == 0 && len(others) > 2 {
		p.bullet(0, label+" "+p.say(listedAbove, strconv.Itoa(listed.options[others[0].Node])))
		return
	}
	p.bullet(0, label)
	weightiest, _ := p.outcome.weightiest(others, maxOptions)
	var shown []branch
	for _, b := range others {
		opposed := len(opponents(p.view, b.Node))
		// While it is unknown which option was taken, what opposes any of them may be dissent.
		wanted := slices.Contains(weightiest, b) || !d.Chosen && opposed > 0
		if !wanted || opposed == 1 && len(among(shown, []branch{b})) > 0 {
			continue
		}
		p.bullet(1, p.item(b.Node))
		p.grounds(2, b.Node)
		shown = append(append(shown, b), p.against(2, b.Node, d, listed)...)
	}
	p.more(1, len(without(others, shown)))
	for _, b := range fresh {
		listed.options[b.Node] = number
	}
}

// backers stands in for the claims that would repeat the decision's own words.
func (p *page) backers(d Decision) {
	var sources []graphcore.Source
	for _, b := range d.Echoes {
		sources = append(sources, b.Node.Sources...)
	}
	if len(sources) > 0 {
		p.bullet(0, p.label(backersLabel)+" "+p.holders(sources))
	}
}

// reasons leaves out decisions: one that adopts a claim is no reason for it.
func (p *page) reasons(n *node) []branch {
	return withoutDecisions(withRole(p.view.Branches(n.ID), graphcore.RoleFor, graphcore.RoleDetail))
}

// support is the first level of a decision's tree. What is for an echo is for the decision.
func (p *page) support(d Decision) []branch {
	support := slices.Clone(d.Support)
	for _, echo := range d.Echoes {
		support = append(support, p.reasons(echo.Node)...)
	}
	return without(support, d.Echoes)
}

// supportTree shows each node once, so a cycle ends where it would close.
func (p *page) supportTree(depth int, d Decision, support []branch) {
	placed := map[*node]bool{d.Node: true}
	var grow func(level int, branches []branch)
	grow = func(level int, branches []branch) {
		branches = slices.DeleteFunc(distinct(branches, nodeOf), func(b branch) bool { return placed[b.Node] })
		room := min(supportWidth, max(supportSize+1-len(placed), 0))
		if level == supportDepth {
			room = 0
		}
		branches, rest := p.outcome.weightiest(branches, room)
		for _, b := range branches {
			placed[b.Node] = true
		}
		for _, b := range branches {
			p.bullet(depth+level, p.item(b.Node))
			grow(level+1, p.reasons(b.Node))
		}
		p.more(depth+level, rest)
	}
	grow(0, support)
}

// dissent names everyone who spoke against the decision, however many they are.
func (p *page) dissent(depth int, d Decision) {
	p.objections(depth, d.Node)
	for _, b := range d.Dissent {
		sources := distinct(voices(b), authorOf)
		citations := make([]string, len(sources))
		for i, s := range sources {
			citations[i] = p.cite(s)
			if d.Node.AcceptedWithout(s.Author, s.Clock) {
				citations[i] += p.flag(afterAccept)
			}
		}
		line := p.name(b.Node) + " — " + strings.Join(citations, "; ")
		isOption := len(among(d.Others, []branch{b})) > 0
		if isOption {
			line += " *(" + p.say(passedOver) + ")*"
		}
		p.bullet(depth, line)
		p.grounds(depth+1, b.Node)
		if isOption {
			p.against(depth+1, b.Node, d, listed{against: map[*node]bool{}})
		}
	}
}

func (p *page) objections(depth int, n *node) {
	for _, o := range n.Objections {
		line := p.say(objectsMutely, p.member(o.Author))
		if reason := escapeMarkdown(o.Reason); reason != "" {
			line = p.say(objects, p.member(o.Author), reason)
		}
		if o.Late {
			line += p.flag(afterAccept)
		}
		if slices.ContainsFunc(n.Acceptances, func(a graphcore.Acceptance) bool {
			return a.Author == o.Author && !a.Outdated && slices.Index(n.Reviews, a.Review) > slices.Index(n.Reviews, o.Review)
		}) {
			line += " *(" + p.say(laterAccepted) + ")*"
		}
		p.bullet(depth, line)
	}
}
