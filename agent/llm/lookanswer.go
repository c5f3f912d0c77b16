package llm

import (
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/graphcore"
)

// lookAnswer is what look.json describes.
type lookAnswer struct {
	Topics []struct {
		N     int
		Title string
	}
	Decisions []lookDecision
	Actions   []lookAction
	Points    []lookPoint
	Standing  []string
	Ended     []struct {
		ID string
		cited
	}
	Concepts []string
}

// cited is a turn's number and some of its words.
type cited struct {
	N     int
	Quote string
}

type lookDecision struct {
	cited
	ID, Name, Resolves, Adopts string
	Also                       []int
	Sure                       *bool // A model without a schema may leave it out.
}

type lookAction struct {
	cited
	Task, Owner, Due string
	Also             []int
	Sure             *bool
}

type lookPoint struct {
	cited
	ID, Name, To string
	Type         graphcore.NodeType
	Link         graphcore.EdgeType
}

const (
	// mostAlso and mostMentions bound the further sources of an outcome and of a concept.
	mostAlso     = 3
	mostMentions = 12
	// doubtful is the confidence of what a model marks as not sure. It gives no finer grade.
	doubtful = 0.5
)

// parseLook turns a model's answer to a stretch into a look. It reports false if
// the answer is not of the shape asked for, or quotes nothing that was said: such
// a look would set aside all that first readings found. A bad item is only left out.
func parseLook(text []byte, sent Stretch) (graphcore.Look, bool) {
	var a lookAnswer
	if !decodeLeniently(text, &a) || a.Points == nil {
		return graphcore.Look{}, false
	}
	b := newLookBuilder(sent)
	for _, decision := range a.Decisions {
		b.addDecision(decision)
	}
	for _, point := range a.Points {
		b.addPoint(point)
	}
	for _, action := range a.Actions {
		b.addAction(action)
	}
	if len(a.Points) > 1 && len(b.look.Nodes) == 0 {
		return graphcore.Look{}, false
	}
	b.addEdges(a)
	b.judge(a)
	for _, topic := range a.Topics {
		b.addTopic(topic.N, topic.Title)
	}
	for _, concept := range a.Concepts {
		b.addConcept(concept)
	}
	return b.look, true
}

// lookBuilder turns an answer's ids and turn numbers into names and quotes.
type lookBuilder struct {
	look graphcore.Look
	sent Stretch
	// turns are the earlier turns and then the others, as the prompt numbers them.
	turns []graphcore.Turn
	// said is all the text of the prompt that people wrote.
	said string
	// known and stated are by the answer's ids: what the prompt listed, and what the answer states.
	known  map[string]KnownItem
	stated map[string]graphcore.ProposedNode
}

func newLookBuilder(sent Stretch) *lookBuilder {
	b := &lookBuilder{
		sent: sent, turns: slices.Concat(sent.Earlier, sent.Turns),
		known: map[string]KnownItem{}, stated: map[string]graphcore.ProposedNode{},
	}
	var said []string
	for _, turn := range b.turns {
		said = append(said, turn.AuthorName, turn.Text)
	}
	for i, item := range sent.Known {
		b.known[knownID(i)] = item
		said = append(said, item.Speaker, item.Node.Name)
	}
	b.said = strings.Join(said, "\n")
	return b
}

// node checks an item's quote and its wording. It reports false if nobody said the quote.
func (b *lookBuilder) node(t graphcore.NodeType, at cited, name string) (graphcore.ProposedNode, bool) {
	turn, quote := locate(b.turns, at.N, at.Quote)
	if quote == "" {
		return graphcore.ProposedNode{}, false
	}
	return reworded(graphcore.ProposedNode{Type: t, Name: plainHyphens(name), Message: turn.ID, Quote: quote}, turn.Text, b.said), true
}

// state adds a node under the answer's id for it. If that is a known node's id,
// and the two can be the same, the node becomes another source of the known one.
func (b *lookBuilder) state(id string, node graphcore.ProposedNode) graphcore.ProposedNode {
	same, ok := b.stated[id]
	if !ok {
		same = b.known[id].Node
	}
	if same.Type.Writable() && canMerge(node, same.Ref()) {
		node.ID, node.Type, node.Name, node.Reworded = same.ID, same.Type, same.Name, same.Reworded
	}
	if !ok && id != "" {
		b.stated[id] = node
	}
	b.look.Nodes = append(b.look.Nodes, node)
	return node
}

