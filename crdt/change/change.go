// Package change reads and writes Automerge's binary format for one change.
//
// It reads only the canonical encoding, the one that Automerge itself writes.
// A saved document does not keep its changes' bytes: it encodes them again on
// loading, so any other encoding would come back under another hash.
package change

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"unicode/utf8"
	"unsafe"
)

// Every refusal of a change, here and in package check, wraps one of these.
var (
	ErrInvalid = errors.New("invalid change")
	ErrLimit   = errors.New("over a limit")
)

// Invalidf returns an ErrInvalid that names its cause.
func Invalidf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

// Limitf returns an ErrLimit that names its cause.
func Limitf(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrLimit, fmt.Sprintf(format, args...))
}

// MaxCounter is the highest op counter. Automerge keeps counters in 32 bits.
const MaxCounter = math.MaxInt32

// Hash identifies a change: the SHA-256 of its plain chunk after the checksum.
type Hash [32]byte

// String gives the hash in hex, as Automerge prints heads.
func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// Compare orders hashes as Automerge sorts heads and dependencies.
func (h Hash) Compare(other Hash) int { return bytes.Compare(h[:], other[:]) }

// ParseHash reads what String wrote.
func ParseHash(text string) (Hash, error) {
	raw, err := hex.DecodeString(text)
	if err != nil || len(raw) != len(Hash{}) {
		return Hash{}, fmt.Errorf("%.80q is not a change's hash: expected 64 hex digits", text)
	}
	return Hash(raw), nil
}

// Change is a parsed change. Its slices point into Raw and must not be written
// to; it is then safe for concurrent use.
type Change struct {
	Raw     []byte // always the plain chunk, even if the change came compressed
	Hash    Hash
	Deps    []Hash
	Actor   []byte
	Others  [][]byte // the other actors that its ops name
	Seq     uint64
	StartOp uint64
	NumOps  uint64
	Time    int64
	Message []byte
	Extra   []byte // what follows the columns

	bounds    [numColumns + 1]uint32 // column i is Raw[bounds[i]:bounds[i+1]]
	fewOthers [2][]byte              // backs Others in most changes
}

// MaxOp is the counter of the last op, or the one before StartOp if there is none.
func (c *Change) MaxOp() uint64 { return c.StartOp + c.NumOps - 1 }

// ActorAt gives the actor that an ID's Actor field stands for in this change.
func (c *Change) ActorAt(index uint32) []byte {
	if index == 0 {
		return c.Actor
	}
	return c.Others[index-1]
}

// Parse reads the header of exactly one change and verifies its checksum. It
// leaves the ops to Ops. The result keeps chunk, unless that was compressed.
func Parse(chunk []byte) (*Change, error) {
	c := new(Change)
	if err := c.Parse(chunk); err != nil {
		return nil, err
	}
	return c, nil
}

// Parse is the function Parse for a reader of many changes that keeps none: it makes
// c the chunk's change. After an error c is of no use.
func (c *Change) Parse(chunk []byte) error {
	raw, body, hash, err := openChunk(chunk)
	if err != nil {
		return err
	}
	*c = Change{Raw: raw, Hash: hash}
	r := reader{rest: body}
	c.readHeader(&r)
	c.readColumns(&r)
	switch {
	case r.problem != "":
		return Invalidf("its header has %s", r.problem)
	case c.Seq == 0:
		return Invalidf("its seq is 0, but seqs start at 1")
	case c.StartOp == 0 || c.StartOp > MaxCounter:
		return Invalidf("its first op is numbered %d, outside 1 to %d", c.StartOp, MaxCounter)
	case !utf8.Valid(c.Message):
		return Invalidf("its message is not UTF-8")
	}
	return c.countOps()
}

func (c *Change) readHeader(r *reader) {
	const size = uint64(len(Hash{}))
	if deps := r.take(min(r.uint(), MaxSize) * size); len(deps) > 0 {
		// In a busy room most of a change is its dependencies, so they are not copied.
		c.Deps = unsafe.Slice((*Hash)(deps), uint64(len(deps))/size)
	}
	c.Actor = r.prefixed()
	c.Seq = r.uint()
	c.StartOp = r.uint()
	c.Time = r.int()
	c.Message = r.prefixed()

	others := r.uint()
	if others > uint64(len(r.rest)) {
		r.fail("more actors than bytes")
	}
	c.Others = c.fewOthers[:0]
	for ; others > 0 && r.problem == ""; others-- {
		actor := r.prefixed()
		if n := len(c.Others); n > 0 && bytes.Compare(c.Others[n-1], actor) >= 0 || bytes.Equal(actor, c.Actor) {
			r.fail("actors repeated or out of order")
		}
		c.Others = append(c.Others, actor)
	}
}

func (c *Change) readColumns(r *reader) {
	var sizes [numColumns]uint64
	next := 0
	for n := r.uint(); n > 0 && r.problem == ""; n-- {
		spec, size := r.uint(), r.uint()
		for next < numColumns && columns[next].spec != spec {
			next++
		}
		if next == numColumns || size == 0 {
			r.fail("a column that is unknown, compressed, empty or out of order")
			return
		}
		sizes[next] = size
		next++
	}
	c.bounds[0] = uint32(len(c.Raw) - len(r.rest))
	for i, size := range sizes {
		c.bounds[i+1] = c.bounds[i] + uint32(len(r.take(size)))
	}
	c.Extra = r.rest
}

// countOps adds up the runs of the insert column, which has a row for each op.
// It takes no longer for a run that claims billions.
func (c *Change) countOps() error {
	for r := c.column(colInsert); len(r.rest) > 0; {
		run := r.uint()
		if r.problem != "" {
			return Invalidf("its insert column has %s", r.problem)
		}
		if run > MaxCounter-c.MaxOp() {
			return Limitf("the change numbers its ops past %d", MaxCounter)
		}
		c.NumOps += run
	}
	return nil
}

func (c *Change) column(i int) reader {
	return reader{rest: c.Raw[c.bounds[i]:c.bounds[i+1]]}
}
