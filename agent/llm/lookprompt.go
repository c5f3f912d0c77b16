package llm

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

var (
	//go:embed look.txt
	lookInstructions string
	//go:embed look.json
	lookSchema []byte
)

// Sizes are in tokens, unless they say otherwise.
const (
	// largestLook keeps a look on a generous plan quick, and its answer short.
	largestLook = 12000
	// fullAnswer is the room for the findings of a look that fills its call, and
	// pointTokens is what one point takes of it.
	fullAnswer  = 1600
	pointTokens = 45
	// A look is asked for a point for every shortDensity tokens of talk. In a run of
	// several calls that would cost too much, and give a graph that nobody can read.
	shortDensity = 36
	longDensity  = 150
	leastPoints  = 6
	// What is carried over from earlier looks is paid for in each call of a long run.
	longCarry  = 520
	shortCarry = 1500
	// The most characters of a known item, and of the end of an earlier turn.
	knownLength      = 100
	earlierEndLength = 400
)

// lookData is the user message of a look. A row is one string, such as
// "12 Ana: Hello", since an object would double the size of a short turn.
// As JSON strings, nothing that members write can pass for another turn or for
// the instructions.
type lookData struct {
	Language, Topic       string
	MaxPoints             int
	Known, Earlier, Turns []string
}

// encode puts each row on a line of its own, which helps a model to keep count.
func (d lookData) encode() string {
	lines := func(rows []string) string {
		encoded := make([]string, len(rows))
		for i, row := range rows {
			encoded[i] = "\n" + encode(row)
		}
		return "[" + strings.Join(encoded, ",") + "]"
	}
	return fmt.Sprintf(`{"language":%s,"topic":%s,"maxPoints":%d,"known":%s,"earlier":%s,"turns":%s}`,
		encode(d.Language), encode(d.Topic), d.MaxPoints, lines(d.Known), lines(d.Earlier), lines(d.Turns))
}

// fitStretch writes the prompt for as much of a stretch as fits the budget, and
// returns that part. The first turn always goes, and goes whole.
func fitStretch(offered Stretch, most budget) (Stretch, *prompt) {
	if len(offered.Turns) == 0 {
		return Stretch{}, nil
	}
	p := &prompt{instructions: lookInstructions, schema: lookSchema, long: true}
	room := min(most.total, largestLook) - p.size() - envelope - estimate(offered.Topic)
	thinking := min(thinkingTokens, room/4, most.answer/3)
	findings := min(max(fullAnswer, room/4), (room-thinking)/3, most.answer-thinking)
	// A short answer can cover only so much talk.
	forTurns := min(room-thinking-findings, findings*5/2)
	count, size := evenShare(offered.Turns, forTurns)
	if count < len(offered.Turns) || len(offered.Earlier)+len(offered.Known) > 0 {
		count, size = evenShare(offered.Turns, forTurns-min(longCarry, forTurns/5))
	}
	sent := Stretch{Turns: offered.Turns[:count]}

	density, carry := shortDensity, shortCarry
	if offered.Continues || count < len(offered.Turns) {
		density, carry = longDensity, longCarry
	}
	carry = min(carry, room-thinking-findings-size)
	sent.Earlier, carry = lastThatFit(offered.Earlier, carry*2/5, carry)
	sent.Known = standingThatFit(offered.Known, carry)

	data := sent.data()
	data.Language, data.Topic = graphcore.Shorten(offered.Language, 20), offered.Topic
	data.MaxPoints = min(max(size/density, leastPoints), max(findings*2/3/pointTokens, 1))
	p.data = data.encode()
	p.answerTokens = max(min(thinking+findings, most.total-p.size()), leastAnswer)
	return sent, p
}

// evenShare is how many turns go in the first of as few calls as hold them all,
// and their size. The calls are of like size, so that the last is not a scrap.
func evenShare(turns []graphcore.Turn, most int) (count, size int) {
	sizes, total := make([]int, len(turns)), 0
	for i, turn := range turns {
		sizes[i] = estimate(encode(turnRow(len(turns), turn)) + ",\n")
		total += sizes[i]
	}
	share := total / (total/max(most, 1) + 1)
	for count == 0 || count < len(turns) && size < share && size+sizes[count] <= most {
		size += sizes[count]
		count++
	}
	return count, size
}

// lastThatFit returns the last turns that fit in most, and what they leave of room.
func lastThatFit(turns []graphcore.Turn, most, room int) ([]graphcore.Turn, int) {
	start := len(turns)
	for ; start > 0; start-- {
		size := cost(earlierRow(start, turns[start-1]))
		if size > most {
			break
		}
		most, room = most-size, room-size
	}
	return turns[start:], room
}

// standingThatFit chooses the latest outcomes and reviewed items, and then the
// latest of the rest. It keeps their order.
func standingThatFit(known []KnownItem, room int) []KnownItem {
	chosen := make([]bool, len(known))
	choose := func(leave int, wanted func(KnownItem) bool) {
		for i, item := range slices.Backward(known) {
			if chosen[i] || !wanted(item) {
				continue
			}
			size := cost(item.row(i))
			if room-size < leave {
				return
			}
			chosen[i], room = true, room-size
		}
	}
	choose(room/4, func(item KnownItem) bool {
		return item.Review != "" || !slices.Contains([]string{"Claim", "Evidence", "Concept"}, item.kind())
	})
	choose(0, func(KnownItem) bool { return true })
	var kept []KnownItem
	for i, item := range known {
		if chosen[i] {
			kept = append(kept, item)
		}
	}
	return kept
}

// data numbers the earlier turns from 1, and then the others.
func (s Stretch) data() (data lookData) {
	for i, item := range s.Known {
		data.Known = append(data.Known, item.row(i))
	}
	for i, turn := range s.Earlier {
		data.Earlier = append(data.Earlier, earlierRow(i+1, turn))
	}
	numbers := map[string]int{}
	for i, turn := range slices.Concat(s.Earlier, s.Turns) {
		numbers[turn.ID] = i + 1
	}
	for _, turn := range s.Turns {
		if answered, ok := numbers[turn.ReplyTo]; ok {
			turn.AuthorName += fmt.Sprintf(" (replying to %d)", answered)
		}
		data.Turns = append(data.Turns, turnRow(numbers[turn.ID], turn))
	}
	return data
}

func turnRow(n int, turn graphcore.Turn) string {
	// Our clients write nothing longer, but a room can hold it.
	return fmt.Sprintf("%d %s: %s", n, turn.AuthorName, graphcore.Prefix(turn.Text, graphcore.MaxMessageLength))
}

// earlierRow keeps the end of a long turn, since that is what the next one answers.
func earlierRow(n int, turn graphcore.Turn) string {
	if text := []rune(turn.Text); len(text) > earlierEndLength {
		turn.Text = "…" + string(text[len(text)-earlierEndLength:])
	}
	return turnRow(n, turn)
}

func (item KnownItem) kind() string {
	switch {
	case item.Node.Type == "":
		return "Action"
	case len(item.Objections) > 0:
		return "Objection"
	}
	return string(item.Node.Type)
}

func (item KnownItem) row(index int) string {
	label := strings.Fields(knownID(index) + " " + item.Review + " " + item.kind())
	if item.Speaker != "" {
		label = append(label, "by", item.Speaker)
	}
	return strings.Join(label, " ") + ": " + graphcore.Shorten(item.Node.Name, knownLength)
}
