package store

import (
	"encoding/binary"
	"errors"
)

// ErrDamaged says that stored bytes are not what was written.
var ErrDamaged = errors.New("stored data is damaged")

// PackedSize is at least the length that Pack adds to its buffer.
func PackedSize(changes [][]byte) int {
	size := 0
	for _, change := range changes {
		size += binary.MaxVarintLen32 + len(change)
	}
	return size
}

// Pack appends a batch's changes to buffer, each after its length as a uvarint.
// Both engines and backups hold batches in this form, so it can never change.
func Pack(buffer []byte, changes [][]byte) []byte {
	for _, change := range changes {
		buffer = binary.AppendUvarint(buffer, uint64(len(change)))
		buffer = append(buffer, change...)
	}
	return buffer
}

// UnpackBatch unpacks the batch at a position, and marks it if it is damaged.
func UnpackBatch(at Position, packed []byte) Batch {
	changes, err := Unpack(nil, packed)
	if err != nil {
		return Batch{Position: at, Changes: [][]byte{packed}, Damaged: true}
	}
	return Batch{Position: at, Changes: changes}
}

// Unpack appends the changes in packed to changes. They share packed's memory.
func Unpack(changes [][]byte, packed []byte) ([][]byte, error) {
	for len(packed) > 0 {
		size, n := binary.Uvarint(packed)
		if n <= 0 || size > uint64(len(packed)-n) {
			return nil, ErrDamaged
		}
		end := n + int(size)
		changes = append(changes, packed[n:end:end])
		packed = packed[end:]
	}
	return changes, nil
}
