package graphcore

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/mailru/easyjson/jlexer"
)

// The functions that read each struct's fields are in fields.gen.go, which `task generate` writes.

// Entries are read with a lexer because opening a long room in the browser is
// mostly parsing, and encoding/json takes several times as long there. The
// lexer does not recurse, so deep nesting cannot overflow WebAssembly's stack.
type parser struct{ jlexer.Lexer }

// parse reads one JSON object. It reports false for bad JSON, and for a known
// field of the wrong type.
func parse[T any](text string, field func(*parser, *T, string)) (T, bool) {
	p := parser{jlexer.Lexer{Data: []byte(text)}}
	var value T
	object(&p, &value, field)
	p.Consumed()
	// The lexer lets a raw line break or tab into a string, which other readers refuse.
	return value, p.Ok() && (strings.IndexByte(text, '\n') < 0 && strings.IndexByte(text, '\t') < 0 || json.Valid([]byte(text)))
}

// object calls field for each key whose value is not null. field must consume the value.
func object[T any](p *parser, value *T, field func(*parser, *T, string)) {
	p.Delim('{')
	for !p.IsDelim('}') {
		key := p.UnsafeFieldName(false)
		p.WantColon()
		if p.IsNull() {
			p.Skip()
		} else {
			field(p, value, key)
		}
		p.WantComma()
	}
	p.Delim('}')
}

func list[T any](p *parser, element func(*T)) []T {
	var values []T
	p.Delim('[')
	for !p.IsDelim(']') {
		var zero T
		values = append(values, zero)
		element(&values[len(values)-1])
		p.WantComma()
	}
	p.Delim(']')
	return values
}

// leniently reads a value whose faults do not spoil its entry. A field that was
// added after the first release needs that: scripts could use its name for anything.
func (p *parser) leniently(read func(*parser)) { read(&parser{jlexer.Lexer{Data: p.Raw()}}) }

// text shares the memory of the parser's own copy of the entry, which nothing writes to.
func (p *parser) text() string { return p.UnsafeString() }

// number also takes fractions and exponents, which scripts write, and clamps
// to where every platform converts alike.
func (p *parser) number() int64 {
	const limit = 1 << 62
	digits := p.Raw()
	if n, err := strconv.ParseInt(string(digits), 10, 64); err == nil {
		return n
	}
	n, err := strconv.ParseFloat(string(digits), 64)
	if err != nil {
		p.AddError(err)
	}
	return int64(max(-limit, min(limit, n)))
}

func (p *parser) numbers() map[string]int64 {
	numbers := map[string]int64{}
	object(p, &numbers, func(p *parser, _ *map[string]int64, key string) { numbers[key] = p.number() })
	return numbers
}
