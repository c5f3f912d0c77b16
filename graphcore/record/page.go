package record

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/synapse-rooms/synapse/graphcore"
)

// page writes markdown, and remembers what it cites so that each link has its target.
// Its methods take markdown: people's text goes through escapeMarkdown first.
type page struct {
	language
	view    *graphcore.View
	outcome Outcome
	text    strings.Builder
	inList  bool
	quotes  map[int][]string // by the position of their message
	named   map[*node]bool
}

func newPage(view *graphcore.View, outcome Outcome) *page {
	return &page{
		language: languageOf(view.Room()), view: view, outcome: outcome,
		quotes: map[int][]string{}, named: map[*node]bool{},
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

func (p *page) member(id string) string { return escapeMarkdown(p.view.MemberName(id)) }

// members names up to limit of them.
func (p *page) members(ids []string, limit int) string {
	ids, rest := first(ids, limit)
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = p.member(id)
	}
	if rest > 0 {
		return strings.Join(names, ", ") + " " + p.say(andMore, strconv.Itoa(rest))
	}
	return strings.Join(names, ", ")
}

func (p *page) title() string {
	if title := escapeMarkdown(p.view.Room().Title); title != "" {
		return title
	}
	return p.say(untitled)
}

// name is a node's name, with a mark if a person confirmed it.
func (p *page) name(n *node) string { return p.marked(n, p.wording(n)) }

// wording starts a statement with a capital, since most are cut from the middle
// of a sentence. It spares a first word such as "iOS", "max_age" or a member's nick.
func (p *page) wording(n *node) string {
	start := strings.TrimLeft(n.Name, "¿¡")
	word, _, _ := strings.Cut(start, " ")
	word = strings.TrimRight(word, ",:;?!")
	isOdd := func(r rune) bool { return !unicode.IsLower(r) && r != '\'' && r != '’' && r != '-' }
	if n.Type == graphcore.Concept || word == "" || strings.ContainsFunc(word, isOdd) || p.outcome.people[word] {
		return n.Name
	}
	initial, size := utf8.DecodeRuneInString(start)
	return strings.TrimSuffix(n.Name, start) + string(unicode.ToTitle(initial)) + start[size:]
}

// marked is n, in the words given, with its status. The words cannot bring that mark themselves.
func (p *page) marked(n *node, words string) string {
	p.named[n] = true
	name := unmarked(words)
	switch {
	case n.Status == graphcore.StatusConfirmed || n.Status == graphcore.StatusAccepted:
		return name + " ✓"
	case n.Status == graphcore.StatusRejected:
		return name + " *(" + p.say(rejected) + ")*"
	case n.Provisional:
		return name + " *(" + p.say(provisional) + ")*"
	}
	return name
}

// item is a node with who said it, and where.
func (p *page) item(n *node) string { return p.name(n) + " — " + p.holders(n.Sources) }

func unmarked(words string) string { return escapeMarkdown(strings.ReplaceAll(words, "✓", "√")) }

func authorOf(s graphcore.Source) string { return s.Author }

// holders cites the first few people among the sources, and names some more.
func (p *page) holders(sources []graphcore.Source) string {
	const maxCited, maxNamed = 3, 7
	var citations, others []string
	for i, s := range distinct(sources, authorOf) {
		if i < maxCited {
			citations = append(citations, p.cite(s))
		} else {
			others = append(others, s.Author)
		}
	}
	if len(others) > 0 {
		citations = append(citations, p.say(also, p.members(others, maxNamed)))
	}
	return strings.Join(citations, "; ")
}

func (p *page) cite(s graphcore.Source) string {
	at, ok := p.view.Position(s.Message)
	if !ok {
		return p.say(addedBy, p.member(s.Author))
	}
	if !slices.Contains(p.quotes[at], s.Quote) {
		p.quotes[at] = append(p.quotes[at], s.Quote)
	}
	turn := strconv.Itoa(at + 1)
	citation := p.member(s.Author) + ", " + p.say(turnLink, turn, turn)
	if m, _ := p.view.Message(s.Message); m.Late {
		citation += p.flag(afterClosing)
	}
	return citation
}

// A cited message up to this many bytes is given whole, since a quote is best judged in its sentence.
const wholeMessageLength = 400

// sources writes the targets of the page's links. Headings are the only
// anchors that need no HTML.
func (p *page) sources(level int) {
	if len(p.quotes) == 0 {
		return
	}
	p.heading(level, p.say(sourcesHeading))
	for _, at := range slices.Sorted(maps.Keys(p.quotes)) {
		m, _ := p.view.Message(p.view.Turns(at, at+1)[0].ID)
		p.turn(level+1, at, m, excerpt(m.Text, p.quotes[at]))
	}
}

// excerpt is a short message whole, or the quoted parts of a long one.
func excerpt(text string, quotes []string) string {
	if len(text) <= wholeMessageLength {
		return text
	}
	slices.SortStableFunc(quotes, func(a, b string) int { return strings.Index(text, a) - strings.Index(text, b) })
	var parts strings.Builder
	end := 0
	for _, quote := range quotes {
		start := strings.Index(text, quote)
		if start > end && plain(text[end:start]) != "" {
			parts.WriteString(" … ")
			end = start
		}
		if stop := start + len(quote); stop > end {
			parts.WriteString(text[end:stop])
			end = stop
		}
	}
	if plain(text[end:]) != "" {
		parts.WriteString(" …")
	}
	return parts.String()
}

func (p *page) turn(level, at int, m graphcore.ViewMessage, text string) {
	p.heading(level, p.say(turnHeading, strconv.Itoa(at+1)))
	speaker := p.member(m.Author)
	if sent := formatTime(m.SentAt, "2006-01-02 15:04 UTC"); sent != "" {
		speaker += ", " + sent
	}
	if m.Late {
		speaker += p.flag(afterClosing)
	}
	p.block(speaker + ":\n" + blockQuote(text))
}

// blockQuote keeps the lines of text apart.
func blockQuote(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = escapeMarkdown(line); line != "" {
			lines = append(lines, line)
		}
	}
	return "> " + strings.Join(lines, "  \n> ")
}

// footer says what the page was made from, and what it cannot vouch for.
func (p *page) footer(heads []string) {
	notes := []string{p.say(namesNote)}
	if p.outcome.Rejected > 0 {
		notes = append(notes, p.count(rejectedNote, p.outcome.Rejected))
	}
	if len(heads) > 0 {
		notes = append(notes, p.say(headsNote, "`"+plain(strings.Join(heads, ","))+"`"))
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
