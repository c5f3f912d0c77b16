package graphcore

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/mailru/easyjson/jlexer"
)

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

func roomField(p *parser, r *Room, key string) {
	switch key {
	case "title":
		r.Title = p.text()
	case "language":
		r.Language = p.text()
	case "createdAt":
		r.CreatedAt = p.number()
	default:
		p.SkipRecursive()
	}
}

func memberField(p *parser, m *Member, key string) {
	if key == "name" {
		m.Name = p.text()
	} else {
		p.SkipRecursive()
	}
}

func messageField(p *parser, m *Message, key string) {
	switch key {
	case "author":
		m.Author = p.text()
	case "clock":
		m.Clock = p.number()
	case "sentAt":
		m.SentAt = p.number()
	case "text":
		m.Text = p.text()
	case "replyTo":
		m.ReplyTo = p.text()
	default:
		p.SkipRecursive()
	}
}

func readingField(p *parser, r *Reading, key string) {
	switch key {
	case "extractor":
		r.Extractor = p.text()
	case "kind":
		r.Kind = ReadingKind(p.text())
	case "clock":
		r.Clock = p.number()
	case "messages":
		r.Messages = list(p, func(id *string) { *id = p.text() })
	case "nodes":
		r.Nodes = list(p, func(n *Node) { object(p, n, nodeField) })
	case "edges":
		r.Edges = list(p, func(e *Edge) { object(p, e, edgeField) })
	case "summary":
		r.Summary = strings.TrimSpace(p.text())
	default:
		p.SkipRecursive()
	}
}

func nodeField(p *parser, n *Node, key string) {
	switch key {
	case "id":
		n.ID = p.text()
	case "type":
		n.Type = NodeType(p.text())
	case "name":
		n.Name = p.text()
	case "message":
		n.Message = p.text()
	case "quote":
		n.Quote = p.text()
	default:
		p.SkipRecursive()
	}
}

func edgeField(p *parser, e *Edge, key string) {
	switch key {
	case "id":
		e.ID = p.text()
	case "type":
		e.Type = EdgeType(p.text())
	case "from":
		e.From = p.text()
	case "to":
		e.To = p.text()
	case "message":
		e.Message = p.text()
	case "quote":
		e.Quote = p.text()
	default:
		p.SkipRecursive()
	}
}

func reviewField(p *parser, r *Review, key string) {
	switch key {
	case "author":
		r.Author = p.text()
	case "clock":
		r.Clock = p.number()
	case "sentAt":
		r.SentAt = p.number()
	case "action":
		r.Action = Action(p.text())
	case "item":
		r.Item = p.text()
	case "name":
		r.Name = p.text()
	case "type":
		r.Type = p.text()
	case "into":
		r.Into = p.text()
	case "reason":
		r.Reason = p.text()
	case "by":
		r.By = p.text()
	case "notice":
		r.Notice = p.text()
	case "review":
		r.Review = p.text()
	case "node":
		r.Node = &Node{}
		object(p, r.Node, nodeField)
	case "edge":
		r.Edge = &Edge{}
		object(p, r.Edge, edgeField)
	case "seen":
		r.Seen = map[string]int64{}
		object(p, r, func(p *parser, r *Review, author string) { r.Seen[author] = p.number() })
	default:
		p.SkipRecursive()
	}
}
