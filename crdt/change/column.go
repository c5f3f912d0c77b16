package change

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

// The columns of a change, in the order stored.
const (
	colObjectActor = iota
	colObjectCounter
	colElementActor
	colElementCounter
	colKey
	colInsert
	colAction
	colValueMeta
	colValue
	colPredCount
	colPredActor
	colPredCounter
	colExpand
	colMark
	numColumns
)

type encoding uint8

const (
	unsigned encoding = iota // runs of numbers
	delta                    // runs of differences between numbers
	text                     // runs of strings
	boolean                  // lengths of alternate runs, false first
	verbatim
)

var columns = [numColumns]struct {
	spec     uint64
	encoding encoding
	name     string
}{
	{0x01, unsigned, "object actor"},
	{0x02, unsigned, "object counter"},
	{0x11, unsigned, "element actor"},
	{0x13, delta, "element counter"},
	{0x15, text, "key"},
	{0x34, boolean, "insert"},
	{0x42, unsigned, "action"},
	{0x56, unsigned, "value type"},
	{0x57, verbatim, "value"},
	{0x70, unsigned, "predecessor count"},
	{0x71, unsigned, "predecessor actor"},
	{0x73, delta, "predecessor counter"},
	{0x94, boolean, "expand"},
	{0xa5, text, "mark name"},
}

// cell is one row of a column. The zero cell is null, or false.
type cell struct {
	set    bool
	number uint64
	text   []byte
}

func (c *cell) equal(other *cell) bool {
	return c.set == other.set && c.number == other.number && bytes.Equal(c.text, other.text)
}

const notCanonical = "runs that Automerge would write differently"

// decoder reads a column row by row. A column that is absent is null throughout.
type decoder struct {
	reader
	cell
	encoding encoding
	started  bool
	literal  bool   // the current run spells out each of its rows
	left     uint64 // rows left in the current run
	sum      uint64 // of a delta column's rows so far
}

// next moves to the next row, leaving it in cell.
func (d *decoder) next() {
	if d.left == 0 || d.literal {
		d.advance()
	}
	d.left--
	d.sum += d.number
}

func (d *decoder) advance() {
	switch {
	case d.left > 0:
		d.readCell()
	case len(d.rest) == 0:
		if d.started {
			d.fail("too few rows")
		}
		d.cell, d.literal, d.left = cell{}, false, 1<<63
	case d.encoding == boolean:
		d.startBooleanRun()
	default:
		d.startRun()
	}
}

func (d *decoder) startBooleanRun() {
	d.set, d.left = d.started && !d.set, d.uint()
	if !d.started && d.left == 0 {
		d.set, d.left = true, d.uint()
	}
	if d.left == 0 {
		d.fail(notCanonical)
	}
	d.started = true
}

func (d *decoder) startRun() {
	count := d.int()
	if count == 1 || count < 0 && d.literal {
		d.fail(notCanonical)
	}
	d.literal = count < 0
	if count != 0 {
		d.left = uint64(max(count, -count))
		d.readCell()
	} else {
		d.left = d.uint()
		afterNulls, onlyNulls := d.started && !d.set, !d.started && len(d.rest) == 0
		if d.left == 0 || afterNulls || onlyNulls {
			d.fail(notCanonical)
		}
		d.cell = cell{}
	}
	d.started = true
}

// readCell reads a value, which must differ from the row before: equal
// neighbours belong in one run.
func (d *decoder) readCell() {
	next := cell{set: true}
	switch d.encoding {
	case text:
		if next.text = d.prefixed(); !utf8.Valid(next.text) {
			d.fail("text that is not UTF-8")
		}
	case delta:
		next.number = uint64(d.int())
	default:
		next.number = d.uint()
	}
	if next.equal(&d.cell) {
		d.fail(notCanonical)
	}
	d.cell = next
}

// finish fails if rows are left over.
func (d *decoder) finish() {
	if len(d.rest) > 0 || d.started && d.left > 0 {
		d.fail("too many rows")
	}
}

// appendColumn encodes a column, which is empty if all of its rows are null.
// Only the insert column is written even then.
func appendColumn(out []byte, column int, rows []cell) []byte {
	if column != colInsert && !slices.ContainsFunc(rows, func(c cell) bool { return c.set }) {
		return out
	}
	switch encoding := columns[column].encoding; encoding {
	case verbatim:
		for _, row := range rows {
			out = append(out, row.text...)
		}
		return out
	case boolean:
		if len(rows) > 0 && rows[0].set {
			out = append(out, 0)
		}
		for len(rows) > 0 {
			n := runLength(rows)
			out, rows = binary.AppendUvarint(out, uint64(n)), rows[n:]
		}
		return out
	case delta:
		var last uint64
		for i := range rows {
			if rows[i].set {
				rows[i].number, last = rows[i].number-last, rows[i].number
			}
		}
		fallthrough
	default:
		return appendRuns(out, encoding, rows)
	}
}

func appendRuns(out []byte, encoding encoding, rows []cell) []byte {
	for len(rows) > 0 {
		n := runLength(rows)
		switch {
		case !rows[0].set:
			out = binary.AppendUvarint(append(out, 0), uint64(n))
		case n > 1:
			out = appendCell(appendInt(out, int64(n)), encoding, rows[0])
		default:
			for n < len(rows) && rows[n].set && runLength(rows[n:]) == 1 {
				n++
			}
			out = appendInt(out, -int64(n))
			for _, row := range rows[:n] {
				out = appendCell(out, encoding, row)
			}
		}
		rows = rows[n:]
	}
	return out
}

func runLength(rows []cell) int {
	n := 1
	for n < len(rows) && rows[n].equal(&rows[0]) {
		n++
	}
	return n
}

func appendCell(out []byte, encoding encoding, row cell) []byte {
	switch encoding {
	case text:
		return appendPrefixed(out, row.text)
	case delta:
		return appendInt(out, int64(row.number))
	default:
		return binary.AppendUvarint(out, row.number)
	}
}
