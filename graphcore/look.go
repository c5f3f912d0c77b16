package graphcore

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Look is what an extractor concludes when it reads a stretch of talk again as a
// whole. It states all that it keeps: whatever first readings found in that
// stretch, and the look does not state, is set aside.
type Look struct {
	Proposal
	Actions     []ActionItem
	Topics      []TopicStart
	Suggestions []Suggestion
}

// Citation is some words of a message.
type Citation struct {
	Message string `json:"message"`
	Quote   string `json:"quote"`
}

// Ending is a look's judgement that a question is no longer open, or that an
// objection no longer stands.
type Ending struct {
	Ended bool `json:"ended,omitempty" parse:"leniently"`
	// EndedBy is the words that show it, if any do. The ending then counts only while they are there.
	EndedBy *Citation `json:"endedBy,omitempty" parse:"leniently"`
}

// ActionItem is a task that someone took on.
type ActionItem struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Owner is a name as it was said. OwnerMember is that person's member id, if they are in the room.
	Owner       string     `json:"owner,omitempty"`
	OwnerMember string     `json:"ownerMember,omitempty"`
	Due         string     `json:"due,omitempty"` // as it was said, such as "by Friday"
	Sources     []Citation `json:"sources"`
}

// TopicStart says that a topic starts at a message. It runs until the next one starts.
type TopicStart struct {
	Title   string `json:"title"`
	Message string `json:"message"`
}

// SuggestionKind is what a suggestion may turn out to be.
type SuggestionKind string

// The kinds of suggestion.
const (
	SuggestDecision  SuggestionKind = "decision"
	SuggestAction    SuggestionKind = "action"
	SuggestObjection SuggestionKind = "objection"
	SuggestQuestion  SuggestionKind = "question"
)

var suggestionKinds = []SuggestionKind{SuggestDecision, SuggestAction, SuggestObjection, SuggestQuestion}

// Suggestion is an outcome of which a look is not sure enough to state it.
type Suggestion struct {
	Kind       SuggestionKind `json:"kind"`
	Text       string         `json:"text"`
	Confidence float64        `json:"confidence"` // from 0 to 1
	Sources    []Citation     `json:"sources"`
}

// NewLook makes the reading for a look at some messages. It drops what has no
// quote in its message, and gives each item the id that it already has, so that
// reviews stay with it. The view does not change. now is Unix ms.
func (v *View) NewLook(extractor string, kind ReadingKind, now int64, messages []string, look Look) Reading {
	reading := v.newReading(extractor, kind, now, messages)
	ids := refIDs{}
	proposal := ids.sanitize(look.Proposal, v.textOf)
	_, delta := ids.merge(v.knownNodes(ids, proposal, v.sameNodes(ids, proposal)), proposal)
	reading.Nodes, reading.Edges = delta.FoundNodes, delta.FoundEdges

	perMessage := map[string]int{}
	for _, action := range look.Actions {
		action.Text, action.Sources = oneLine(action.Text), v.trueCitations(action.Sources)
		if isNodeName(action.Text) && len(action.Sources) > 0 {
			// The id does not depend on the wording, which the next look may change.
			message := action.Sources[0].Message
			perMessage[message]++
			action.ID = EntryID("Action\n" + message + v.messages[message].edit + "\n" + strconv.Itoa(perMessage[message]))
			reading.Actions = append(reading.Actions, action)
		}
	}
	for _, topic := range look.Topics {
		if !isBlank(topic.Title) && slices.Contains(messages, topic.Message) {
			reading.Topics = append(reading.Topics, TopicStart{Shorten(topic.Title, MaxTitleLength), topic.Message})
		}
	}
	for _, s := range look.Suggestions {
		s.Text, s.Sources = oneLine(s.Text), v.trueCitations(s.Sources)
		// Three decimals keep the entry the same on machines that round differently.
		s.Confidence = float64(min(max(int(s.Confidence*1000), 0), 1000)) / 1000
		if isNodeName(s.Text) && len(s.Sources) > 0 && slices.Contains(suggestionKinds, s.Kind) {
			reading.Suggestions = append(reading.Suggestions, s)
		}
	}
	v.noteEdits(&reading)
	return reading
}

// trueCitations keeps those whose quotes are in their messages, in the order of the messages.
func (v *View) trueCitations(citations []Citation) []Citation {
	var kept []Citation
	for _, c := range citations {
		if c.Quote = FindQuote(v.textOf(c.Message), c.Quote); c.Quote != "" {
			kept = append(kept, c)
		}
	}
	slices.SortStableFunc(kept, func(a, b Citation) int { return compareMessages(v.messages[a.Message], v.messages[b.Message]) })
	return kept
}

// sameNodes finds the stored nodes that a look's nodes reword: by the id that
// the look gives, or else by the words that both quote. It maps NodeID to stored id.
func (v *View) sameNodes(ids refIDs, p Proposal) map[string]string {
	v.indexNames()
	same, taken := map[string]string{}, map[string]bool{}
	match := func(find func(ProposedNode) string) {
		for _, n := range p.Nodes {
			if key := ids.of(n.Ref()); same[key] == "" {
				if id := find(n); id != "" && addNew(taken, id) {
					same[key] = id
				}
			}
		}
	}
	match(func(n ProposedNode) string {
		if v.isKnown(n.ID) {
			return n.ID
		}
		return ""
	})
	// A reviewed node comes before a name, or else an older wording would bring back what a person rejected.
	match(func(n ProposedNode) string {
		return v.quotedAlike(n, func(id string) bool { return !taken[id] && len(v.ruling(id).reviews) > 0 })
	})
	match(func(n ProposedNode) string { return v.lookUp(ids.of(n.Ref())) })
	match(func(n ProposedNode) string { return v.quotedAlike(n, func(id string) bool { return !taken[id] }) })
	return same
}

