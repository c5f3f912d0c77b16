package graphcore

import (
	"cmp"
	"math"
	"strings"
)

// Entries are ordered by their clocks, and a writer goes one past the highest
// clock that it has seen. Any peer can write the highest number there is, so no
// number alone can always come later. From maxClock on, a writer therefore names
// the entry that it follows, and the view counts on from that one's clock.
const (
	// maxClock is the highest clock that a writer writes. JavaScript holds it exactly.
	maxClock = 1 << 52
	// maxStatedClock leaves room to count on: a higher clock in an entry counts as this one.
	maxStatedClock = math.MaxInt64 - 1<<32
)

// stamp is an entry's place in the order: by clock, then id.
type stamp struct {
	clock int64
	id    string
}

func (a stamp) compare(b stamp) int {
	if a.clock != b.clock {
		return cmp.Compare(a.clock, b.clock)
	}
	return strings.Compare(a.id, b.id)
}

// order is what a view needs in order to place entries, and to write the next one.
type order struct {
	last stamp
	// high has the clock of each entry at or above maxClock, by id.
	high map[string]int64
	// waiting has the entries that follow one that has not arrived, by its id.
	waiting map[string][]Entry
	// ready has the entries whose wait has just ended.
	ready []Entry
}

// place works out an entry's stamp. It reports false if the entry has to wait.
func (o *order) place(entry Entry, clock int64, after string) (stamp, bool) {
	at := stamp{min(clock, maxStatedClock), entry.ID()}
	if after != "" && clock >= maxClock {
		before, arrived := o.high[after]
		if !arrived {
			o.waiting[after] = append(o.waiting[after], entry)
			return at, false
		}
		at.clock = max(at.clock, before+1)
	}
	if at.clock >= maxClock {
		o.high[at.id] = at.clock
		o.ready = append(o.ready, o.waiting[at.id]...)
		delete(o.waiting, at.id)
	}
	if at.compare(o.last) > 0 {
		o.last = at
	}
	return at, true
}

// next returns the clock and the "after" of an entry written at now (Unix ms).
func (o *order) next(now int64) (clock int64, after string) {
	if o.last.clock >= maxClock {
		return maxClock, o.last.id
	}
	return min(max(now, o.last.clock+1), maxClock), ""
}

// NextClock is the clock for an entry written at now (Unix ms). Below 2^52 that
// is enough to sort it after all that the view has. NewMessage and its like go further.
func (v *View) NextClock(now int64) int64 {
	clock, _ := v.order.next(now)
	return clock
}

// Follow makes the next new entry sort after one that has been composed, but not yet added.
func (v *View) Follow(entry Entry, clock int64, after string) { v.order.place(entry, clock, after) }
