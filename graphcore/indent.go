package graphcore

import (
	"bytes"
	"encoding/json"
)

// indenter writes JSON as json.Indent does with two spaces, in a fraction of the time,
// since it trusts its input.
type indenter struct {
	text  []byte
	depth int
}

func addList[T any](w *indenter, items []T) {
	if len(items) == 0 {
		w.add([]byte("[]"))
		return
	}
	var compact bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	compact.WriteByte('[')
	for i := range items {
		_ = encoder.Encode(&items[i]) // An export's types always encode.
		w.add(bytes.TrimSuffix(compact.Bytes(), []byte("\n")))
		compact.Reset()
		compact.WriteByte(',')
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
