package graphcore

import (
	"bytes"
	"encoding/json"
	"testing"
)

func FuzzJSONIsIndentedAsTheStandardLibraryDoesIt(f *testing.F) {
	f.Add(`{"a":[],"b":{},"c":[{"d":"\\","e":"\":[{,\\\""},[1,null]],"":""}`)
	f.Fuzz(func(t *testing.T, text string) {
		var compact, want bytes.Buffer
		if json.Compact(&compact, []byte(text)) != nil || json.Indent(&want, compact.Bytes(), "", "  ") != nil {
			return
		}
		var got indenter
		if got.add(compact.Bytes()); !bytes.Equal(got.text, want.Bytes()) {
			t.Errorf("got\n%s\nwant\n%s", got.text, &want)
		}
	})
}

func TestALongExportIsWrittenAsTheStandardLibraryWritesIt(t *testing.T) {
	export := Export{Title: "[]", Nodes: []ExportNode{}, Edges: make([]ExportEdge, 1)}
	for turn := range 1700 {
		export.Messages = append(export.Messages, ExportMessage{Turn: turn, Text: `"[]\`})
	}
	if want, _ := json.MarshalIndent(export, "", "  "); string(export.JSON()) != string(want)+"\n" {
		t.Errorf("got\n%.2000s\nwant\n%.2000s", export.JSON(), want)
	}
}
