package graphcore

import (
	"bytes"
	"encoding/json"
	"slices"
)

// indenter writes JSON as json.Indent does with two spaces, in a fraction of the time,
// since it trusts its input.
type indenter struct {
	text  []byte
	depth int
}

// addList encodes the next few items on another core while it indents the last few.
func addList[T any](w *indenter, items []T) {
	if len(items) == 0 {
		w.add([]byte("[]"))
		return
	}
	// The channel has no buffer, so once a piece is taken, the one before it is done with.
	pieces := make(chan []byte)
	go func() {
		defer close(pieces)
		const itemsAtOnce = 500
		compact, spare, before := new(bytes.Buffer), new(bytes.Buffer), byte('[')
		for some := range slices.Chunk(items, itemsAtOnce) {
			compact.Reset()
			encoder := json.NewEncoder(compact)
			encoder.SetEscapeHTML(false)
			_ = encoder.Encode(some) // An export's types always encode.
			piece := bytes.TrimSuffix(compact.Bytes(), []byte("]\n"))
			piece[0] = before
			pieces <- piece
			compact, spare, before = spare, compact, ','
		}
	}()
	for piece := range pieces {
		w.add(piece)
	}
	w.add([]byte("]"))
}

// add takes the next piece of JSON that has no spaces between its tokens. A piece
// must not end inside a string, or on an opening bracket.
func (w *indenter) add(compact []byte) {
	text, written := w.text, 0
	breakLineAt := func(at int) {
		text = append(append(text, compact[written:at]...), '\n')
		for range w.depth {
			text = append(text, "  "...)
		}
		written = at
	}
	for at := 0; at < len(compact); at++ {
		switch compact[at] {
		case '"':
			at = endOfString(compact, at)
		case ':':
			text, written = append(append(text, compact[written:at]...), ": "...), at+1
		case ',':
			breakLineAt(at + 1)
		case '{', '[':
			if next := compact[at+1]; next == '}' || next == ']' {
				at++
			} else {
				w.depth++
				breakLineAt(at + 1)
			}
		case '}', ']':
			w.depth--
			breakLineAt(at)
		}
	}
	w.text = append(text, compact[written:]...)
}

// endOfString finds the quote that closes the one at start.
func endOfString(compact []byte, start int) int {
	for at := start; ; {
		at += 1 + bytes.IndexByte(compact[at+1:], '"')
		slashes := 0
		for compact[at-1-slashes] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return at
		}
	}
}
