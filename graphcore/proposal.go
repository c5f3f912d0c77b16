package graphcore

import (
	"strings"
	"unicode/utf8"
)

// Proposal is an extractor's output, before names become ids.
type Proposal struct {
	Nodes []ProposedNode `json:"nodes"`
	Edges []ProposedEdge `json:"edges"`
}

// ProposedNode is a node, with the id of the message that states it and a quote from that message.
type ProposedNode struct {
	Type    NodeType `json:"type"`
	Name    string   `json:"name"`
	Message string   `json:"message"`
	Quote   string   `json:"quote"`

	// Only a look uses the rest. ID is the known node that is meant, if any.
	ID       string `json:"id,omitempty"`
	Reworded bool   `json:"reworded,omitempty"`
	Ending
}

// NodeRef names a node of the same proposal, or one that the graph already has.
type NodeRef struct {
	Type NodeType `json:"type"`
	Name string   `json:"name"`
}

// ProposedEdge is an edge, with the id of the message that states it and a quote from that message.
type ProposedEdge struct {
	Type    EdgeType `json:"type"`
	From    NodeRef  `json:"from"`
	To      NodeRef  `json:"to"`
	Message string   `json:"message"`
	Quote   string   `json:"quote"`
	Ending           // only a look uses it
}

// Ref names the node for an edge.
func (n ProposedNode) Ref() NodeRef { return NodeRef{Type: n.Type, Name: n.Name} }

// refIDs remembers NodeID for one proposal, whose edges name the same nodes over and over.
type refIDs map[NodeRef]string

func (ids refIDs) of(ref NodeRef) string {
	id := ids[ref]
	if id == "" {
		id = NodeID(ref.Type, ref.Name)
		ids[ref] = id
	}
	return id
}

// SanitizeProposal drops each item that breaks the schema or whose quote is not
// in its message, and keeps the rest. text gives a message's text by id, or ""
// for an unknown one. A quote that differs from the message only in case,
// spacing or typography is replaced by the message's own words.
func SanitizeProposal(p Proposal, text func(message string) string) Proposal {
	return refIDs{}.sanitize(p, text)
}

func (ids refIDs) sanitize(p Proposal, text func(message string) string) Proposal {
	var clean Proposal
	for _, n := range p.Nodes {
		n.Name, n.Quote = oneLine(n.Name), FindQuote(text(n.Message), n.Quote)
		n.Ending = n.sanitized(text)
		nameless := NodeRef{Type: n.Type} // as a name of punctuation alone is
		if n.Type.Writable() && n.Quote != "" && isNodeName(n.Name) && ids.of(n.Ref()) != ids.of(nameless) {
			clean.Nodes = append(clean.Nodes, n)
		}
	}
	for _, e := range p.Edges {
		e.Quote, e.Ending = FindQuote(text(e.Message), e.Quote), e.sanitized(text)
		if e.Type.Joins(e.From.Type, e.To.Type) && e.Quote != "" && ids.of(e.From) != ids.of(e.To) {
			clean.Edges = append(clean.Edges, e)
		}
	}
	return clean
}

// sanitized drops an ending that cites words that were not said.
func (e Ending) sanitized(text func(message string) string) Ending {
	if !e.Ended || e.EndedBy == nil {
		return Ending{Ended: e.Ended}
	}
	if quote := FindQuote(text(e.EndedBy.Message), e.EndedBy.Quote); quote != "" {
		return Ending{true, &Citation{e.EndedBy.Message, quote}}
	}
	return Ending{}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func isNodeName(name string) bool {
	return !isBlank(name) && (len(name) <= MaxNodeNameLength || utf8.RuneCountInString(name) <= MaxNodeNameLength)
}

// FindQuote returns the part of text that quote stands for, or "".
func FindQuote(text, quote string) string {
	quote = strings.TrimSpace(quote)
	if utf8.ValidString(quote) && strings.Contains(text, quote) {
		return quote
	}
	loose, offsets := loosen(text)
	wanted, _ := loosen(quote)
	start := strings.Index(loose, wanted)
	if start < 0 {
		return ""
	}
	return text[offsets[start]:offsets[start+len(wanted)]]
}

// loosen folds text, and gives the offset in text of each byte of the result and of its end.
func loosen(text string) (string, []int) {
	loose := make([]byte, 0, len(text))
	offsets := make([]int, 0, len(text)+1)
	for at, r := range text {
		r = foldRune(r)
		if r == ' ' && len(loose) > 0 && loose[len(loose)-1] == ' ' {
			continue
		}
		loose = utf8.AppendRune(loose, r)
		for len(offsets) < len(loose) {
			offsets = append(offsets, at)
		}
	}
	return string(loose), append(offsets, len(text))
}
