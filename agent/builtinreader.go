package agent

import (
	"github.com/synapse-rooms/synapse/agent/builtin"
	"github.com/synapse-rooms/synapse/graphcore"
)

// crossed is how far back a message may land and still be read as the next one.
// Messages that cross on the way do that all the time.
const crossed = 8

// builtinReader reads messages in whatever order they arrive with extractors
// that want them in the room's order.
type builtinReader struct {
	// late reads what was written offline, in its own context, so that current
	// keeps what it knows of the room.
	current, late cursor
}

// cursor is an extractor, and the furthest message that it has been fed.
type cursor struct {
	reader *builtin.Reader
	last   string
}

func (b *builtinReader) read(view *graphcore.View, turn graphcore.Turn) graphcore.Proposal {
	at, _ := view.Position(turn.ID)
	c := &b.current
	if next := c.next(view); at < next-crossed {
		c = &b.late
	} else if at < next {
		return c.read(view, turn)
	}
	c.moveTo(view, at)
	c.last = turn.ID
	return c.read(view, turn)
}

// read hands the extractor the message that a turn replies to, which it may have forgotten.
func (c *cursor) read(view *graphcore.View, turn graphcore.Turn) graphcore.Proposal {
	if at, ok := view.Position(turn.ReplyTo); ok {
		return c.reader.ReadReply(turn, view.Turns(at, at+1)[0])
	}
	return c.reader.Read(turn)
}

// warm gets ready for a message at the end of the room.
func (b *builtinReader) warm(view *graphcore.View) { b.current.moveTo(view, view.Len()) }

// next is the position that the cursor expects.
func (c *cursor) next(view *graphcore.View) int {
	if at, ok := view.Position(c.last); ok {
		return at + 1
	}
	return 0
}

// moveTo feeds the extractor the messages before a position, as many as it remembers.
func (c *cursor) moveTo(view *graphcore.View, at int) {
	from := c.next(view)
	if c.reader == nil || from > at || from < at-builtin.Memory {
		*c = cursor{reader: builtin.NewReader(view.Room().Language)}
		from = at - builtin.Memory
	}
	for _, turn := range view.Turns(from, at) {
		c.read(view, turn)
		c.last = turn.ID
	}
}
