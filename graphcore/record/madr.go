package record

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// A decision's own file has room for more than the document gives it.
const maxMADROptions, maxMADRCons = 20, 20

// KeyField is the field of a file's front matter that names its decision, so that a later export finds the file again.
const KeyField = "synapse-decision"

// adr is a decision's place among the files.
type adr struct{ number, file string }

// newADR names the file of the decision that comes at a place among the files, counted from 1.
func newADR(place int, name string) adr {
	number := strconv.Itoa(place)
	number = strings.Repeat("0", max(4-len(number), 0)) + number
	return adr{number, number + "-" + slug(name, "decision") + ".md"}
}

// fileOptions say how one decision's file is written.
type fileOptions struct {
	// adrs has the files that there are: by id for this room's decisions, and by path for other rooms'.
	adrs map[string]adr
	// legend is the same in each of a room's files, and takes a pass over the room.
	legend string
	heads  []string
	// quotesOnly leaves out the rest of each message that is quoted.
	quotesOnly bool
}

// renderMADR writes a file for each decision, after the template of MADR 4 (https://adr.github.io/madr/).
func renderMADR(view *graphcore.View, options Options) []File {
	outcome := Analyze(view)
	decisions := outcome.properDecisions()
	how := fileOptions{adrs: map[string]adr{}, legend: newPage(outcome).legend(), heads: options.heads()}
	for i, d := range decisions {
		how.adrs[d.Node.ID] = newADR(i+1, d.Node.Name)
	}
	files := make([]File, len(decisions))
	for i, d := range decisions {
		files[i] = decisionFile(outcome, d, how)
	}
	return files
}

// properDecisions leaves out those that are only tasks.
func (o Outcome) properDecisions() []Decision {
	return where(o.Decisions, func(d Decision) bool { return !o.isOnlyATask(d) })
}

func decisionFile(outcome Outcome, d Decision, how fileOptions) File {
	p := newPage(outcome)
	p.maxAgainst = maxMADRCons
	p.madr(d, how.adrs)
	p.heading(2, p.say(madrMore))
	p.description(d.Node, graphcore.AspectRevisit, p.label(aspectWords[graphcore.AspectRevisit])+" ")
	if unread := p.view.PendingCount(graphcore.KindProvisional); unread > 0 {
		p.block(p.count(unreadNote, unread))
	}
	p.block(how.legend)
	p.footer(how.heads)
	if how.quotesOnly {
		p.sourcesAs(3, quotedParts)
	} else {
		p.sources(3)
	}
	return File{how.adrs[d.Node.ID].file, markdownType, []byte(p.text.String())}
}

func (p *page) madr(d Decision, adrs map[string]adr) {
	successor := adrs[d.Node.SupersededBy]
	if other := d.Node.SupersededElsewhere; other != nil {
		successor = adrs[graphcore.DecisionPath(other.Room, other.ID)]
	}
	p.frontMatter(d.Node, successor)
	p.heading(1, escapeMarkdown(p.view.Wording(d.Node)))

	p.heading(2, p.say(madrContext))
	from := p.say(madrFrom, p.title())
	if topic := p.outcome.topicOf(d.Node.Origin()); topic >= 0 && len(p.outcome.Topics) > 1 {
		from = p.say(madrFromTopic, p.title(), escapeMarkdown(p.outcome.Topics[topic].Title))
	}
	p.description(d.Node, graphcore.AspectContext, "")
	p.block(from)
	p.settles(d)

	others, rest := p.outcome.weightiest(d.Others, maxMADROptions)
	p.heading(2, p.say(madrOptions))
	// MADR's chosen option is one of those considered. The decision says what
	// was chosen better than the option that it takes, which may be only a reason.
	p.bullet(0, p.item(d.Node))
	for _, b := range others {
		p.bullet(0, p.item(b.Node))
	}
	p.more(0, rest)

	p.heading(2, p.say(madrOutcome))
	p.block(p.say(madrChosen, escapeMarkdown(p.view.Wording(d.Node))))
	p.block(p.status(d.Node))
	if successor.file != "" {
		p.block(p.say(madrSuccessor, successor.number, successor.file))
	}
	for _, n := range d.Replaces {
		if replaced, found := adrs[n.ID]; found {
			p.block(p.say(madrReplaces, replaced.number, replaced.file))
		} else {
			p.bullet(0, p.label(replacesLabel)+" "+p.item(n))
		}
	}
	p.citations(d.Node, 0)
	for _, other := range d.Node.Citations {
		if cited, found := adrs[graphcore.DecisionPath(other.Room, other.ID)]; found {
			p.block(p.say(madrSuccessor, cited.number, cited.file))
		}
	}
	p.backers(d)
	heading := func(title phrase) int {
		p.heading(3, p.say(title))
		return 0
	}
	p.description(d.Node, graphcore.AspectConsequences, "### "+p.say(aspectWords[graphcore.AspectConsequences])+"\n\n")
	p.signOff(d.Node, heading)
	p.reasonsFor(d, heading)
	p.reasonsAgainst(d, heading)
	p.prosAndCons(others)
}

