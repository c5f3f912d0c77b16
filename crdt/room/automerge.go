package room

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/automerge/automerge-go"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/history"
	"github.com/synapse-rooms/synapse/graphcore"
)

// Root makes a room's first change. The same arguments give the same change.
func Root(actor []byte, meta graphcore.Room) (*change.Change, error) {
	doc := automerge.New()
	root := doc.RootMap()
	err := errors.Join(
		doc.SetActorID(hex.EncodeToString(actor)),
		root.Set(check.SchemaKey, int64(graphcore.Schema)),
		root.Set(string(graphcore.SectionRoom), meta.Entry().Text),
		root.Set(string(graphcore.SectionMembers), automerge.NewMap()),
		root.Set(string(graphcore.SectionMessages), automerge.NewList()),
		root.Set(string(graphcore.SectionReadings), automerge.NewList()),
		root.Set(string(graphcore.SectionReviews), automerge.NewList()),
	)
	if err == nil {
		// No time: automerge-go would write milliseconds where others read seconds.
		_, err = doc.Commit("", automerge.CommitOptions{Time: &time.Time{}})
	}
	if err != nil {
		return nil, fmt.Errorf("make the room's root: %w", err)
	}
	changes, err := changesOf(doc)
	if err != nil {
		return nil, err
	}
	return changes[0], nil
}

// Save makes the compact file of any document from its changes, which must be
// checked and in causal order. It loads the result again and compares the heads.
//
// Save and Load hold the document in C memory, which only finalizers free: a
// server calls them in a child process.
func Save(changes []*change.Change) ([]byte, error) {
	graph := history.New()
	var chunks []byte
	for _, c := range changes {
		if _, err := graph.Add(c); errors.Is(err, history.ErrDuplicate) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("save change %s: %w", c.Hash, err)
		}
		chunks = append(chunks, c.Raw...)
	}
	doc, err := automerge.Load(chunks)
	if err != nil {
		return nil, fmt.Errorf("apply the document's changes: %w", err)
	}
	file := doc.Save()

	saved, err := automerge.Load(file)
	if err != nil {
		return nil, fmt.Errorf("the saved document does not load: %w", err)
	}
	want, got := graph.AppendHeads(nil), saved.Heads()
	isHead := func(head automerge.ChangeHash) bool {
		i, found := graph.Find(change.Hash(head))
		_, isHead := slices.BinarySearch(want, i)
		return found && isHead
	}
	if len(got) != len(want) || len(slices.DeleteFunc(got, isHead)) > 0 {
		return nil, errors.New("the saved document has other heads than its changes")
	}
	return file, nil
}

// Load returns the changes of any Automerge file, in causal order and unchecked.
// A crafted file can abort the process.
func Load(file []byte) ([]*change.Change, error) {
	if chunks, err := change.Split(file); err != nil || len(chunks) == 0 {
		return nil, errors.New("this is not an Automerge file, or it is cut short")
	}
	doc, err := automerge.Load(file)
	if err != nil {
		return nil, fmt.Errorf("the Automerge file is damaged: %w", err)
	}
	return changesOf(doc)
}

func changesOf(doc *automerge.Doc) ([]*change.Change, error) {
	listed, err := doc.Changes()
	if err != nil {
		return nil, fmt.Errorf("list the document's changes: %w", err)
	}
	changes := make([]*change.Change, len(listed))
	for i, c := range listed {
		if changes[i], err = change.Parse(c.Save()); err != nil {
			return nil, fmt.Errorf("change %d of the document: %w", i+1, err)
		}
	}
	return changes, nil
}
