package llm

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// answer is what read.json describes.
type answer struct {
	Nodes []answerNode `json:"nodes"`
	Edges []answerEdge `json:"edges"`
}

type answerNode struct {
	Message int                `json:"message"`
	Quote   string             `json:"quote"`
	Type    graphcore.NodeType `json:"type"`
	Name    string             `json:"name"`
	ID      string             `json:"id"`
}

type answerEdge struct {
	Message int                `json:"message"`
	Quote   string             `json:"quote"`
	From    string             `json:"from"`
	Type    graphcore.EdgeType `json:"type"`
	To      string             `json:"to"`
}

// parseAnswer turns a model's answer to a batch into a proposal. It reports
// false if the answer is not of the shape asked for; a bad item is only left out.
func parseAnswer(text []byte, sent Batch) (graphcore.Proposal, bool) {
	var a answer
	if !decodeLeniently(text, &a) || a.Nodes == nil || a.stuck(sent.New) {
		return graphcore.Proposal{}, false
	}
	r := newResolver(sent)
	for _, found := range a.Nodes {
		r.addNode(found)
	}
	for _, found := range a.Edges {
		r.addEdge(found)
	}
	return r.proposal, true
}

// resolver turns an answer's ids and message numbers into names and quotes.
type resolver struct {
	turns    []graphcore.Turn
	proposal graphcore.Proposal
	// known is by id, and for the answer's own nodes by id and name together:
	// small models give one id to everything.
	known map[string]graphcore.NodeRef
	// ends is by the id or the name that an edge may use.
	ends map[string]graphcore.ProposedNode
	// stated is what an id stood for in one message. That is not the known node
	// where the two could not be merged.
	stated map[statement]graphcore.ProposedNode
}

type statement struct {
	message int
	id      string
}

func newResolver(sent Batch) *resolver {
	r := &resolver{
		turns: sent.New, known: map[string]graphcore.NodeRef{},
		ends: map[string]graphcore.ProposedNode{}, stated: map[statement]graphcore.ProposedNode{},
	}
	for i, node := range sent.Known {
		r.known[knownID(i)] = node.NodeRef
		if node.Review != Rejected {
			end := graphcore.ProposedNode{Type: node.Type, Name: node.Name}
			r.ends[knownID(i)], r.ends[node.Name] = end, end
		}
	}
	return r
}

func (r *resolver) addNode(found answerNode) {
	turn, quote := locate(r.turns, found.Message, found.Quote)
	if quote == "" {
		// A quote with words left out may still come with a name that was copied.
		quote = graphcore.FindQuote(turn.Text, found.Name)
	}
	if quote == "" || !found.Type.Writable() {
		return
	}
	node := faithful(graphcore.ProposedNode{Type: found.Type, Name: plainHyphens(found.Name), Message: turn.ID, Quote: quote}, turn.Text)
	// Small models call everything a claim, and the answers then have no question.
	if node.Type == graphcore.Claim && strings.HasSuffix(node.Name, "?") && !proposes.MatchString(node.Name) {
		node.Type = graphcore.Question
	}
	own := found.ID + "\n" + found.Name
	same := cmp.Or(r.known[found.ID], r.known[own])
	if same.Name == "" {
		r.known[own], r.ends[found.ID] = node.Ref(), node
	} else if canMerge(node, same) {
		node.Type, node.Name = same.Type, same.Name
	}
	r.proposal.Nodes = append(r.proposal.Nodes, node)
	r.ends[cmp.Or(found.Name, node.Name)] = node
	r.stated[statement{found.Message, found.ID}] = node
}

// proposes matches a proposal that is put as a question.
var proposes = regexp.MustCompile(`(?i)^¿?(?:what if|how about|what about|why not|why don['’]?t we|y si|qu[eé] tal|por qu[eé] no)\s`)

func (r *resolver) addEdge(found answerEdge) {
	from, to := cmp.Or(r.stated[statement{found.Message, found.From}], r.ends[found.From]), r.ends[found.To]
	turn, quote := locate(r.turns, found.Message, found.Quote)
	if quote == "" {
		// The words that state a node also show what it is aimed at.
		turn.ID, quote = from.Message, from.Quote
	}
	if quote != "" && found.From != "" && found.To != "" && found.Type.Joins(from.Type, to.Type) {
		r.proposal.Edges = append(r.proposal.Edges, graphcore.ProposedEdge{
			Type: found.Type, From: from.Ref(), To: to.Ref(), Message: turn.ID, Quote: quote,
		})
	}
}

// stuck reports whether most of an answer repeats one quote for messages that do
// not hold it, as a small model does that has stopped reading. Taken as a reading,
// it would replace those messages' built-in ones with nothing.
func (a answer) stuck(turns []graphcore.Turn) bool {
	repeats := 0
	for i, node := range a.Nodes {
		if i == 0 || node.Quote != a.Nodes[i-1].Quote || node.Message < 1 || node.Message > len(turns) {
			continue
		}
		if node.Message != a.Nodes[i-1].Message && graphcore.FindQuote(turns[node.Message-1].Text, node.Quote) == "" {
			repeats++
		}
	}
	return repeats > 0 && repeats*2 >= len(a.Nodes)
}
