// Package store is the interface between the server and its storage engines. It
// deals in opaque bytes, and knows nothing of Automerge or of the wire format.
package store

import (
	"context"
	"errors"
	"strings"
	"unicode"

	"github.com/synapse-rooms/synapse/crdt/docid"
)

// ValidID reports whether id has only letters and digits, and so is safe to use
// in an engine's keys. Engines assume that it is.
func ValidID(id docid.ID) bool {
	const maxLength = 256
	isOther := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return id != "" && len(id) <= maxLength && !strings.ContainsFunc(string(id), isOther)
}

// Position is a batch's place in one document's log. Positions rise along a
// log but need not be consecutive. Zero comes before the first batch.
type Position uint64

// Batch holds the changes of one Append, which are stored all or not at all.
// Whoever receives a batch may keep its
// bytes and must not write to them.
type Batch struct {
	Position Position
	Changes  [][]byte
	// Damaged says that the engine could not read what was stored here. Changes
	// then holds the damaged bytes as one item, or nothing. A batch without this mark
	// may be damaged too: package integrity checks the changes themselves.
	Damaged bool
}

// Size is the number of bytes in the batch's changes.
func (b Batch) Size() (size int) {
	for _, change := range b.Changes {
		size += len(change)
	}
	return size
}

// Follower hears what happens to one document's log. Calls come one at a time
// and, once Follow has returned, must not block: other logs wait behind them.
type Follower interface {
	// Stored delivers every batch once, in log order, whichever node appended
	// it, and only when it is durable.
	Stored(Batch)
	// Lost says that an append of this node failed, or that the log can no
	// longer be followed. It is the last call. The failed batch may or may not
	// be in the log: follow it afresh to find out.
	Lost(error)
}

// Log is one followed document. Its methods are safe for concurrent use.
//
// Nodes append without asking each other, so a log may hold a change twice, or
// two changes that exclude each other. Its order decides: every reader keeps the
// first and skips the rest, and a node acknowledges a change only once it has
// come back through Stored.
type Log interface {
	// Append queues a batch and returns at once. Batches of one Log are stored
	// in the order queued, and none after one that failed. The outcome goes to the
	// Follower. The store keeps changes: the caller must not write to it again.
	Append(changes [][]byte)
	// Broadcast hands data to the document's listeners on other nodes, with no
	// promise of delivery.
	Broadcast(data []byte)
	// Close stops following. Queued batches are still stored. It does not wait
	// for a call to the Follower that is under way, so the Follower may call it.
	Close()
}

// Logs holds an append-only log of changes, and one snapshot, for each document.
type Logs interface {
	// Follow gives f the whole log before it returns, then each new batch.
	// heard gets other nodes' broadcasts, and must not block. A document that
	// was never written has an empty log, and following it stores nothing.
	Follow(ctx context.Context, doc docid.ID, f Follower, heard func(data []byte)) (Log, error)
	// Read visits the batches at positions from to last, both included.
	Read(ctx context.Context, doc docid.ID, from, last Position, visit func(Batch) error) error
	// End is the position of the log's last batch, or zero.
	End(ctx context.Context, doc docid.ID) (Position, error)
	// Docs lists the documents that have a batch.
	Docs(ctx context.Context) ([]docid.ID, error)
	// Erase removes a document's log, snapshot and label, from the disk too, and
	// for good: its Followers are Lost with ErrErased, which Follow and
	// PutSnapshot return from then on. If it fails, call it again.
	Erase(ctx context.Context, doc docid.ID) error
	// EraseLog is Erase, but it leaves the label.
	EraseLog(ctx context.Context, doc docid.ID) error
	// PutSnapshot replaces the document's snapshot.
	PutSnapshot(ctx context.Context, doc docid.ID, snapshot []byte) error
	// Snapshot returns ErrNotFound if there is none.
	Snapshot(ctx context.Context, doc docid.ID) ([]byte, error)
}

// Value is a key's content. Its revision is never zero, and rises with each write.
type Value struct {
	Key      string
	Data     []byte
	Revision uint64
}

// MaxValueSize is the most bytes that a Value may hold.
const MaxValueSize = 64 << 10

// The values under these prefixes decide who may enter. An older version of one
// could undo a revocation or a deletion, so an engine must never fall back to it.
const (
	RoomPrefix = "room."
	AppPrefix  = "app."
	TeamPrefix = "team."
)

// HistoryPrefix starts the key that says which log is a room's, once it has been
// redacted. An engine must never fall back to an older version of that either.
const HistoryPrefix = "history."

// LabelPrefix starts the key of every label.
const LabelPrefix = "label."

// LabelKey is the key of the one value that belongs to a document. What people
// wrote goes there and in no other value, since only Erase removes bytes from the disk.
func LabelKey(doc docid.ID) string { return LabelPrefix + string(doc) }

// DamagePrefix starts the key of every report of damage.
const DamagePrefix = "damage."

// DamageKey is set for a document whose log may be damaged. An engine that finds
// damage in its files may set it, with no data.
func DamageKey(doc docid.ID) string { return DamagePrefix + string(doc) }

// Values is a small, durable key-value table that all nodes share. Keys are
// letters, digits, '-' and '_', in parts joined by dots; a prefix is whole parts
// with the closing dot.
type Values interface {
	// Get returns ErrNotFound for a key that is not set.
	Get(ctx context.Context, key string) (Value, error)
	// Swap sets key if its revision is still the one given (zero: if it is not
	// set) and returns the new revision; otherwise it returns ErrConflict.
	Swap(ctx context.Context, key string, data []byte, revision uint64) (uint64, error)
	// Delete removes a key, set or not.
	Delete(ctx context.Context, key string) error
	// List returns the values under a prefix, in order of key.
	List(ctx context.Context, prefix string) ([]Value, error)
	// Watch reports each later Swap under a prefix, by any node, until ctx ends.
	// A key's latest value is never missed, even across an outage, though one that
	// was soon replaced may be. changed must not block.
	Watch(ctx context.Context, prefix string, changed func(Value)) error
}

// Store is a storage engine. Its methods are safe for concurrent use.
type Store interface {
	Logs
	Values
	// Announce hands data to the topic's listeners on every node, this one
	// included, with no promise of delivery.
	Announce(topic string, data []byte)
	// Listen hears a topic until ctx ends. heard must not block.
	Listen(ctx context.Context, topic string, heard func(data []byte)) error
	// Ready is nil while the engine can store writes, and otherwise says why not.
	Ready() error
	// Close stores what is queued and releases the engine.
	Close() error
}

// Callers tell these errors apart.
var (
	ErrNotFound = errors.New("not found")
	ErrConflict = errors.New("changed by another writer")
	ErrErased   = errors.New("the document was deleted")
	ErrClosed   = errors.New("the store is closed")
	ErrTooLarge = errors.New("the value is larger than 64 KiB")
	ErrDiskFull = errors.New("the server's disk is nearly full")
)
