//go:build js && wasm

package main

import (
	"encoding/json"

	"github.com/synapse-rooms/synapse/graphcore"
)

// replace is add, on a view that has forgotten all its entries.
func (r *room) replace(request []byte) (map[string]any, error) {
	r.view, r.patcher = graphcore.NewPatcher()
	return r.add(request)
}

// redact finds the entries that hold the words of some messages. It answers with the place of each, and its stub.
func redact(request []byte) (map[string]any, error) {
	var query struct {
		Entries  []graphcore.Entry
		Messages []string
	}
	if err := json.Unmarshal(request, &query); err != nil {
		return nil, err
	}
	stubs := []any{}
	for at, left := range graphcore.Redact(query.Entries, query.Messages) {
		if left != query.Entries[at] {
			stubs = append(stubs, map[string]any{"at": at, "text": left.Text})
		}
	}
	return map[string]any{"stubs": stubs}, nil
}
