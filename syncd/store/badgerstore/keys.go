package badgerstore

import (
	"encoding/binary"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

// format is the version of the layout below. Names end in a zero byte, so that
// none is a prefix of another; numbers are big-endian, so that they sort.
//
//	r DOC 0 POSITION     a batch, packed: inline, or a largeValue
//	s DOC 0              the snapshot: inline, or a largeValue
//	p DOC 0 ID INDEX     a piece of a large value
//	u DOC 0 ID           a large value whose pieces are still being written
//	x DOC 0              the document was erased
//	v KEY 0              a revision, then a value's data
//	c                    nothing: its version is that of the last task
//
// The files ACCESS and ACKNOWLEDGED are described where they are written. They and
// the key c are made at the first start of a release that knows them.
const format = 1

const (
	kindBatch      = 'r'
	kindSnapshot   = 's'
	kindPiece      = 'p'
	kindUnfinished = 'u'
	kindErased     = 'x'
	kindValue      = 'v'
	kindClock      = 'c'
)

const positionSize = 8

// named starts a key, with room for a position.
func named[Name ~string](kind byte, name Name) []byte {
	key := make([]byte, 0, len(name)+2+positionSize)
	return append(append(append(key, kind), name...), 0)
}

func batchKey(doc docid.ID, at store.Position) []byte {
	return binary.BigEndian.AppendUint64(named(kindBatch, doc), uint64(at))
}

func positionOf(batchKey []byte) store.Position {
	return store.Position(binary.BigEndian.Uint64(batchKey[len(batchKey)-positionSize:]))
}

func docOf(batchKey []byte) docid.ID {
	return docid.ID(batchKey[1 : len(batchKey)-1-positionSize])
}
