package llm

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/synapse-rooms/synapse/graphcore"
)

// The instructions and the schema never vary, so a provider can cache them.
var (
	//go:embed read.txt
	readInstructions string
	//go:embed read.json
	readSchema []byte
)

const (
	// maxFindings is the most answer, reasoning aside, that a batch is planned
	// for: about what Groq writes within the default timeout.
	maxFindings = 3000
	// leastAnswer is what a message that fills the call still gets for its answer.
	leastAnswer = 256
	// Where a message is cut when it is only context, or only replied to.
	earlierLength = 600
	repliedLength = 120
	// envelope covers the keys around the lists of the data.
	envelope = 40
)

// readData is the user message. As JSON strings, nothing that members write can
// pass for another message or for the instructions.
type readData struct {
	Language string         `json:"language,omitempty"`
	Known    []dataNode     `json:"known,omitempty"`
	Edges    []ReviewedEdge `json:"edges,omitempty"`
	Earlier  []dataMessage  `json:"earlier,omitempty"`
	New      []dataMessage  `json:"new"`
}

type dataNode struct {
	ID     string             `json:"id,omitempty"`
	Type   graphcore.NodeType `json:"type"`
	Name   string             `json:"name"`
	Review string             `json:"review,omitempty"`
}

// dataMessage numbers new messages from 1. Earlier ones have no number, so the
// answer cannot cite them.
type dataMessage struct {
	N       int    `json:"n,omitempty"`
	Author  string `json:"author"`
	Text    string `json:"text"`
	ReplyTo string `json:"replyTo,omitempty"` // the start of the message answered
}

func knownID(index int) string { return "k" + strconv.Itoa(index+1) }

// fit writes the prompt for as much of a batch as fits the budget, and
// returns that part. The first new message always goes, and goes whole.
func fit(offered Batch, most budget) (Batch, *prompt) {
	if len(offered.New) == 0 {
		return Batch{}, nil
	}
	p := &prompt{instructions: readInstructions, schema: readSchema}
	data := readData{Language: graphcore.Shorten(offered.Language, 20)}
	room := most.total - p.size() - envelope
	thinking := min(thinkingTokens, room/3, most.answer/2)
	room -= thinking

	// New messages leave a third of the room for their context.
	findings, forNew := 0, room*2/3
	for i, turn := range offered.New {
		message := offered.message(turn, i+1)
		size := cost(message)
		answer := min(30+2*estimate(turn.Text), maxFindings/3)
		if i > 0 && (size+answer > forNew || findings+answer > min(maxFindings, most.answer-thinking)) {
			break
		}
		data.New = append(data.New, message)
		findings, forNew, room = findings+answer, forNew-size-answer, room-size-answer
	}
	p.answerTokens = max(thinking+findings+min(room, 0), leastAnswer)

	for _, turn := range slices.Backward(offered.Earlier) {
		turn.Text = graphcore.Shorten(turn.Text, earlierLength)
		message := offered.message(turn, 0)
		if cost(message) > room {
			break
		}
		room -= cost(message)
		data.Earlier = slices.Insert(data.Earlier, 0, message)
	}

	forEdges := room / 4
	for _, edge := range offered.Edges {
		if size := cost(edge); size <= forEdges {
			forEdges, room = forEdges-size, room-size
			data.Edges = append(data.Edges, edge)
		}
	}

	sent := Batch{New: offered.New[:len(data.New)]}
	for _, known := range byRelevance(offered.Known, sent.New) {
		node := dataNode{knownID(len(sent.Known)), known.Type, known.Name, known.Review}
		if room -= cost(node); room < 0 {
			break
		}
		sent.Known, data.Known = append(sent.Known, known), append(data.Known, node)
	}
	p.data = encode(data)
	return sent, p
}

func (b Batch) message(turn graphcore.Turn, n int) dataMessage {
	message := dataMessage{N: n, Author: turn.AuthorName, Text: turn.Text, ReplyTo: graphcore.Shorten(b.Replied[turn.ReplyTo], repliedLength)}
	// Our clients write nothing longer, but a room can hold it.
	if utf8.RuneCountInString(turn.Text) > graphcore.MaxMessageLength {
		message.Text = graphcore.Shorten(turn.Text, graphcore.MaxMessageLength)
	}
	return message
}

// byRelevance ranks nodes by people's review, by the words that they share with
// the new turns (rare words count more), and by how recent they are.
func byRelevance(nodes []Known, turns []graphcore.Turn) []Known {
	said := map[string]int{} // each word of the turns, and how many nodes have it
	for _, turn := range turns {
		for _, word := range words(turn.Text) {
			said[word] = 0
		}
	}
	type ranked struct {
		Known
		shared []string
		score  float64
	}
	ranking := make([]ranked, len(nodes))
	for i, node := range nodes {
		ranking[i].Known = node
		for _, word := range words(node.Name) {
			if _, ok := said[word]; ok {
				said[word]++
				ranking[i].shared = append(ranking[i].shared, word)
			}
		}
	}
	for i := range ranking {
		r := &ranking[i]
		r.score = 10 / float64(10+i)
		if r.Review != "" {
			r.score++
		}
		for _, word := range r.shared {
			r.score += 1 / float64(said[word])
		}
	}
	slices.SortStableFunc(ranking, func(a, b ranked) int { return cmp.Compare(b.score, a.score) })
	best := make([]Known, len(ranking))
	for i, r := range ranking {
		best[i] = r.Known
	}
	return best
}

// words splits text into lower-case words. An apostrophe stays in its word.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' && r != '’'
	})
}

func cost(item any) int { return estimate(encode(item)) + 1 }

// encode leaves <, > and & as they are, so that the model can quote them. It
// escapes only "<|", with which a server could take chat for a control token.
func encode(data any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(data) // strings and numbers always encode
	return strings.ReplaceAll(strings.TrimSpace(text.String()), "<|", `\u003c|`)
}
