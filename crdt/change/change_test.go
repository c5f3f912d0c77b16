package change

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func sample() Draft {
	list := ID{Counter: 1, Actor: 1}
	return Draft{
		Actor: []byte("me"), Seq: 2, StartOp: 9, Time: -3, Message: "hi", Deps: []Hash{{1}, {2}}, Others: [][]byte{[]byte("you")},
		Ops: []Op{
			{Key: []byte("k"), Action: Set, Value: IntValue(-70), Preds: []ID{{2, 0}, {2, 1}}},
			{Object: list, Insert: true, Action: Set, Value: StringValue("é")},
			{Object: list, Element: ID{Counter: 10}, Insert: true, Action: Mark, Mark: []byte{}, Expand: true},
		},
	}
}

func read(raw []byte) (Draft, error) {
	c, err := Parse(raw)
	if err != nil {
		return Draft{}, err
	}
	return c.Draft()
}

func compress(raw []byte) []byte {
	body, _, _ := cutChunk(raw)
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, _ = w.Write(body)
	w.Close()
	return appendPrefixed(append(slices.Clone(raw[:typeAt]), typeCompressed), packed.Bytes())
}

func TestSignedNumbersRoundTripInTheirShortestFormOnly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.OneOf(rapid.Int64(), rapid.SampledFrom([]int64{63, 64, -64, -65, math.MinInt64, math.MaxInt64})).Draw(t, "n")
		encoded := appendInt(nil, n)
		if r := (reader{rest: encoded}); r.int() != n || r.problem != "" {
			t.Fatalf("%x does not read as %d", encoded, n)
		}
		encoded[len(encoded)-1] |= 0x80
		r := reader{rest: append(encoded, byte(n>>63)&0x7f)}
		if r.int(); r.problem == "" {
			t.Fatalf("%d was read though padded", n)
		}
	})
}

func TestOpsReadBackAsWritten(t *testing.T) {
	id := rapid.Custom(func(t *rapid.T) ID {
		return ID{rapid.SampledFrom([]uint32{1, 2, 3, 300, MaxCounter}).Draw(t, "counter"), rapid.Uint32Range(0, 1).Draw(t, "actor")}
	})
	maybeID := rapid.OneOf(rapid.Just(ID{}), id)
	name := rapid.SampledFrom([][]byte{nil, nil, {}, []byte("a"), []byte("ñ")})
	op := rapid.Custom(func(t *rapid.T) Op {
		op := Op{
			Object: maybeID.Draw(t, "object"), Key: name.Draw(t, "key"), Mark: name.Draw(t, "mark"),
			Insert: rapid.Bool().Draw(t, "insert"), Expand: rapid.Bool().Draw(t, "expand"),
			Action: Action(rapid.IntRange(0, 7).Draw(t, "action")), Value: IntValue(rapid.Int64().Draw(t, "value")),
			Preds: rapid.SliceOfN(id, 0, 1).Draw(t, "preds"),
		}
		if op.Key == nil {
			op.Element = maybeID.Draw(t, "element")
		}
		return op
	})
	rapid.Check(t, func(t *rapid.T) {
		d := sample()
		d.Ops = rapid.SliceOf(op).Draw(t, "ops")
		got, err := read(d.Bytes())
		if err != nil || len(got.Ops) != len(d.Ops) {
			t.Fatalf("read %d of %d ops: %v", len(got.Ops), len(d.Ops), err)
		}
		for i, op := range got.Ops {
			samePreds := slices.Equal(op.Preds, d.Ops[i].Preds)
			op.Preds = d.Ops[i].Preds
			if !samePreds || !reflect.DeepEqual(op, d.Ops[i]) {
				t.Fatalf("op %d is %+v, want %+v", i, got.Ops[i], d.Ops[i])
			}
		}
	})
}

func TestEncodeSortsAndPrunesActors(t *testing.T) {
	d := sample()
	d.Others = [][]byte{[]byte("unused"), []byte("you"), []byte("me"), []byte("you")}
	d.Ops[0].Preds = []ID{{2, 2}, {2, 3}}
	d.Ops[1].Object.Actor, d.Ops[2].Object.Actor = 2, 4
	slices.Reverse(d.Deps)
	if Encode(d).Hash != Encode(sample()).Hash {
		t.Error("the same change was encoded in two ways")
	}
}

func TestCompressedChangeParsesAsItsPlainChunk(t *testing.T) {
	plain := Encode(sample())
	c, err := Parse(compress(plain.Raw))
	if err != nil || !bytes.Equal(c.Raw, plain.Raw) || c.Hash != plain.Hash {
		t.Fatalf("got %+v, %v", c, err)
	}
}