// quotedAlike returns the id of the eligible node that shares most of n's quote, or "".
func (v *View) quotedAlike(n ProposedNode, eligible func(id string) bool) string {
	if n.Type == Concept {
		return ""
	}
	isStatement := func(t NodeType) bool { return t == Claim || t == Evidence }
	m := v.messages[n.Message]
	start := strings.Index(m.Text, n.Quote)
	best, most := "", 0
	for _, cited := range m.cited {
		if cited.node == nil || cited.offset < 0 || !eligible(cited.node.id) ||
			cited.nodeType != n.Type && (!isStatement(cited.nodeType) || !isStatement(n.Type)) {
			continue
		}
		// A look's own finding must not take the place of an assistant's proposal.
		if cited.byAssistant() && len(v.ruling(cited.node.id).reviews) == 0 {
			continue
		}
		// A message that merely backs a node is no sign that a look means that node.
		if first := slices.MinFunc(cited.node.mentions, compareMentions); first.message != m && n.Type != Decision {
			continue
		}
		if shared := sharedWith(cited, start, n.Quote); shared > 0 && cmp.Or(shared-most, strings.Compare(best, cited.node.id)) > 0 {
			best, most = cited.node.id, shared
		}
	}
	return best
}

// sharedWith returns how many bytes a mention's quote shares with another that
// starts at start, or 0 if that is no more than half of the shorter one.
func sharedWith(cited *mention, start int, quote string) int {
	shared := min(start+len(quote), cited.offset+len(cited.quote)) - max(start, cited.offset)
	if 2*shared <= min(len(quote), len(cited.quote)) {
		return 0
	}
	return shared
}

// FirstFindings returns what first readings found in the messages at the
// positions from up to, but not including, to. It also has the first source of
// each node that one of its edges reaches outside them.
func (v *View) FirstFindings(from, to int) Proposal {
	v.refreshReviews()
	var found Proposal
	refs := map[*node]NodeRef{}
	refOf := func(n *node) (*mention, bool) {
		firsts := where(n.mentions, (*mention).inFirstReading)
		if counting := where(firsts, (*mention).counts); len(counting) > 0 {
			firsts = counting
		}
		if len(firsts) == 0 {
			return nil, false
		}
		first := slices.MinFunc(firsts, compareMentions)
		refs[n] = NodeRef{first.nodeType, first.name}
		return first, true
	}
	var edges []*mention
	for _, m := range v.timeline.between(from, to) {
		cited := where(m.cited, func(c *mention) bool { return c.offset >= 0 && c.counts() && c.inFirstReading() })
		slices.SortFunc(cited, compareMentions)
		listed := map[*node]bool{}
		for _, c := range cited {
			if c.node == nil {
				edges = append(edges, c)
			} else if addNew(listed, c.node) {
				if _, known := refs[c.node]; !known {
					refOf(c.node)
				}
				ref := refs[c.node]
				found.Nodes = append(found.Nodes, ProposedNode{ID: c.node.id, Type: ref.Type, Name: ref.Name, Message: m.id, Quote: c.quote})
			}
		}
	}
	has := func(n *node) bool {
		if _, known := refs[n]; known {
			return true
		}
		first, ok := refOf(n)
		if ok {
			found.Nodes = append(found.Nodes, ProposedNode{ID: n.id, Type: first.nodeType, Name: first.name, Message: first.message.id, Quote: first.quote})
		}
		return ok
	}
	for _, e := range edges {
		if has(e.from) && has(e.to) {
			found.Edges = append(found.Edges, ProposedEdge{Type: e.edgeType, From: refs[e.from], To: refs[e.to], Message: e.message.id, Quote: e.quote})
		}
	}
	return found
}

// UnlookedCount is the number of messages that lack a look of this kind or a better one.
func (v *View) UnlookedCount(kind ReadingKind) int { return v.timeline.looks.below(kind.lookDepth()) }

// Unlooked returns the first run of the messages that UnlookedCount counts, as
// the positions from up to, but not including, to. They are equal if there is none.
func (v *View) Unlooked(kind ReadingKind) (from, to int) {
	t, wanted := &v.timeline, kind.lookDepth()
	from = t.looks.firstBelow(wanted, t.messages, (*message).lookProgress)
	for to = from; to < v.Len() && t.messages[to].lookProgress() < wanted; {
		to++
	}
	return from, to
}

// LookAsked reports whether someone has asked for a look, and is still waiting
// for it to reach the messages that they had seen.
func (v *View) LookAsked() bool {
	v.refreshReviews()
	ask := v.rulings.lastAsk
	if ask == nil {
		return false
	}
	if from, to := v.Unlooked(KindBuiltinLook); from < to {
		return v.timeline.messages[from].stamp().compare(ask.stamp) < 0
	}
	return ask.compare(v.lastLook) > 0
}
