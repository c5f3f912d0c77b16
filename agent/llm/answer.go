package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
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
	err := json.Unmarshal(text, &a)
	// Without a schema a model may get a field's type wrong. The rest is still decoded.
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); (err != nil && !mistyped) || a.Nodes == nil || a.stuck(sent.New) {
		return graphcore.Proposal{}, false
	}
	known := make(map[string]Known, len(sent.Known))
	ends := map[string]graphcore.ProposedNode{} // by the id or the name that an edge may use
	for i, node := range sent.Known {
		known[knownID(i)] = node
		if node.Review != Rejected {
			end := graphcore.ProposedNode{Type: node.Type, Name: node.Name}
			ends[knownID(i)], ends[node.Name] = end, end
		}
	}

	var proposal graphcore.Proposal
	for _, found := range a.Nodes {
		turn, quote := locate(sent.New, found.Message, found.Quote)
		if quote == "" || !found.Type.Writable() {
			continue
		}
		node := faithful(graphcore.ProposedNode{Type: found.Type, Name: found.Name, Message: turn.ID, Quote: quote}, turn.Text)
		// Small models call everything a claim, and the answers then have no question.
		if node.Type == graphcore.Claim && strings.HasSuffix(node.Name, "?") {
			node.Type = graphcore.Question
		}
		same, reuses := known[found.ID]
		if reuses && canMerge(node, same.NodeRef) {
			node.Type, node.Name = same.Type, same.Name
		}
		proposal.Nodes = append(proposal.Nodes, node)
		if !reuses {
			ends[found.ID] = node
		}
		ends[cmp.Or(found.Name, node.Name)] = node
	}
	delete(ends, "")

	for _, found := range a.Edges {
		from, to := ends[found.From], ends[found.To]
		turn, quote := locate(sent.New, found.Message, found.Quote)
		if quote == "" {
			// The words that state a new node also show what it is aimed at.
			turn.ID, quote = from.Message, from.Quote
		}
		if quote != "" && found.Type.Joins(from.Type, to.Type) {
			proposal.Edges = append(proposal.Edges, graphcore.ProposedEdge{
				Type: found.Type, From: from.Ref(), To: to.Ref(), Message: turn.ID, Quote: quote,
			})
		}
	}
	return proposal, true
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

// locate finds the turn that holds a quote, and its exact words there. It trusts
// the words over the number n, so that nothing is credited to the wrong speaker.
func locate(turns []graphcore.Turn, n int, quote string) (graphcore.Turn, string) {
	quote = strings.Trim(quote, ` "“”`)
	var cited graphcore.Turn
	if n >= 1 && n <= len(turns) {
		cited = turns[n-1]
	}
	for _, turn := range slices.Concat([]graphcore.Turn{cited}, turns) {
		if exact := graphcore.FindQuote(turn.Text, quote); exact != "" {
			return turn, exact
		}
	}
	return cited, trimmedQuote(cited.Text, quote)
}

// trimmedQuote finds a quote in text once a few words are taken off its ends,
// where small models add openers of their own. Two thirds of it must be left.
func trimmedQuote(text, quote string) string {
	const mostStray, leastLeft = 3, 3
	all := strings.Fields(quote)
	for stray := 1; stray <= min(mostStray, len(all)/3, len(all)-leastLeft); stray++ {
		for front := stray; front >= 0; front-- {
			if exact := graphcore.FindQuote(text, strings.Join(all[front:front+len(all)-stray], " ")); exact != "" {
				return exact
			}
		}
	}
	return ""
}