func (b *lookBuilder) addPoint(point lookPoint) {
	if point.Type != graphcore.Question && point.Type != graphcore.Evidence {
		point.Type = graphcore.Claim
	}
	if node, ok := b.node(point.Type, point.cited, point.Name); ok {
		b.state(point.ID, node)
	}
}

func (b *lookBuilder) addDecision(decision lookDecision) {
	node, ok := b.node(graphcore.Decision, decision.cited, decision.Name)
	if !ok {
		return
	}
	// A decision's first source says who proposed it, so only later turns are added.
	later := slices.DeleteFunc(slices.Clone(decision.Also), func(n int) bool { return n <= b.number(node.Message) })
	if isDoubted(decision.Sure) {
		b.suggest(graphcore.SuggestDecision, node.Name, b.sources(node, later))
		return
	}
	node = b.state(decision.ID, node)
	for _, source := range b.sources(node, later)[1:] {
		node.Message, node.Quote = source.Message, source.Quote
		b.look.Nodes = append(b.look.Nodes, node)
	}
}

func (b *lookBuilder) addAction(action lookAction) {
	task, ok := b.node(graphcore.Claim, action.cited, action.Task)
	if !ok {
		return
	}
	item := graphcore.ActionItem{Text: task.Name, Sources: b.sources(task, action.Also)}
	item.Owner, item.OwnerMember = b.owner(action.Owner)
	for _, source := range item.Sources {
		if due := graphcore.FindQuote(b.turn(source.Message).Text, action.Due); due != "" {
			item.Due = due
		}
	}
	if !isDoubted(action.Sure) {
		b.look.Actions = append(b.look.Actions, item)
	} else if item.Owner != "" {
		b.suggest(graphcore.SuggestAction, item.Text+" ("+item.Owner+")", item.Sources)
	} else {
		b.suggest(graphcore.SuggestAction, item.Text, item.Sources)
	}
}

func isDoubted(sure *bool) bool { return sure != nil && !*sure }

func (b *lookBuilder) suggest(kind graphcore.SuggestionKind, text string, sources []graphcore.Citation) {
	b.look.Suggestions = append(b.look.Suggestions, graphcore.Suggestion{Kind: kind, Text: text, Confidence: doubtful, Sources: sources})
}

// owner returns a speaker's name and member id, or a name that someone said, or nothing.
func (b *lookBuilder) owner(name string) (owner, member string) {
	name = strings.TrimLeft(name, "@ ")
	for _, turn := range b.turns {
		if strings.EqualFold(turn.AuthorName, name) {
			return turn.AuthorName, turn.Author
		}
	}
	return graphcore.FindQuote(b.said, name), ""
}

// sources are a node's own quote, and then the words of some other turns that bear most on it.
func (b *lookBuilder) sources(node graphcore.ProposedNode, also []int) []graphcore.Citation {
	sources := []graphcore.Citation{{Message: node.Message, Quote: node.Quote}}
	for _, n := range also[:min(len(also), mostAlso)] {
		if n >= 1 && n <= len(b.turns) && b.turns[n-1].ID != node.Message {
			sources = append(sources, graphcore.Citation{Message: b.turns[n-1].ID, Quote: closestSentence(b.turns[n-1].Text, node.Name)})
		}
	}
	return sources
}

// number is a message's number in the prompt, or 0 if it is not there.
func (b *lookBuilder) number(message string) int {
	return 1 + slices.IndexFunc(b.turns, func(turn graphcore.Turn) bool { return turn.ID == message })
}

// turn returns a message of the prompt.
func (b *lookBuilder) turn(message string) graphcore.Turn { return b.turns[b.number(message)-1] }

func (b *lookBuilder) addTopic(n int, title string) {
	// A topic that starts among the earlier turns can only start here now.
	at := max(n-1, len(b.sent.Earlier))
	if n >= 1 && at < len(b.turns) && hasFigures(b.said, title) {
		b.look.Topics = append(b.look.Topics, graphcore.TopicStart{Title: plainHyphens(title), Message: b.turns[at].ID})
	}
}

// addConcept finds the turns that name a concept. One that no turn names is dropped.
func (b *lookBuilder) addConcept(name string) {
	name, mentions := graphcore.Shorten(plainHyphens(name), conceptLength), 0
	for _, turn := range b.sent.Turns {
		if quote := wholeWords(turn.Text, name); quote != "" && mentions < mostMentions {
			b.look.Nodes = append(b.look.Nodes, graphcore.ProposedNode{Type: graphcore.Concept, Name: name, Message: turn.ID, Quote: quote})
			mentions++
		}
	}
}
