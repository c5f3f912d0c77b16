package room

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/graphcore"
)

// Guard checks what the entries of a room's changes say, where package check looks
// only at their ops. It refuses what a person did not sign, stubs that the server
// did not make, and what would bring redacted words back. The zero value is ready
// for a room's first change. It is not safe for concurrent use.
type Guard struct {
	// These are set once the root has been noted.
	root    *change.Change
	firstID string
	doc     *Doc

	// stubs has the ids of all stubs, and redacted those of the messages among them.
	stubs, redacted map[string]bool
	// removed has the fingerprints of the items that were made from redacted words.
	removed map[string]bool
}

// Root is the room's first change, or nil if that has not been noted.
func (g *Guard) Root() *change.Change { return g.root }

// Redacted lists the messages that were redacted.
func (g *Guard) Redacted() []string { return slices.Sorted(maps.Keys(g.redacted)) }

// Note must be given each change that joins the room. It verifies nothing, and
// reads no entry unless the room has been redacted.
func (g *Guard) Note(c *change.Change) {
	if g.root == nil {
		g.noteRoot(c)
		return
	}
	opening := g.isOpening(c)
	if !opening && len(g.removed) == 0 {
		return
	}
	// What cannot be read of a change has nothing to note.
	_ = g.eachEntry(c, func(e graphcore.Entry) error {
		if !opening {
			// Someone may say the same again, and its item can then be reviewed.
			forgetStated(g.removed, e)
		} else if isList(e.Section) && e.IsStub() {
			g.stubs[e.ID()] = true
			if e.Section == graphcore.SectionMessages {
				g.redacted[e.ID()] = true
			}
		}
		return nil
	})
}

func (g *Guard) noteRoot(c *change.Change) {
	if check.Root(c) != nil {
		return
	}
	// The copy keeps the root from holding on to the memory around it.
	root, err := change.Parse(bytes.Clone(c.Raw))
	doc := New()
	if err == nil {
		_, err = doc.Apply(root)
	}
	if err != nil {
		return
	}
	g.root, g.firstID, g.doc = root, string(FirstID(root)), doc
	if IsRewritten(root) {
		g.stubs, g.redacted, g.removed = map[string]bool{}, map[string]bool{}, fingerprintsIn(root)
	}
}

// isOpening reports whether a change has the actor of those that a redaction wrote.
func (g *Guard) isOpening(c *change.Change) bool {
	return g.stubs != nil && bytes.Equal(c.Actor, g.root.Actor)
}

// eachEntry also visits names that lose a conflict.
func (g *Guard) eachEntry(c *change.Change, visit func(graphcore.Entry) error) error {
	if g.root == nil {
		return nil
	}
	return g.doc.walk(c, func(_ change.ID, op *change.Op, e graphcore.Entry) error {
		if op.Action == change.Delete {
			return nil
		}
		return visit(e)
	})
}

// Check returns why a peer's change is refused. The error wraps change.ErrInvalid.
func (g *Guard) Check(c *change.Change) error {
	return g.eachEntry(c, func(e graphcore.Entry) error {
		if err := g.verify(e, false); err != nil {
			return err
		}
		if g.Restates(e) {
			return change.Invalidf("entry %s would bring back words that were redacted", e.ID())
		}
		return nil
	})
}

// Restates reports whether a new entry would bring back words that were redacted.
func (g *Guard) Restates(e graphcore.Entry) bool {
	return g.stubs != nil && (g.stubs[e.ID()] || graphcore.RestatesRedacted(e, g.redacted) || g.reviewsRemoved(e))
}

// CheckSaved is Check for a change of a saved room or a backup, which may start
// with the stubs that a server made.
func (g *Guard) CheckSaved(c *change.Change) error {
	return g.eachEntry(c, func(e graphcore.Entry) error { return g.verify(e, g.isOpening(c)) })
}

func (g *Guard) verify(e graphcore.Entry, mayBeStub bool) error {
	if e.IsStub() && (!mayBeStub || !isList(e.Section)) {
		return change.Invalidf("it holds a stub, which only a redaction makes")
	}
	if err := graphcore.Verify(g.firstID, e); err != nil {
		return change.Invalidf("entry %s of %s: %v", e.ID(), e.Author(), err)
	}
	return nil
}

// reviewsRemoved reports whether a review names an item that was made from redacted
// words. It would hold that item's id, and most often its wording.
func (g *Guard) reviewsRemoved(e graphcore.Entry) bool {
	if e.Section != graphcore.SectionReviews || len(g.removed) == 0 {
		return false
	}
	var review struct{ Item, Into, By string }
	_ = json.Unmarshal([]byte(e.Text), &review) // What cannot be read names no item.
	return slices.ContainsFunc([]string{review.Item, review.Into, review.By}, func(item string) bool { return g.removed[fingerprint(item)] })
}
