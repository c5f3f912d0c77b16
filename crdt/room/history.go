package room

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/graphcore"
)

// The actor of a room's first change starts with the bytes of the room's first id.
// After a redaction as many bytes again follow them, and tell the histories apart.
const firstIDSize = 16

// OpeningChanges is how many changes a rewritten history starts with, at least.
// They are stored and sent together.
const OpeningChanges = 3

// rewrittenMark starts the message of a rewritten history's first change. The
// fingerprints of the items that were redacted follow it, each after a space.
const rewrittenMark = "redacted"

// HistoryID names the history that starts with root.
func HistoryID(root *change.Change) string { return hex.EncodeToString(root.Actor) }

// FirstID is the id under which a room was made. Its entries are signed for that
// id, and copies and redactions keep it.
func FirstID(root *change.Change) docid.ID { return docid.FromBytes(firstIDBytes(root)) }

func firstIDBytes(root *change.Change) []byte {
	id := make([]byte, firstIDSize)
	copy(id, root.Actor)
	return id
}

// IsRewritten reports whether root starts a history that a redaction made.
func IsRewritten(root *change.Change) bool {
	return len(root.Actor) == 2*firstIDSize && strings.HasPrefix(string(root.Message), rewrittenMark)
}

// Contents is what one history of a room holds.
type Contents struct {
	// Root is nil until the first change has been applied.
	Root    *change.Change
	Entries []graphcore.Entry
	doc     *Doc
}

// Apply adds a change, under the rules of [Doc.Apply].
func (r *Contents) Apply(c *change.Change) error {
	if r.doc == nil {
		r.doc = New()
	}
	entries, err := r.doc.Apply(c)
	if err == nil && r.Root == nil {
		r.Root = c
	}
	r.Entries = append(r.Entries, entries...)
	return err
}

// Read returns the contents of changes that are distinct and in causal order.
func Read(changes [][]byte) (*Contents, error) {
	contents := new(Contents)
	for _, raw := range changes {
		c, err := change.Parse(raw)
		if err == nil {
			err = contents.Apply(c)
		}
		if err != nil {
			return nil, err
		}
	}
	return contents, nil
}

// entryKey is the same for an entry and its stub, and for each name of one member.
type entryKey struct {
	section graphcore.Section
	id      string
}

func keyOf(e graphcore.Entry) entryKey {
	if isList(e.Section) {
		return entryKey{e.Section, e.ID()}
	}
	return entryKey{e.Section, e.Key}
}

// distinct keeps one entry for each key: the last name or title, and a stub rather than its original.
func distinct(entries []graphcore.Entry) []graphcore.Entry {
	places := make(map[entryKey]int, len(entries))
	kept := make([]graphcore.Entry, 0, len(entries))
	for _, e := range entries {
		key := keyOf(e)
		if at, found := places[key]; !found {
			places[key], kept = len(kept), append(kept, e)
		} else if !isList(e.Section) || e.IsStub() && !kept[at].IsStub() {
			kept[at] = e
		}
	}
	return kept
}

// Unredacted returns those of the messages that the room holds with their words.
func (r *Contents) Unredacted(messages []string) (found []string) {
	wanted := setOf(messages)
	for _, e := range r.Entries {
		if e.Section == graphcore.SectionMessages && !e.IsStub() && wanted[e.ID()] {
			found = append(found, e.ID())
		}
	}
	return found
}

// Missing returns what the room lacks of another of its histories, once the
// redactions of both have been applied. A stub counts as missing where the room has its original.
func (r *Contents) Missing(other []graphcore.Entry) (missing []graphcore.Entry) {
	other = distinct(other)
	messages := slices.Concat(r.Unredacted(graphcore.Redacted(other)), (&Contents{Entries: other}).Unredacted(graphcore.Redacted(r.Entries)))
	redacted := other
	if len(messages) > 0 {
		redacted = graphcore.Redact(slices.Concat(r.Entries, other), messages)[len(r.Entries):]
	}
	isStub := make(map[entryKey]bool, len(r.Entries))
	for _, e := range r.Entries {
		isStub[keyOf(e)] = e.IsStub()
	}
	for i, e := range redacted {
		if stub, held := isStub[keyOf(e)]; !held || !stub && isList(e.Section) && other[i].IsStub() {
			missing = append(missing, e)
		}
	}
	return missing
}

