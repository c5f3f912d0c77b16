package builtin

import (
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/agent/builtin/clause"
	"github.com/synapse-rooms/synapse/graphcore"
)

const (
	// maxSources is the most nodes that one message gives, besides concepts and formal motions.
	maxSources = 8
	// maxPoints is the most points that are remembered of one message.
	maxPoints = 32
)

// message is a turn as the Reader understood it.
type message struct {
	graphcore.Turn
	number    int
	cues      clause.Cue
	markers   clause.Cue
	foreign   bool
	style     style
	register  register
	orderly   bool // see IsOrderly
	mood      mood // of the room as it arrived
	words     []clause.Word
	lead      [4]string    // see leadingWords
	asks      bool         // has a question mark
	class     clause.Class // of all its words
	points    []*point
	content   []string
	addressed []string // member ids
	parent    *message // what it replies to
	nouns     []*noun
	proposer  string // the author of the message before it, if that put something forward
	assents   bool   // it goes along with what it responds to
	doubted   bool   // someone has answered it with dissent, so a later assent decides nothing
}

// listen cuts a turn into points and judges each, without stating any. parent is nil unless the turn replies to a known message.
func (r *Reader) listen(turn graphcore.Turn, parent *message) *message {
	r.read++
	r.members.heard(turn, r.read)
	split := r.heading.split(r.splitter, turn, r.members)
	m := &message{
		Turn: turn, number: r.read, cues: split.Cues, markers: split.Markers, foreign: split.Foreign, words: split.Words,
		lead: leadingWords(split.Words), asks: strings.Contains(turn.Text, "?"), assents: split.Assents(),
		addressed: r.members.named(split.Words, turn.Author), parent: parent,
	}
	for _, w := range m.words {
		m.class |= w.Class
	}
	if parent != nil {
		m.addressed = append(m.addressed, parent.Author)
	}
	for i, c := range split.Clauses {
		m.points = append(m.points, &point{Clause: c, message: m, index: i, content: c.Content()})
		m.content = append(m.content, m.points[i].content...)
	}
	slices.Sort(m.content)
	m.content = slices.Compact(m.content)
	m.style = styleOf(turn.Text, m.words)
	m.register, m.mood = r.register(m), r.mood()
	m.orderly = m.register != spoken && r.isOrderly()
	if before := r.previous(); before.holds((*point).isPutForward) {
		m.proposer = before.Author
	}
	for _, p := range m.points {
		r.judge(p)
	}
	m.keepBest()
	m.keepMainPoint()
	return m
}

// sureOfSecondPoint is the salience that the model must give a statement that is not its message's best.
const sureOfSecondPoint = 0.75

// keepMainPoint lowers the salience of a message's lesser statements. Most messages make one point, however many sentences they take.
func (m *message) keepMainPoint() {
	var best *point
	for _, p := range m.points {
		if p.kind != "" && p.states() && (best == nil || p.rank() > best.rank()) {
			best = p
		}
	}
	for _, p := range m.points {
		if p != best && p.guessed && p.states() && len(p.ruled) == 0 && p.salience < sureOfSecondPoint {
			p.salience = min(p.salience, salient-0.01)
		}
	}
}

// rank orders a message's points. What a rule found comes before what the model guessed.
func (p *point) rank() float64 {
	if len(p.ruled) > 0 {
		return 1 + p.salience
	}
	return p.salience
}

// keepBest drops the least salient points of a very long message, which bounds
// what later messages pay for looking back at it.
func (m *message) keepBest() {
	if len(m.points) <= maxPoints {
		return
	}
	slices.SortStableFunc(m.points, func(a, b *point) int { return bySalience(b, a) })
	m.points = slices.SortedFunc(slices.Values(m.points[:maxPoints]), func(a, b *point) int { return a.index - b.index })
	for i, p := range m.points {
		p.index = i
	}
}

// sources gives the points that speak for a message, in order: the salient
// ones or else the best of the rest, and always one that is no question.
func (m *message) sources() []*point {
	ranked := slices.DeleteFunc(slices.Clone(m.points), func(p *point) bool { return p.kind == "" })
	slices.SortStableFunc(ranked, func(a, b *point) int { return bySalience(b, a) })
	kept := min(len(ranked), 1)
	for kept < len(ranked) && ranked[kept].salience >= salient && (kept < maxSources || ranked[kept].Opening.Has(clause.Motion)) {
		kept++
	}
	if i := slices.IndexFunc(ranked, (*point).states); i >= kept {
		ranked[kept], kept = ranked[i], kept+1
	}
	ranked = ranked[:kept]
	slices.SortFunc(ranked, func(a, b *point) int { return a.index - b.index })
	return ranked
}

// mood is what the last few turns were like, coarsely.
type mood struct {
	argues string // how many made a point
	chats  string // how many had small talk in them
	idle   bool   // several did, on personal matters too, and nothing was salient
}

func (r *Reader) mood() mood {
	var seen clause.Class
	argued, chatted, quiet := 0, 0, true
	for _, m := range r.recent(window) {
		if m.holds(func(p *point) bool { return p.salience >= salient && !p.Question }) {
			argued++
		}
		quiet = quiet && !m.holds(func(p *point) bool { return p.salience >= salient })
		seen |= m.class
		if m.class.Has(clause.Personal | clause.Chatter) {
			chatted++
		}
	}
	return mood{bucket(argued, 1, 3), bucket(chatted, 1, 2, 3), chatted > 1 && quiet && seen.Has(clause.Personal)}
}

// opening gives the cues that the message starts with.
func (m *message) opening() clause.Cue {
	if len(m.points) == 0 {
		return 0
	}
	return m.points[0].Opening
}

func (m *message) opensWithName() bool { return len(m.words) > 0 && m.words[0].Class.Has(clause.Name) }

func (m *message) isTerse() bool { return len(m.words) <= terseTurn }

func (m *message) isBrief() bool { return len(m.words) <= briefTurn }

// isReply holds for an explicit reply, whether or not its parent is known.
func (m *message) isReply() bool { return m.ReplyTo != "" }

func (m *message) hasWord(keys ...string) bool { return clause.HasWord(m.words, keys...) }

// holds reports whether any of a message's points passes a test.
func (m *message) holds(test func(*point) bool) bool { return slices.ContainsFunc(m.points, test) }
