package record

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// A decision's own file has room for more than the document gives it.
const maxMADROptions = 20

// adr is a decision's place among the files.
type adr struct{ number, file string }

// renderMADR writes a file for each decision, after the template of MADR 4 (https://adr.github.io/madr/).
func renderMADR(view *graphcore.View, options Options) []File {
	outcome := Analyze(view)
	adrs := map[string]adr{}
	for i, d := range outcome.Decisions {
		number := strconv.Itoa(i + 1)
		number = strings.Repeat("0", max(4-len(number), 0)) + number
		adrs[d.Node.ID] = adr{number, number + "-" + slug(d.Node.Name, "decision") + ".md"}
	}
	files := make([]File, len(outcome.Decisions))
	for i, d := range outcome.Decisions {
		p := newPage(view, outcome)
		p.madr(d, adrs[d.Node.SupersededBy])
		p.heading(2, p.say(madrMore))
		if unread := view.PendingCount(graphcore.KindProvisional); unread > 0 {
			p.block(p.count(unreadNote, unread))
		}
		p.block(p.say(legend))
		p.footer(options.heads())
		p.sources(3)
		files[i] = File{adrs[d.Node.ID].file, markdownType, []byte(p.text.String())}
	}
	return files
}

func (p *page) madr(d Decision, successor adr) {
	p.frontMatter(d.Node, successor)
	p.heading(1, escapeMarkdown(p.wording(d.Node)))

	p.heading(2, p.say(madrContext))
	p.block(p.say(madrFrom, p.title()))
	p.settles(d, listed{against: map[*node]bool{}})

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
	p.block(p.say(madrChosen, escapeMarkdown(p.wording(d.Node))))
	p.block(p.status(d.Node))
	if successor.file != "" {
		p.block(p.say(madrSuccessor, successor.number, successor.file))
	}
	p.backers(d)
	if support := p.support(d); len(support) > 0 {
		p.heading(3, p.say(supportLabel))
		p.supportTree(0, d, support)
	}
	if d.hasDissent() {
		p.heading(3, p.say(dissentLabel))
		p.dissent(0, d)
	}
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
	stated, _ := p.view.Message(n.Sources[0].Message)
	date := cmp.Or(formatDate(stated.SentAt), formatDate(p.view.Room().CreatedAt))
	for _, a := range n.Acceptances {
		date = max(date, formatDate(a.SentAt))
	}
	if date != "" {
		lines = append(lines, "date: "+date)
	}
	if names := memberNames(p.view, accepters(n)); len(names) > 0 {
		lines = append(lines, "decision-makers: "+listYAML(names))
	}
	p.block(strings.Join(append(lines, "---"), "\n"))
}

func (p *page) prosAndCons(options []branch) {
	// A reason continues a sentence, so it is given no capital.
	because := func(n *node) string { return p.marked(n, n.Name) + " — " + p.holders(n.Sources) }
	headed := false
	for _, option := range options {
		pros, rest := p.outcome.weightiest(withoutDecisions(withRole(p.view.Branches(option.Node.ID), graphcore.RoleFor)), supportWidth)
		cons := withRole(p.view.Branches(option.Node.ID), graphcore.RoleAgainst)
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
	}
}