// Rewrite returns the changes of a new history, which has the room's entries and
// the added ones, without the words of the messages. The same arguments give the
// same changes, so any node of a cluster can finish a redaction that another began.
func (r *Contents) Rewrite(messages []string, added []graphcore.Entry) ([][]byte, error) {
	before := slices.Concat(r.Entries, added)
	after := before
	if len(messages) > 0 {
		after = graphcore.Redact(before, messages)
	}
	after = distinct(after)

	tag := sha256.New()
	_ = json.NewEncoder(tag).Encode([]any{r.doc.Heads(), messages, added}) // These types always encode.
	draft := change.Draft{
		Actor: append(firstIDBytes(r.Root), tag.Sum(nil)[:firstIDSize]...), Seq: 1, StartOp: 1,
		Message: strings.Join(append([]string{rewrittenMark}, removedItems(r.Root, before, after)...), " "),
	}
	for ops := r.Root.Ops(); ops.Next(); {
		draft.Ops = append(draft.Ops, ops.Op)
	}
	root := change.Encode(draft)

	doc := New()
	doc.actor, doc.seq, doc.timeless = root.Actor, root.Seq, true
	if _, err := doc.Apply(root); err != nil {
		return nil, err
	}
	// An entry that cannot be written again, such as a member with no id, meant nothing to readers.
	after = slices.DeleteFunc(after, func(e graphcore.Entry) bool { return doc.writable(e) != nil })
	// The room's own entry comes first. It gets a change to itself, so that there are OpeningChanges at least.
	changes := [][]byte{root.Raw}
	for _, part := range [][]graphcore.Entry{after[:1], after[1:]} {
		written, err := doc.Write(part...)
		if err != nil {
			return nil, err
		}
		for _, c := range written {
			changes = append(changes, c.Raw)
		}
	}
	return changes, nil
}

// removedItems lists the fingerprints of the items that this redaction or an earlier one took out of the room.
func removedItems(oldRoot *change.Change, before, after []graphcore.Entry) []string {
	removed := fingerprintsIn(oldRoot)
	kept := make(map[string]bool, len(after))
	for _, e := range after {
		kept[e.Text] = true
	}
	for _, e := range before {
		if !kept[e.Text] {
			for _, item := range statedItems(e) {
				removed[fingerprint(item)] = true
			}
		}
	}
	for _, e := range after {
		forgetStated(removed, e)
	}
	return slices.Sorted(maps.Keys(removed))
}

// fingerprint recognises an item's id in a late review, without keeping that id.
func fingerprint(item string) string { return graphcore.EntryID("item\n" + item)[:8] }

func fingerprintsIn(root *change.Change) map[string]bool {
	if !IsRewritten(root) {
		return map[string]bool{}
	}
	return setOf(strings.Fields(string(root.Message))[1:])
}

// forgetStated takes the items that an entry states out of a set of fingerprints.
func forgetStated(removed map[string]bool, e graphcore.Entry) {
	if len(removed) > 0 {
		for _, item := range statedItems(e) {
			delete(removed, fingerprint(item))
		}
	}
}

// statedItems returns the ids of the nodes and tasks that a reading or a review makes.
func statedItems(e graphcore.Entry) (ids []string) {
	if e.Section != graphcore.SectionReadings && e.Section != graphcore.SectionReviews {
		return nil
	}
	type item struct{ ID string }
	var stated struct {
		Nodes, Actions []item
		Node, Task     item
	}
	_ = json.Unmarshal([]byte(e.Text), &stated) // What cannot be read states nothing.
	for _, item := range slices.Concat(stated.Nodes, stated.Actions, []item{stated.Node, stated.Task}) {
		if item.ID != "" {
			ids = append(ids, item.ID)
		}
	}
	return ids
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}
