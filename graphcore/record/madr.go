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

// renderMADR writes a file for each decision, after the template of MADR 4 (https://adr.github.io/madr/).
func renderMADR(view *graphcore.View, options Options) []File {
	outcome := Analyze(view)
	decisions := where(outcome.Decisions, func(d Decision) bool { return !outcome.isOnlyATask(d) })
	adrs := map[string]adr{}
	for i, d := range decisions {
		number := strconv.Itoa(i + 1)
		number = strings.Repeat("0", max(4-len(number), 0)) + number
		adrs[d.Node.ID] = adr{number, number + "-" + slug(d.Node.Name, "decision") + ".md"}
	}
	legend := newPage(outcome).legend()
	files := make([]File, len(decisions))
	for i, d := range decisions {
		p := newPage(outcome)
		p.maxAgainst = maxMADRCons
		p.madr(d, adrs)
		p.heading(2, p.say(madrMore))
		p.description(d.Node, graphcore.AspectRevisit, p.label(aspectWords[graphcore.AspectRevisit])+" ")
		if unread := view.PendingCount(graphcore.KindProvisional); unread > 0 {
			p.block(p.count(unreadNote, unread))
		}
		p.block(legend)
		p.footer(options.heads())
		p.sources(3)
		files[i] = File{adrs[d.Node.ID].file, markdownType, []byte(p.text.String())}
	}
	return files
}

func (p *page) madr(d Decision, adrs map[string]adr) {
	successor := adrs[d.Node.SupersededBy]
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
		p.block(p.say(madrReplaces, adrs[n.ID].number, adrs[n.ID].file))
	}
	p.citations(d.Node, 0)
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
	stated, _ := p.view.Message(n.Origin().Message)
	date := cmp.Or(formatDate(stated.SentAt), formatDate(p.view.Room().CreatedAt))
	for _, a := range n.Acceptances {
		date = max(date, formatDate(a.SentAt))
	}
	if date != "" {
		lines = append(lines, "date: "+date)
	}
	makers := accepters(n)
	if n.SignOff != nil && len(makers) > 0 && len(n.SignOff.Deciders) > 0 {
		makers = n.SignOff.Deciders
	}
	if names := memberNames(p.view, makers); len(names) > 0 {
		lines = append(lines, "decision-makers: "+listYAML(names))
	}
	p.block(strings.Join(append(lines, KeyField+": "+p.keyOf(n), "---"), "\n"))
}

// keyOf tells a decision from one in the same words in another room. A room is
// known by when it was made, and a transcript with no dates by its first message.
func (p *page) keyOf(n *node) string {
	room := strconv.FormatInt(p.view.Room().CreatedAt, 10)
	if room == "0" && p.view.Len() > 0 {
		room = p.view.Turns(0, 1)[0].ID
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