func (p *page) frontMatter(n *node, successor adr) {
	status := "proposed"
	switch {
	case successor.number != "":
		status = "superseded by ADR-" + successor.number
	case n.Status == graphcore.StatusSuperseded || n.Status == graphcore.StatusAccepted:
		status = string(n.Status)
	}
	lines := []string{"---", "status: " + status}
	if date := formatDate(decidedAt(p.view, n)); date != "" {
		lines = append(lines, "date: "+date)
	}
	if len(accepters(n)) > 0 {
		lines = append(lines, "decision-makers: "+listYAML(memberNames(p.view, deciders(n))))
	}
	p.block(strings.Join(append(lines, KeyField+": "+keyOf(p.view, n), "---"), "\n"))
}

// deciders are the members who were asked to sign a decision off, or else those who accepted it.
func deciders(n *node) []string {
	if n.SignOff != nil && len(n.SignOff.Deciders) > 0 {
		return n.SignOff.Deciders
	}
	return accepters(n)
}

// decidedAt is when a decision was last accepted, or else when it was stated. It is 0 if that is unknown.
func decidedAt(view *graphcore.View, n *node) int64 {
	at := saidAt(view, n.Origin())
	for _, a := range n.Acceptances {
		at = max(at, knownTime(a.SentAt))
	}
	return at
}

// saidAt is the time of a source, or else of its room.
func saidAt(view *graphcore.View, source graphcore.Source) int64 {
	message, _ := view.Message(source.Message)
	review, _ := view.FindReview(source.Review)
	return cmp.Or(knownTime(message.SentAt), knownTime(review.SentAt), knownTime(view.Room().CreatedAt))
}

func knownTime(unixMs int64) int64 {
	if formatDate(unixMs) == "" {
		return 0
	}
	return unixMs
}

// keyOf tells a decision from one in the same words in another room. A room is
// known by when it was made, and a transcript with no dates by its first message.
func keyOf(view *graphcore.View, n *node) string {
	room := strconv.FormatInt(view.Room().CreatedAt, 10)
	if room == "0" && view.Len() > 0 {
		room = view.Turns(0, 1)[0].ID
	}
	return graphcore.EntryID(room) + "-" + graphcore.EntryID(n.ID)
}

// description gives what people wrote on one aspect of a decision, if anything, after some markdown.
func (p *page) description(n *node, aspect graphcore.Aspect, before string) {
	for _, d := range n.Descriptions {
		if d.Aspect == aspect {
			p.block(before + escapeMarkdown(d.Text))
		}
	}
}

func (p *page) prosAndCons(options []branch) {
	// A reason continues a sentence, so it is given no capital.
	because := func(n *node) string { return p.marked(n, n.Name) + " — " + p.holders(n.Sources) }
	headed := false
	for _, option := range options {
		pros, rest := first(p.reasons(option.Node), supportWidth)
		cons, moreCons := first(p.objectors(option.Node), maxMADRCons)
		if len(pros)+len(cons) == 0 {
			continue
		}
		if !headed {
			p.heading(2, p.say(madrProsCons))
			headed = true
		}
		p.heading(3, p.name(option.Node))
		for _, b := range pros {
			p.bullet(0, p.say(madrGood, because(b.Node)))
		}
		p.more(0, rest)
		for _, b := range cons {
			p.bullet(0, p.say(madrBad, because(b.Node)))
		}
		p.more(0, moreCons)
	}
}