func TestSplitCutsChunksAndRefusesTheRest(t *testing.T) {
	raw := Encode(sample()).Raw
	want := [][]byte{raw, compress(raw), raw}
	joined := slices.Concat(want...)
	if got, err := Split(joined); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %d chunks, %v", len(got), err)
	}
	if _, err := Parse(joined); !errors.Is(err, ErrInvalid) {
		t.Errorf("Parse took several chunks: %v", err)
	}
	for end := 1; end < len(raw); end++ {
		if _, err := Split(raw[:end]); !errors.Is(err, ErrInvalid) {
			t.Errorf("a chunk cut at %d: %v", end, err)
		}
	}
}

func TestHashRoundTripsThroughHex(t *testing.T) {
	hash := Encode(sample()).Hash
	if got, err := ParseHash(hash.String()); got != hash || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
	if _, err := ParseHash("abcd"); err == nil {
		t.Error("a short hash was read")
	}
}

// withColumn is a change of three like ops, with one column replaced.
func withColumn(column int, data string) []byte {
	op := Op{Key: []byte("k"), Action: Set}
	c := Encode(Draft{Actor: []byte("a"), Seq: 1, StartOp: 1, Ops: []Op{op, op, op}})
	header, rows := []byte{0, 1, 'a', 1, 1, 0, 0, 0, 0}, []byte{}
	for i := range numColumns {
		content := c.column(i).rest
		if i == column {
			content = []byte(data)
		}
		if len(content) > 0 {
			header[8]++
			header = binary.AppendUvarint(header, columns[i].spec)
			header, rows = append(header, byte(len(content))), append(rows, content...)
		}
	}
	raw, _ := seal(append(header, rows...))
	return raw
}

func TestOnlyAutomergesOwnEncodingIsRead(t *testing.T) {
	if _, err := read(withColumn(colAction, "\x03\x01")); err != nil {
		t.Fatal(err)
	}
	for name, bad := range map[string]struct {
		column      int
		data, cause string
	}{
		"equal rows spelt out":   {colAction, "\x7d\x01\x01\x01", "differently"},
		"a run of one":           {colAction, "\x01\x00\x02\x01", "differently"},
		"a run cut in two":       {colAction, "\x02\x01\x7f\x01", "differently"},
		"two literal runs":       {colAction, "\x7f\x00\x7e\x01\x02", "differently"},
		"a column of only nulls": {colMark, "\x00\x03", "differently"},
		"two runs of nulls":      {colMark, "\x00\x01\x00\x01\x7f\x00", "differently"},
		"an empty boolean run":   {colInsert, "\x01\x00\x02", "differently"},
		"expand all false":       {colExpand, "\x03", "differently"},
		"a padded number":        {colAction, "\x03\x81\x00", "padded"},
		"too few rows":           {colAction, "\x02\x01", "too few rows"},
		"too many rows":          {colAction, "\x04\x01", "too many rows"},
		"no action column":       {colAction, "", "missing row"},
		"an unknown action":      {colAction, "\x03\x08", "unknown action"},
		"spare value bytes":      {colValue, "x", "too many rows"},
		"a key that is no text":  {colKey, "\x03\x01\xff", "UTF-8"},
		"half an object id":      {colObjectCounter, "\x03\x01", "malformed id"},
		"a key and an element":   {colElementCounter, "\x03\x00", "both"},
		"endless predecessors":   {colPredCount, "\x03\xff\xff\xff\x7f", "the most is"},
	} {
		if _, err := read(withColumn(bad.column, bad.data)); err == nil || !strings.Contains(err.Error(), bad.cause) {
			t.Errorf("%s: got %v, want %q", name, err, bad.cause)
		}
	}
}

// Whatever is read must encode to the same bytes, or it would not survive a save.
func FuzzParse(f *testing.F) {
	for _, raw := range [][]byte{Encode(sample()).Raw, withColumn(colAction, "\x7d\x00\x01\x02")} {
		body, _, _ := cutChunk(raw)
		f.Add(body)
		f.Add(compress(raw))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = Split(data)
		_, _ = Parse(data)
		raw, _ := seal(data)
		c, err := Parse(raw)
		if err != nil || c.NumOps > 1000 || !slices.IsSortedFunc(c.Deps, Hash.Compare) {
			return
		}
		if d, err := c.Draft(); err == nil && !bytes.Equal(d.Bytes(), raw) {
			t.Fatalf("read %x, wrote %x", raw, d.Bytes())
		}
	})
}
