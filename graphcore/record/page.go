package record

import (
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/synapse-rooms/synapse/graphcore"
)

// page writes markdown, and remembers what it cites so that each link has its target.
// Its methods take markdown: people's text goes through escapeMarkdown first.
type page struct {
	language
	*graph
	outcome Outcome
	text    strings.Builder
	anchors bool
	inList  bool
	quotes  map[int][]string // by the position of their message
	named   map[*node]bool
	// opposed has the nodes whose opponents the page has listed.
	opposed map[*node]bool
	// maxAgainst is how many opponents of one option the page lists.
	maxAgainst int
	// voiced counts the decisions under which the page has given a point of dissent.
	voiced map[*node]int
}

func newPage(outcome Outcome) *page {
	return &page{
		language: languageOf(outcome.graph.view.Room()), graph: outcome.graph, outcome: outcome,
		quotes: map[int][]string{}, named: map[*node]bool{}, opposed: map[*node]bool{},
		maxAgainst: math.MaxInt, voiced: map[*node]int{},
	}
}

func (p *page) block(markdown string) {
	if p.text.Len() > 0 {
		p.text.WriteByte('\n')
	}
	p.text.WriteString(markdown + "\n")
	p.inList = false
}

func (p *page) heading(level int, markdown string) {
	p.block(strings.Repeat("#", level) + " " + markdown)
}

func (p *page) listItem(start, markdown string) {
	if p.inList {
		p.text.WriteString(start + markdown + "\n")
	} else {
		p.block(start + markdown)
	}
	p.inList = true
}

func (p *page) bullet(depth int, markdown string) {
	p.listItem(strings.Repeat("  ", depth)+"- ", markdown)
}

func (p *page) more(depth, count int) {
	if count > 0 {
		p.bullet(depth, "*"+p.say(andMore, strconv.Itoa(count))+"*")
	}
}

func (p *page) leftOut(count int) {
	if count > 0 {
		p.block("*" + p.say(leftOut, strconv.Itoa(count)) + "*")
	}
}

func (p *page) label(l phrase) string { return "**" + p.say(l) + ":**" }

func (p *page) flag(f phrase) string { return " **(" + p.say(f) + ")**" }

func (p *page) title() string {
	if title := escapeMarkdown(p.view.Room().Title); title != "" {
		return title
	}
	return p.say(untitled)
}

// name is a node's name, with a mark if a person confirmed it.
func (p *page) name(n *node) string { return p.marked(n, p.view.Wording(n)) }

// marked is n, in the words given, with its status. The words cannot bring that mark themselves.
func (p *page) marked(n *node, words string) string {
	p.named[n] = true
	name := p.worded(words, n.Reworded) + p.anchor("item", n.ID)
	switch {
	case n.Status == graphcore.StatusConfirmed || n.Status == graphcore.StatusAccepted:
		return name + " ✓"
	case n.Status == graphcore.StatusRejected:
		return name + " *(" + p.say(rejected) + ")*"
	case n.Assistant:
		return name + " *(" + p.say(byAssistant) + ")*"
	case n.Provisional:
		return name + " *(" + p.say(provisional) + ")*"
	}
	return name
}

// item is a node with who said it, and where.
func (p *page) item(n *node) string { return p.name(n) + " — " + p.holders(n.Sources) }

// anchor is an empty link that tells a screen which item or suggestion a line is about. Only a page for a screen has any.
func (p *page) anchor(kind, id string) string {
	if !p.anchors {
		return ""
	}
	return " [](#" + kind + "-" + hex.EncodeToString([]byte(id)) + ")"
}

// worded marks words that a machine wrote in place of the speaker's.
func (p *page) worded(words string, byMachine bool) string {
	if !byMachine {
		return unmarked(words)
	}
	return unmarked(words) + " †"
}

func unmarked(words string) string { return escapeMarkdown(strings.ReplaceAll(words, "✓", "√")) }

// holders cites who said something. Those whose own words a person merged into it are kept apart.
func (p *page) holders(sources []graphcore.Source) string {
	own, merged := splitMerged(sources)
	if len(own) == 0 || len(merged) == 0 {
		return p.citeSome(sources)
	}
	return p.citeSome(own) + "; " + p.say(mergedWith, p.citeSome(merged))
}

func splitMerged(sources []graphcore.Source) (own, merged []graphcore.Source) {
	isMerged := func(s graphcore.Source) bool { return s.Merged }
	return slices.DeleteFunc(slices.Clone(sources), isMerged), where(sources, isMerged)
}

// citeSome cites the first few people among the sources, and names some more.
func (p *page) citeSome(sources []graphcore.Source) string {
	const maxCited, maxNamed = 3, 7
	var citations, others []string
	for i, s := range distinct(sources, p.speakerOf) {
		if i < maxCited {
			citations = append(citations, p.cite(s))
		} else {
			others = append(others, s.Author)
		}
	}
	if len(others) > 0 {
		citations = append(citations, p.say(also, p.nameList(others, maxNamed, p.speaker)))
	}
	return strings.Join(citations, "; ")
}

func (p *page) cite(s graphcore.Source) string {
	if s.Message == "" {
		return p.say(addedBy, p.signer(s.Author))
	}
	return p.speaker(s.Author) + ", " + p.turnLink(s)
}

// turnLink leads to a source's words, which the page will then give.
func (p *page) turnLink(s graphcore.Source) string {
	at, _ := p.view.Position(s.Message)
	if !slices.Contains(p.quotes[at], s.Quote) {
		p.quotes[at] = append(p.quotes[at], s.Quote)
	}
	turn := strconv.Itoa(at + 1)
	link := p.say(turnLink, turn, turn)
	if m, _ := p.view.Message(s.Message); m.Late {
		link += p.flag(afterClosing)
	}
	return link
}

// footer says what the page was made from, and what it cannot vouch for.
func (p *page) footer(heads []string) {
	notes := []string{p.say(namesNote)}
	if p.outcome.someVerified {
		notes = []string{p.say(verifiedNote)}
	}
	notes = append(notes, p.joins()...)
	if p.outcome.Rejected > 0 {
		notes = append(notes, p.count(rejectedNote, p.outcome.Rejected))
	}
	if len(heads) > 0 {
		notes = append(notes, p.say(headsNote, "`"+Plain(strings.Join(heads, ","))+"`"))
	}
	p.block(strings.Join(notes, " "))
}

// formatTime gives "" for 0, which means unknown, and for a time that no calendar prints.
func formatTime(unixMs int64, layout string) string {
	const year10000 = 253_402_300_800_000
	if unixMs <= 0 || unixMs >= year10000 {
		return ""
	}
	return time.UnixMilli(unixMs).UTC().Format(layout)
}

func formatDate(unixMs int64) string { return formatTime(unixMs, time.DateOnly) }
