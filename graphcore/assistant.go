package graphcore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// This file says what an assistant may add to the graph. Its reading covers no message,
// so it takes no other reading's place, and no look sets its items aside.

// AssistantPrefix starts the member id of an assistant.
const AssistantPrefix = "assistant-"

// extractable is the text that extractors get of a message. They get none of an
// assistant's, whose "agreed" must not make a decision or end someone's objection.
func (m *message) extractable() string {
	if strings.HasPrefix(m.Author, AssistantPrefix) {
		return goneText
	}
	return cmp.Or(m.readable(), goneText)
}

// AssistantAction is the type of an AssistantItem that is a task, and not a node.
const AssistantAction = "Action"

// AssistantItem is something that an assistant finds in a message.
type AssistantItem struct {
	// Type is a NodeType or AssistantAction.
	Type string
	Citation
	// Name is the item's wording. If it is empty, the quote is.
	Name string
	// A node may have one edge, to the node that To names by its id.
	Relation EdgeType
	To       string
	// A task may have an owner, by name, and a date.
	Owner, Due string
}

// NewAssistantReading makes the reading that proposes some items, and gives the id
// of each. It refuses them all if one is wrong. The view does not change. now is Unix ms.
func (v *View) NewAssistantReading(extractor string, now int64, items []AssistantItem) (Reading, []string, error) {
	v.indexNames()
	reading := v.newReading(extractor, KindAssistant, now, nil)
	ids := make([]string, len(items))
	for i, item := range items {
		var refusal *Refusal
		if ids[i], refusal = v.proposeItem(&reading, item); refusal != nil {
			return Reading{}, nil, &Refusal{refusal.Code, fmt.Sprintf("item %d: %s", i+1, refusal.Message)}
		}
	}
	// A redaction looks harder at the wording of a reading that lists the message.
	reading.Messages = slices.Compact(slices.Sorted(slices.Values(reading.citedMessages())))
	v.noteEdits(&reading)
	return reading, ids, nil
}

func (v *View) proposeItem(reading *Reading, item AssistantItem) (id string, refusal *Refusal) {
	text := v.textOf(item.Message)
	if text == "" {
		return "", &Refusal{RefusedGone, "the room has no message with that id, or it was withdrawn or redacted"}
	}
	if item.Quote = FindQuote(text, item.Quote); item.Quote == "" {
		return "", &Refusal{RefusedGone, "the quote is not in its message: copy the words exactly, from one message"}
	}
	item.Name = cmp.Or(oneLine(item.Name), Shorten(item.Quote, MaxNodeNameLength))
	switch isTask := item.Type == AssistantAction; {
	case !isNodeName(item.Name):
		return "", &Refusal{RefusedTooLong, fmt.Sprintf("the name is longer than %d characters", MaxNodeNameLength)}
	case NormalizeName(item.Name) == "":
		return "", &Refusal{RefusedIncomplete, "the name has no words"}
	case !isTask && !NodeType(item.Type).Writable():
		return "", &Refusal{RefusedWrongType, "the type must be Question, Claim, Evidence, Decision, Concept or Action"}
	case isTask && (item.Relation != "" || item.To != ""):
		return "", &Refusal{RefusedWrongType, "an action has no relation to other items"}
	case !isTask && (item.Owner != "" || item.Due != ""):
		return "", &Refusal{RefusedWrongType, "only an action has an owner or a date"}
	case isTask:
		return v.proposeTask(reading, item)
	}
	return v.proposeNode(reading, item)
}

func (v *View) proposeTask(reading *Reading, item AssistantItem) (id string, refusal *Refusal) {
	m := v.messages[item.Message]
	// Each message gives tasks through one reading only, and an assistant's comes last.
	if slices.ContainsFunc(v.Actions(), func(a ViewAction) bool {
		return slices.ContainsFunc(a.Sources, func(s Source) bool { return s.Message == m.id })
	}) {
		return "", &Refusal{RefusedSameItem, "the room already has an action from that message"}
	}
	task := ActionItem{
		ID: EntryID("Assistant\n" + m.id + m.edit + "\n" + item.Quote), Text: item.Name, Sources: []Citation{item.Citation},
		Owner: Shorten(item.Owner, MaxNameLength), Due: Shorten(item.Due, MaxNameLength),
	}
	if member, rest := v.leadingMember(task.Owner); rest == "" {
		task.OwnerMember = member
	}
	reading.Actions = append(reading.Actions, task)
	return task.ID, nil
}

