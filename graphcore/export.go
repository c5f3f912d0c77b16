package graphcore

import "bytes"

// Export is the graph in the record's json format. Outside scripts depend on
// it: fields may be added, and none may change.
type Export struct {
	Version  int             `json:"version"`
	Messages []ExportMessage `json:"messages"`
	Nodes    []ExportNode    `json:"nodes"`
	Edges    []ExportEdge    `json:"edges"`

	Actions     []ExportAction     `json:"actions"`
	Topics      []Topic            `json:"topics"`
	Suggestions []ExportSuggestion `json:"suggestions"` // best first
	Members     []ViewMember       `json:"members"`

	Title    string   `json:"title"`
	Language string   `json:"language"`
	Heads    []string `json:"heads,omitempty"`
	Closed   *Closing `json:"closed,omitempty"`
	Summary  string   `json:"summary,omitempty"`
}

// ExportMessage is a message in an Export. Turn counts from 1.
type ExportMessage struct {
	ID         string       `json:"id"`
	Turn       int          `json:"turn"`
	Author     string       `json:"author"`
	AuthorName string       `json:"authorName"`
	Text       string       `json:"text"`
	SentAt     int64        `json:"sentAt"`
	State      MessageState `json:"state"`
	ReplyTo    string       `json:"replyTo,omitempty"`
	Late       bool         `json:"late,omitempty"`
	Edited     bool         `json:"edited,omitempty"`
	Withdrawn  bool         `json:"withdrawn,omitempty"`
	Redacted   bool         `json:"redacted,omitempty"`
}

// ExportNode is a node in an Export. ProposedBy is a member id, like a message's Author.
type ExportNode struct {
	ID           string         `json:"id"`
	Type         NodeType       `json:"type"`
	Name         string         `json:"name"`
	ProposedBy   string         `json:"proposedBy,omitempty"`
	Status       Status         `json:"status"`
	Sources      []ExportSource `json:"sources"`
	Provisional  bool           `json:"provisional,omitempty"`
	Member       string         `json:"member,omitempty"`
	AddedBy      []string       `json:"addedBy,omitempty"`
	Acceptances  []Acceptance   `json:"acceptances,omitempty"`
	Objections   []Objection    `json:"objections,omitempty"`
	SupersededBy string         `json:"supersededBy,omitempty"`
	Aside        bool           `json:"aside,omitempty"`
	Reworded     bool           `json:"reworded,omitempty"`
	Open         *bool          `json:"open,omitempty"`  // on a question
	About        []string       `json:"about,omitempty"` // on a concept, the ids of the statements that mention it
	Supersedes   []string       `json:"supersedes,omitempty"`
	SignOff      *SignOff       `json:"signOff,omitempty"`
	Descriptions []Description  `json:"descriptions,omitempty"`

	SupersededElsewhere *Elsewhere      `json:"supersededElsewhere,omitempty"`
	Citations           []CitedDecision `json:"citations,omitempty"`
	Assistant           bool            `json:"assistant,omitempty"`
}

// ExportEdge is an edge in an Export.
type ExportEdge struct {
	ID          string         `json:"id"`
	Type        EdgeType       `json:"type"`
	From        string         `json:"from"`
	To          string         `json:"to"`
	Sources     []ExportSource `json:"sources"`
	Status      Status         `json:"status"`
	Provisional bool           `json:"provisional,omitempty"`
	AddedBy     []string       `json:"addedBy,omitempty"`
	Aside       bool           `json:"aside,omitempty"`
	Stands      *bool          `json:"stands,omitempty"` // on a contradiction
	EndedBy     *ExportSource  `json:"endedBy,omitempty"`
	Withdrawn   bool           `json:"withdrawn,omitempty"`
	Assistant   bool           `json:"assistant,omitempty"`
}

// ExportAction is a task in an Export. Owner is a name, and OwnerMember a member id.
type ExportAction struct {
	ID          string         `json:"id"`
	Text        string         `json:"text"`
	Owner       string         `json:"owner,omitempty"`
	OwnerMember string         `json:"ownerMember,omitempty"`
	Due         string         `json:"due,omitempty"`
	Done        bool           `json:"done"`
	Status      Status         `json:"status"`
	Sources     []ExportSource `json:"sources"`
	Assistant   bool           `json:"assistant,omitempty"`
}

// ExportSuggestion is something for a person to check, in an Export.
type ExportSuggestion struct {
	Kind    SuggestionKind `json:"kind"`
	Text    string         `json:"text"`
	Sources []ExportSource `json:"sources"`
}

// ExportSource is a quote. An item that a review added has that review's author in AddedBy instead.
type ExportSource struct {
	Message string `json:"message"`
	Turn    int    `json:"turn"`
	Quote   string `json:"quote"`
	Merged  bool   `json:"merged,omitempty"`
}

