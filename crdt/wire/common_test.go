package wire

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/fxamacker/cbor/v2"
)

func FuzzCommonFramesAreReadAsTheLibraryReadsThem(f *testing.F) {
	for _, frame := range []Frame{
		{Type: TypeSync, SenderID: "a", TargetID: "b", DocumentID: "d", History: "h", Data: bytes.Repeat([]byte{7}, 300)},
		{Type: TypeEphemeral, SenderID: "é", SessionID: "s", Count: new(uint32(70_000)), Data: []byte{1}},
	} {
		encoded := frame.Encode()
		// The stock client's encoder counts a map's pairs in two bytes.
		for _, data := range [][]byte{encoded, append([]byte{0xb9, 0, encoded[0] & 31}, encoded[1:]...)} {
			if _, ok := decodeCommon(data); !ok {
				f.Errorf("%x is not taken for a common frame", data)
			}
			f.Add(data)
		}
	}
	f.Add([]byte("\xa2\x64type\x64sync\x64type\x64ping"))
	f.Add([]byte("\xa2\x64data\x40\x64data\x41a"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var want Frame
		if got, ok := decodeCommon(data); ok && (cbor.Unmarshal(data, &want) != nil || !reflect.DeepEqual(got, want)) {
			t.Errorf("got %+v, and the library gives %+v", got, want)
		}
	})
}
