package wire

import (
	"bytes"
	"unicode/utf8"
)

// These are the kinds of CBOR item that common frames hold: the top three bits of an item's first byte.
const (
	kindNumber = 0
	kindBytes  = 2
	kindText   = 3
	kindMap    = 5
)

// decodeCommon reads the sync and ephemeral frames that peers send all the time,
// several times faster than the CBOR library does. It reports false for any other
// frame, and the library then decides what that one means.
func decodeCommon(data []byte) (f Frame, ok bool) {
	r := itemReader{rest: data}
	for pairs := r.head(kindMap); pairs > 0 && !r.failed; pairs-- {
		switch string(r.content(kindText)) {
		case "type":
			r.text(&f.Type)
		case "senderId":
			r.text(&f.SenderID)
		case "targetId":
			r.text(&f.TargetID)
		case "documentId":
			r.text((*string)(&f.DocumentID))
		case "sessionId":
			r.text(&f.SessionID)
		case "history":
			r.text(&f.History)
		case "count":
			r.failIf(f.Count != nil)
			f.Count = new(r.head(kindNumber))
		case "data":
			r.failIf(f.Data != nil)
			f.Data = bytes.Clone(r.content(kindBytes))
		default:
			r.failIf(true)
		}
	}
	return f, !r.failed && len(r.rest) == 0
}

// itemReader takes CBOR items off a slice. After a failure it gives zeros.
type itemReader struct {
	rest   []byte
	failed bool
}

func (r *itemReader) failIf(wrong bool) {
	if wrong {
		r.rest, r.failed = nil, true
	}
}

func (r *itemReader) take(n uint32) []byte {
	if r.failIf(uint64(n) > uint64(len(r.rest))); r.failed {
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

// head reads the number that starts an item: its value or its length. The low five
// bits of the first byte are that number, or say that it follows in 1, 2 or 4 bytes.
func (r *itemReader) head(kind byte) (n uint32) {
	const inOneByte, inFourBytes = 24, 26
	first := r.take(1)
	if r.failIf(r.failed || first[0]>>5 != kind || first[0]&31 > inFourBytes); r.failed {
		return 0
	}
	if first[0]&31 < inOneByte {
		return uint32(first[0] & 31)
	}
	for _, b := range r.take(1 << (first[0]&31 - inOneByte)) {
		n = n<<8 | uint32(b)
	}
	return n
}

func (r *itemReader) content(kind byte) []byte { return r.take(r.head(kind)) }

// text sets a field that no earlier pair has set.
func (r *itemReader) text(field *string) {
	text := r.content(kindText)
	r.failIf(*field != "" || len(text) == 0 || !utf8.Valid(text))
	*field = string(text)
}
