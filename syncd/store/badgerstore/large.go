package badgerstore

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/dgraph-io/badger/v4"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// A large value goes to Badger's value log, in pieces, so that compaction does
// not copy it and other documents' commits pass between. Nothing can be erased
// from that log on demand. So the pieces are encrypted, under a key of their own
// that stays in the tables, where erasure does reach.
const (
	maxInline = 128 << 10
	pieceSize = 1 << 20
	// metaLarge marks an entry that holds a largeValue in place of its value.
	metaLarge = 1
)

// largeValue says where a large value's pieces are, and holds their key.
type largeValue struct {
	doc docid.ID
	largeFields
}

// largeFields is a largeValue as stored, big-endian.
type largeFields struct {
	ID   [8]byte
	Key  [16]byte
	Size uint64
}

func readLarge(doc docid.ID, item *badger.Item) (*largeValue, error) {
	l := &largeValue{doc: doc}
	return l, item.Value(func(value []byte) error {
		if _, err := binary.Decode(value, binary.BigEndian, &l.largeFields); err != nil || l.Size > math.MaxInt32 {
			return store.ErrDamaged
		}
		return nil
	})
}

func (l *largeValue) key(kind byte) []byte { return append(named(kind, l.doc), l.ID[:]...) }

func (l *largeValue) pieceKey(offset int) []byte {
	return binary.BigEndian.AppendUint32(l.key(kindPiece), uint32(offset/pieceSize))
}

// stream may start its counter at zero, since each key is used once.
func (l *largeValue) stream() cipher.Stream {
	block, _ := aes.NewCipher(l.Key[:]) // fails only on the key's length
	return cipher.NewCTR(block, make([]byte, aes.BlockSize))
}

// stage stores l at key, which makes the value exist.
func (l *largeValue) stage(txn *badger.Txn, key []byte) error {
	value, err := binary.Append(nil, binary.BigEndian, l.largeFields)
	if err != nil {
		return err
	}
	return errors.Join(txn.Delete(l.key(kindUnfinished)), txn.SetEntry(badger.NewEntry(key, value).WithMeta(metaLarge)))
}

// writePieces encrypts value in place, and stores its pieces. The caller must be counted in s.writers.
func (s *Store) writePieces(doc docid.ID, value []byte) (*largeValue, error) {
	if err := s.disk.admit(len(value)); err != nil {
		return nil, err
	}
	l := &largeValue{doc: doc, largeFields: largeFields{Size: uint64(len(value))}}
	rand.Read(l.ID[:])
	rand.Read(l.Key[:])
	stream := l.stream()
	for offset := 0; offset < len(value); offset += pieceSize {
		piece := value[offset:min(len(value), offset+pieceSize)]
		stream.XORKeyStream(piece, piece)
		err := s.await(len(piece), task{stage: func(txn *badger.Txn, _ uint64) error {
			if err := checkNotErased(txn, doc); err != nil {
				return err
			}
			return errors.Join(txn.Set(l.key(kindUnfinished), nil), txn.Set(l.pieceKey(offset), piece))
		}})
		if err != nil {
			return nil, errors.Join(err, s.dropPieces(l.key(kindUnfinished)))
		}
	}
	return l, nil
}

// contents returns the value of a batch or snapshot. keep copies an inline one
// out of Badger's memory.
func contents(txn *badger.Txn, doc docid.ID, item *badger.Item, keep func([]byte) []byte) (value []byte, err error) {
	if item.UserMeta() != metaLarge {
		err = item.Value(func(inline []byte) error {
			value = keep(inline)
			return nil
		})
		return value, err
	}
	l, err := readLarge(doc, item)
	if err != nil {
		return nil, err
	}
	// The size is believed only if there is a last piece to match it.
	if _, err := txn.Get(l.pieceKey(int(l.Size) - 1)); err != nil {
		return nil, errors.Join(store.ErrDamaged, err)
	}
	value = make([]byte, 0, l.Size)
	for len(value) < int(l.Size) {
		piece, err := txn.Get(l.pieceKey(len(value)))
		if err != nil {
			return nil, errors.Join(store.ErrDamaged, err)
		}
		// Badger logs a failed read of the value log, and hands back no bytes.
		want := min(len(value)+pieceSize, int(l.Size))
		err = piece.Value(func(data []byte) error {
			value = append(value, data...)
			return nil
		})
		if err != nil || len(value) != want {
			return nil, errors.Join(store.ErrDamaged, err)
		}
	}
	l.stream().XORKeyStream(value, value)
	return value, nil
}

// dropPieces deletes the pieces of a value that was never finished.
func (s *Store) dropPieces(unfinished []byte) error {
	return s.await(maxInline, task{urgent: true, stage: func(txn *badger.Txn, _ uint64) error {
		return errors.Join(txn.Delete(unfinished), deleteUnder(txn, slices.Concat([]byte{kindPiece}, unfinished[1:])))
	}})
}

// dropUnfinished clears up after a crash in the middle of a large value.
func (s *Store) dropUnfinished(ctx context.Context) error {
	var unfinished [][]byte
	err := s.view(ctx, func(txn *badger.Txn) error {
		unfinished = keysUnder(txn, []byte{kindUnfinished})
		return nil
	})
	for _, key := range unfinished {
		err = errors.Join(err, s.dropPieces(key))
	}
	return err
}

func deleteUnder(txn *badger.Txn, prefix []byte) error {
	for _, key := range keysUnder(txn, prefix) {
		if err := txn.Delete(key); err != nil {
			return err
		}
	}
	return nil
}