func (v *View) proposeNode(reading *Reading, item AssistantItem) (id string, refusal *Refusal) {
	key := NodeID(NodeType(item.Type), item.Name)
	from := v.assistantNode(cmp.Or(v.lookUp(key), key), NodeType(item.Type), item.Name, item.Citation)
	switch known := v.Node(from.ID); {
	case known != nil && known.Status == StatusRejected:
		return "", &Refusal{RefusedGone, "a person has rejected that item"}
	case known != nil && !known.Aside:
		from.ID, from.Type = known.ID, known.Type
		v.restate(reading, known)
	default:
		reading.Nodes = append(reading.Nodes, from)
	}
	if item.Relation == "" && item.To == "" {
		return from.ID, nil
	}
	to := v.Node(item.To)
	switch {
	case to == nil || !to.InRecord():
		return "", &Refusal{RefusedGone, `"to" must be the id of an item that the room has`}
	case to.ID == from.ID:
		return "", &Refusal{RefusedSameItem, "an item cannot have a relation to itself"}
	case !item.Relation.Joins(from.Type, to.Type):
		return "", &Refusal{RefusedWrongType, "the relation must be SUPPORTS, CONTRADICTS, ELABORATES, ANSWERS (to a question) or RESOLVES (from a decision)"}
	}
	v.restate(reading, to)
	reading.Edges = append(reading.Edges, Edge{
		ID: EdgeID(item.Relation, from.ID, to.ID), Type: item.Relation, From: from.ID, To: to.ID, Message: item.Message, Quote: item.Quote,
	})
	return from.ID, nil
}

func (v *View) assistantNode(id string, nodeType NodeType, name string, source Citation) Node {
	return Node{ID: id, Type: nodeType, Name: name, Message: source.Message, Quote: source.Quote, Reworded: FindQuote(v.textOf(source.Message), name) == ""}
}

// restate has an assistant vouch for a node that it builds on. Should a look set that
// node aside, it then stays as the assistant's, and not as if the look had kept it.
func (v *View) restate(reading *Reading, n *ViewNode) {
	if origin := n.Origin(); len(n.Reviews) == 0 && origin.Message != "" {
		reading.Nodes = append(reading.Nodes, v.assistantNode(n.ID, n.Type, n.Name, Citation{origin.Message, origin.Quote}))
	}
}

// addAssistantReading files a reading that always counts, and counts for no message.
func (v *View) addAssistantReading(r *reading, parsed *Reading) {
	r.messages, r.counts, r.actions = nil, 1, parsed.Actions
	v.awaitNotes(parsed)
	v.assisted, v.notes = append(v.assisted, r), nil
	v.addMentions(r, parsed)
}

func (m *mention) byAssistant() bool { return m.review == nil && m.reading.kind == KindAssistant }

// yieldToOthers takes an assistant's statements out of an item's counting sources where
// another reading keeps the item, unless the assistant stated it before all those of read.
func yieldToOthers(sources, read []*mention) []*mention {
	if !slices.ContainsFunc(sources, (*mention).byAssistant) || !slices.ContainsFunc(sources, func(m *mention) bool { return !m.byAssistant() && !m.reread() }) {
		return sources
	}
	return slices.DeleteFunc(sources, func(m *mention) bool {
		return m.byAssistant() && slices.ContainsFunc(read, func(other *mention) bool {
			return !other.byAssistant() && other.reading.compare(m.reading.stamp) < 0
		})
	})
}

// isAssistants reports whether an item is an assistant's proposal that no person has ruled on.
func isAssistants(status Status, mentions []*mention) bool {
	return status == StatusProposed && slices.ContainsFunc(mentions, (*mention).byAssistant)
}
