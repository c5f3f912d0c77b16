package backup

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"math"

	"github.com/dustin/go-humanize/english"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/syncd/integrity"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// These errors say why a file does not verify.
var (
	ErrNotBackup = errors.New("not a synapse backup: make one with synapse backup")
	ErrCutShort  = errors.New("the backup is cut short or damaged: copy it again, or use another")
	ErrDamaged   = errors.New("the backup is damaged (it does not match its checksum): copy it again, or use another")
	// ErrFailed is wrapped with the cause that the server gave.
	ErrFailed = errors.New("the server could not make a whole backup")
)

// Verified is a backup that has been read to its end and matches its checksum.
type Verified struct {
	Rooms, PlainDocuments, Changes int
	// Size is in bytes.
	Size int64

	contents contents
	sections []section
	damaged  []integrity.Damaged
	// forged says why changes were refused, by their hashes. They count as damage.
	forged map[change.Hash]error
}

// Damage returns an error that names the documents with damaged, missing or
// forged changes, if there are any. An earlier release copied damage from its store without noticing.
func (v *Verified) Damage() error {
	var err error
	if v.damaged != nil {
		err = damageError(v.damaged)
	}
	for _, cause := range v.forged {
		return errors.Join(err, fmt.Errorf("%w (%s in all)", cause, english.Plural(len(v.forged), "such change", "")))
	}
	return err
}

// section is where a document's batches lie in the file.
type section struct {
	doc        docid.ID
	start, end int64
	// guard has read the document, if that is a room.
	guard *room.Guard
}

// checkEntries returns what verifies a section's signatures, change by change.
func (v *Verified) checkEntries(part section) func(integrity.Stored) error {
	if !part.doc.IsRoom() {
		return nil
	}
	return func(c integrity.Stored) error {
		if err := part.guard.CheckSaved(c.Change); err != nil {
			v.forged[c.Hash] = fmt.Errorf("room %s has an %w", part.doc, err)
		}
		part.guard.Note(c.Change)
		return nil
	}
}

// Verify reads a whole backup, and checks each change in it. The caller must also
// ask the result for its [Verified.Damage].
func Verify(r io.Reader) (*Verified, error) {
	in := newFrames(r)
	if err := in.readFirstLine(); err != nil {
		return nil, err
	}
	v := &Verified{forged: map[change.Hash]error{}}
	var checker *integrity.Checker // It checks the last section.
	for first := true; ; first = false {
		kind, payload, err := in.next()
		if errors.Is(err, io.EOF) {
			err = ErrCutShort
		}
		if kind != kindBatch && checker != nil && !checker.Whole() {
			v.damaged = append(v.damaged, integrity.Damaged{Doc: v.sections[len(v.sections)-1].doc, Damage: checker.Damage()})
		}
		switch {
		case err != nil:
			return nil, err
		case first != (kind == kindCatalog):
			return nil, ErrDamaged
		case kind == kindCatalog:
			err = json.Unmarshal(payload, &v.contents)
		case kind == kindDocument && store.ValidID(docid.ID(payload)):
			part := section{doc: docid.ID(payload), start: in.offset, end: in.offset, guard: new(room.Guard)}
			v.sections = append(v.sections, part)
			checker = integrity.NewChecker(&integrity.Set{Visit: v.checkEntries(part)})
			if _, isRoom := v.contents.Rooms[string(payload)]; !isRoom {
				v.PlainDocuments++
			}
		case kind == kindBatch && len(v.sections) > 0:
			batch := store.UnpackBatch(store.Position(in.offset), bytes.Clone(payload))
			err = checker.Read(batch)
			v.Changes += len(batch.Changes)
			v.sections[len(v.sections)-1].end = in.offset
		case kind == kindEnd && bytes.Equal(payload, in.sum.Sum(nil)):
			if _, _, err := in.next(); !errors.Is(err, io.EOF) {
				return nil, ErrDamaged
			}
			v.Rooms, v.Size = v.contents.LiveRooms(), in.offset
			return v, nil
		case kind == kindFailure:
			return nil, fmt.Errorf("%w: %.4000q", ErrFailed, payload)
		default:
			return nil, ErrDamaged
		}
		if err != nil {
			return nil, ErrDamaged
		}
	}
}

// frames reads a backup, and hashes what it has read.
type frames struct {
	in      *bufio.Reader
	sum     hash.Hash
	offset  int64
	payload bytes.Buffer
}

func newFrames(r io.Reader) *frames {
	return &frames{in: bufio.NewReaderSize(r, bufferSize), sum: sha256.New()}
}

func (f *frames) count(read []byte) {
	f.sum.Write(read)
	f.offset += int64(len(read))
}

func (f *frames) readFirstLine() error {
	line, err := f.in.ReadSlice('\n')
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
		return err
	}
	var found int
	if _, unparsed := fmt.Sscanf(string(line), firstLine, &found); err != nil || unparsed != nil {
		return ErrNotBackup
	}
	f.count(line)
	return store.CheckFormat("the backup", found, format)
}

// next returns io.EOF only between frames. The payload lasts until the next call.
func (f *frames) next() (kind byte, payload []byte, err error) {
	head, err := f.in.Peek(1 + binary.MaxVarintLen64)
	if len(head) == 0 || err != nil && !errors.Is(err, io.EOF) {
		return 0, nil, err
	}
	kind = head[0]
	size, n := binary.Uvarint(head[1:])
	if n <= 0 || size > maxFrame {
		return 0, nil, ErrCutShort
	}
	f.count(head[:1+n])
	_, _ = f.in.Discard(1 + n) // These bytes were peeked, so they are there.
	// The buffer grows with what arrives, not with what a damaged length claims.
	f.payload.Reset()
	if _, err := io.CopyN(&f.payload, f.in, int64(size)); errors.Is(err, io.EOF) {
		return 0, nil, ErrCutShort
	} else if err != nil {
		return 0, nil, err
	}
	if kind == kindEnd {
		f.offset += int64(size)
	} else {
		f.count(f.payload.Bytes())
	}
	return kind, f.payload.Bytes(), nil
}

// maxFrame is far above the largest batch that a server stores.
const maxFrame = math.MaxInt32
