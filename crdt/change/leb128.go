package change

import "encoding/binary"

// reader takes LEB128 numbers, in their shortest form only, and byte strings off
// a slice. After its first problem it gives zeros, so callers look once, at the end.
type reader struct {
	rest    []byte
	problem string
}

const (
	tooFewBytes = "too few bytes"
	badNumber   = "a number that is cut short, too large or padded"
)

func (r *reader) fail(problem string) {
	if r.problem == "" {
		r.problem = problem
	}
	r.rest = nil
}

func (r *reader) take(n uint64) []byte {
	if n > uint64(len(r.rest)) {
		r.fail(tooFewBytes)
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) prefixed() []byte { return r.take(r.uint()) }

func (r *reader) uint() uint64 {
	value, n := binary.Uvarint(r.rest)
	if n <= 0 || n > 1 && r.rest[n-1] == 0 {
		r.fail(badNumber)
		return 0
	}
	r.rest = r.rest[n:]
	return value
}

// int reads two's complement, where encoding/binary's Varint reads zigzag.
func (r *reader) int() int64 {
	var value int64
	for i, b := range r.rest {
		last := i == binary.MaxVarintLen64-1
		if last && b != 0 && b != 0x7f {
			break
		}
		value |= int64(b&0x7f) << (7 * i)
		if b >= 0x80 {
			continue
		}
		if i > 0 && onlySign(int64(int8(b<<1)>>1), r.rest[i-1]) {
			break
		}
		if b&0x40 != 0 {
			value |= -1 << (7 * (i + 1))
		}
		r.rest = r.rest[i+1:]
		return value
	}
	r.fail(badNumber)
	return 0
}

// onlySign reports whether the high part of a number just repeats the sign bit
// of the byte below it.
func onlySign(high int64, below byte) bool {
	return high == 0 && below&0x40 == 0 || high == -1 && below&0x40 != 0
}

func appendInt(out []byte, value int64) []byte {
	for {
		b := byte(value & 0x7f)
		value >>= 7
		if onlySign(value, b) {
			return append(out, b)
		}
		out = append(out, b|0x80)
	}
}

func appendPrefixed(out, data []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(data))), data...)
}
