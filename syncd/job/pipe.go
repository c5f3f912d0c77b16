package job

import (
	"bufio"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"
)

// pieceSize is about how much of a document goes in one piece, so that the parent never
// holds it whole, and the child can begin on it. No chunk is cut between two pieces.
const pieceSize = 64 << 10

func writePiece(w io.Writer, piece []byte) error {
	if err := binary.Write(w, binary.BigEndian, int64(len(piece))); err != nil || len(piece) == 0 {
		return err
	}
	_, err := w.Write(piece)
	return err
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
	pipeErr := gob.NewEncoder(stdin).Encode(req)
	write := func(piece []byte) {
		if pipeErr == nil && len(piece) > 0 {
			pipeErr = writePiece(stdin, piece)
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
	_ = writePiece(stdin, nil)
	return nil
}

func answer(stdout io.Writer, res result) error {
	data := res.File.Data
	res.File.Data = nil
	if err := gob.NewEncoder(stdout).Encode(res); err != nil {
		return err
	}
	return writePiece(stdout, data)
}

// receive is the parent's side of answer.
func receive(stdout io.Reader, res *result, most int64) (err error) {
	// Given a buffered reader, gob reads no further than its own value.
	buffered := bufio.NewReader(stdout)
	if err = gob.NewDecoder(buffered).Decode(res); err == nil {
		res.File.Data, err = readPiece(buffered, nil, most)
	}
	return err
}