// Export returns the graph without rejected items, and with its PROPOSED_BY edges.
func (v *View) Export() Export {
	export := Export{
		Version: v.Version(), Messages: make([]ExportMessage, 0, v.Len()),
		Title: v.room.Title, Language: v.room.Language, Closed: v.Closing(), Summary: v.Summary(),
		Actions: []ExportAction{}, Topics: v.Topics(), Suggestions: []ExportSuggestion{},
	}
	export.Members = orEmpty(v.Members())
	nodes, edges := v.Nodes(), v.Edges()
	// This is a third of the work, and only reads the nodes.
	about := make(chan map[string][]*ViewNode, 1)
	go func() { about <- About(nodes) }()

	for i, m := range v.Messages() {
		export.Messages = append(export.Messages, ExportMessage{
			m.ID, i + 1, m.Author, v.MemberName(m.Author), m.Text, m.SentAt, m.State, m.ReplyTo, m.Late, m.Edited, m.Withdrawn, m.Redacted,
		})
	}
	export.Nodes, export.Edges = make([]ExportNode, 0, len(nodes)), make([]ExportEdge, 0, len(edges)+len(nodes))
	supersedes := Superseded(nodes)
	for _, n := range nodes {
		if n.Status == StatusRejected {
			continue
		}
		sources, addedBy := v.exportSources(n.Sources)
		export.Nodes = append(export.Nodes, ExportNode{
			n.ID, n.Type, n.Name, n.ProposedBy, n.Status, sources, n.Provisional, n.Member, addedBy,
			n.Acceptances, n.Objections, n.SupersededBy, n.Aside, n.Reworded, onlyIf(n.Type == Question, n.Open),
			nil, NodeIDs(supersedes[n.ID]), n.SignOff, n.Descriptions, n.SupersededElsewhere, n.Citations, n.Assistant,
		})
		if n.ProposedBy != "" {
			person := v.Member(n.ProposedBy).Person
			edges = append(edges, &ViewEdge{
				ID: EdgeID(ProposedBy, n.ID, person), Type: ProposedBy, From: n.ID, To: person,
				Status: StatusProposed, Provisional: n.Provisional, Aside: n.Aside, Sources: []Source{n.Origin()},
			})
		}
	}
	for _, e := range edges {
		if e.Status != StatusRejected {
			sources, addedBy := v.exportSources(e.Sources)
			edge := ExportEdge{
				e.ID, e.Type, e.From, e.To, sources, e.Status, e.Provisional, addedBy,
				e.Aside, onlyIf(e.Type == Contradicts, e.Stands), nil, e.Withdrawn, e.Assistant,
			}
			if e.EndedBy != nil {
				ending, _ := v.exportSources([]Source{*e.EndedBy})
				edge.EndedBy = &ending[0]
			}
			export.Edges = append(export.Edges, edge)
		}
	}
	for _, a := range v.Actions() {
		if a.Status != StatusRejected {
			sources, _ := v.exportSources(a.Sources)
			export.Actions = append(export.Actions, ExportAction{a.ID, a.Text, a.Owner, a.OwnerMember, a.Due, a.Done, a.Status, sources, a.Assistant})
		}
	}
	for _, s := range v.Suggestions() {
		sources, _ := v.exportSources(s.Sources)
		export.Suggestions = append(export.Suggestions, ExportSuggestion{s.Kind, s.Text, sources})
	}
	mentioning := <-about
	for i := range export.Nodes {
		export.Nodes[i].About = NodeIDs(mentioning[export.Nodes[i].ID])
	}
	return export
}

// onlyIf gives a field that is written, even when false, on just the items that it applies to.
func onlyIf(applies, value bool) *bool {
	if !applies {
		return nil
	}
	return &value
}

func (v *View) exportSources(sources []Source) (quotes []ExportSource, addedBy []string) {
	quotes = make([]ExportSource, 0, len(sources))
	for _, s := range sources {
		if at, ok := v.Position(s.Message); ok {
			quotes = append(quotes, ExportSource{s.Message, at + 1, s.Quote, s.Merged})
		} else {
			addedBy = append(addedBy, s.Author)
		}
	}
	return quotes, addedBy
}

// JSON is the export as indented text.
func (e Export) JSON() []byte {
	// The three long lists are encoded a few items at a time, so that the text is in memory once.
	// They are the first three lists, and the frame has them empty.
	frame := e
	frame.Messages, frame.Nodes, frame.Edges = []ExportMessage{}, []ExportNode{}, []ExportEdge{}
	around := bytes.SplitN([]byte(encode(frame)), []byte("[]"), 4)

	w := indenter{text: make([]byte, 0, e.roughSize())}
	w.add(around[0])
	addList(&w, e.Messages)
	w.add(around[1])
	addList(&w, e.Nodes)
	w.add(around[2])
	addList(&w, e.Edges)
	w.add(around[3])
	return append(w.text, '\n')
}

// roughSize is a little more than the length of most exports' JSON.
func (e Export) roughSize() int {
	const perItem, perSource = 400, 150
	size := perItem * (len(e.Messages) + len(e.Nodes) + len(e.Edges) + len(e.Actions) + len(e.Suggestions) + len(e.Members))
	addSources := func(sources []ExportSource) {
		for _, s := range sources {
			size += perSource + len(s.Quote)
		}
	}
	for i := range e.Messages {
		size += len(e.Messages[i].Text)
	}
	for i := range e.Nodes {
		size += len(e.Nodes[i].Name)
		addSources(e.Nodes[i].Sources)
	}
	for i := range e.Edges {
		addSources(e.Edges[i].Sources)
	}
	return size
}
