package change

import (
	"bytes"
	"cmp"
	"unicode/utf8"
)

// ID names an op. Actor is 0 for the change's own actor, and otherwise counts
// its Others from 1. The zero ID is the root as an object, and a list's start as
// an element.
type ID struct {
	Counter uint32
	Actor   uint32
}

// compareIDs is Automerge's order of ops: by counter, then by the actor's bytes.
func compareIDs(a, b ID, actorAt func(uint32) []byte) int {
	if a.Counter != b.Counter {
		return cmp.Compare(a.Counter, b.Counter)
	}
	return bytes.Compare(actorAt(a.Actor), actorAt(b.Actor))
}

// Action is what an op does.
type Action uint8

// The actions, numbered as the format numbers them.
const (
	MakeMap Action = iota
	Set
	MakeList
	Delete
	MakeText
	Increment
	MakeTable
	Mark
)

// Op is one operation. Its own ID follows from its place in the change.
type Op struct {
	Object  ID
	Key     []byte // in a map; nil in a list or text, which use Element
	Element ID     // the element that it updates, or that it inserts after
	Insert  bool
	Action  Action
	Value   Value
	Preds   []ID   // the ops that it overwrites, deletes or increments
	Expand  bool   // whether a mark grows at this end
	Mark    []byte // the name of the mark that it begins; nil if it ends one
}

// ValueType is the type of a scalar.
type ValueType uint8

// The types, numbered as the format numbers them.
const (
	Null ValueType = iota
	False
	True
	Uint
	Int
	Float
	String
	Bytes
	Counter
	Timestamp
)

// Value is a scalar, as it is stored.
type Value struct {
	Type ValueType
	Data []byte
}

// StringValue is a scalar string: an ImmutableString in JavaScript.
func StringValue(s string) Value { return Value{String, []byte(s)} }

// IntValue is a signed integer: a plain number in JavaScript.
func IntValue(n int64) Value { return Value{Int, appendInt(nil, n)} }

// Int reads an Int, a Counter or a Timestamp.
func (v Value) Int() int64 {
	r := reader{rest: v.Data}
	return r.int()
}

func (v Value) wellFormed() bool {
	r := reader{rest: v.Data}
	switch v.Type {
	case Null, False, True:
	case Uint:
		r.uint()
	case Int, Counter, Timestamp:
		r.int()
	case Float:
		r.take(8)
	case String:
		return utf8.Valid(v.Data)
	default:
		return true
	}
	return r.problem == "" && len(r.rest) == 0
}
