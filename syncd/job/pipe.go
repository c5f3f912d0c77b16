package job

import (
	"bufio"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"

	"github.com/synapse-rooms/synapse/crdt/change"
)

// pieceSize is about how much of a document goes in one piece, so that the parent never
// holds it whole, and the child can begin on it. No chunk is cut between two pieces.
const pieceSize = 64 << 10

// writePiece writes the parts as one piece.
func writePiece(buffered *bufio.Writer, parts ...[]byte) error {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	// A buffered writer keeps its first error.
	_ = binary.Write(buffered, binary.BigEndian, int64(size))
	for _, part := range parts {
		_, _ = buffered.Write(part)
	}
	return buffered.Flush()
}

// readPiece reads into buffer, if that is large enough.
func readPiece(r io.Reader, buffer []byte, most int64) ([]byte, error) {
	var size int64
	if err := binary.Read(r, binary.BigEndian, &size); err != nil {
		return nil, err
	} else if size < 0 || size > most {
		return nil, errors.New("a piece has a length that cannot be right")
	}
	if int(size) > cap(buffer) {
		buffer = make([]byte, size)
	}
	_, err := io.ReadFull(r, buffer[:size])
	return buffer[:size], err
}

// send returns only the input's own error. If the child stops reading, how it
// ended says why.
func send(stdin io.Writer, req request, input Changes) error {
	buffered := bufio.NewWriter(stdin)
	pipeErr := gob.NewEncoder(buffered).Encode(req)
	write := func(piece []byte) {
		if pipeErr == nil && len(piece) > 0 {
			pipeErr = writePiece(buffered, piece)
		}
	}
	var gathered []byte
	err := input(func(chunks []byte) error {
		if len(gathered)+len(chunks) > pieceSize {
			write(gathered)
			gathered = gathered[:0]
		}
		if len(chunks) > pieceSize {
			write(chunks)
		} else {
			gathered = append(gathered, chunks...)
		}
		return pipeErr
	})
	if err != nil && pipeErr == nil {
		return err
	}
	write(gathered)
	_ = writePiece(buffered)
	return nil
}

func answer(stdout io.Writer, res result) error {
	buffered, data, changes := bufio.NewWriterSize(stdout, pieceSize), res.File.Data, res.Room.Changes
	res.File.Data, res.Room.Changes = nil, nil
	return errors.Join(gob.NewEncoder(buffered).Encode(res), writePiece(buffered, data), writePiece(buffered, changes...))
}

// receive is the parent's side of answer.
func receive(stdout io.Reader, res *result, most int64) (err error) {
	// Given a buffered reader, gob reads no further than its own value.
	buffered := bufio.NewReader(stdout)
	if err := gob.NewDecoder(buffered).Decode(res); err != nil {
		return err
	}
	if res.File.Data, err = readPiece(buffered, nil, most); err != nil {
		return err
	}
	changes, err := readPiece(buffered, nil, most)
	if err == nil {
		res.Room.Changes, err = change.Split(changes)
	}
	return err
}
