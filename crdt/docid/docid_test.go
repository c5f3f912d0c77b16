package docid_test

import (
	"bytes"
	"encoding/hex"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/crdt/docid"
)

func TestDocumentIDsMatchAutomergeRepos(t *testing.T) {
	// A UUID and its id, as automerge-repo 2.5.6 converts them.
	raw, _ := hex.DecodeString("00112233445546778899aabbccddeeff")
	const id = "148vjpuxLmPtrT3kP4TEueSfUbc"
	if got := docid.FromBytes(raw); got != id || !bytes.Equal(got.Bytes(), raw) {
		t.Errorf("got %s", got)
	}
	for _, bad := range []string{"", id[:len(id)-1], id + "1", "0OIl", strings.Repeat("2", 500)} {
		if _, err := docid.Parse(bad); err == nil {
			t.Errorf("%q was taken for an id", bad)
		}
	}
	if !docid.NewRoom().IsRoom() || docid.New().IsRoom() {
		t.Error("rooms and plain documents are not told apart")
	}
}
