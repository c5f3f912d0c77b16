package wire_test

import (
	"bytes"
	"encoding/hex"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/crdt/wire"
)

func TestDocumentIDsMatchAutomergeRepos(t *testing.T) {
	// A UUID and its id, as automerge-repo 2.5.6 converts them.
	raw, _ := hex.DecodeString("00112233445546778899aabbccddeeff")
	const id = "148vjpuxLmPtrT3kP4TEueSfUbc"
	if got := wire.IDFromBytes(raw); got != id || !bytes.Equal(got.Bytes(), raw) {
		t.Errorf("got %s", got)
	}
	for _, bad := range []string{"", id[:len(id)-1], id + "1", "0OIl", strings.Repeat("2", 500)} {
		if _, err := wire.ParseDocumentID(bad); err == nil {
			t.Errorf("%q was taken for an id", bad)
		}
	}
	if !wire.NewRoomID().IsRoom() || wire.NewDocumentID().IsRoom() {
		t.Error("rooms and plain documents are not told apart")
	}
}

func TestShortcutsEncodeWhatTheWholeFrameDoes(t *testing.T) {
	whole := wire.Frame{Type: wire.TypeSync, SenderID: "a", TargetID: "b", DocumentID: "d", Data: bytes.Repeat([]byte{7}, 70_000)}
	untargeted := whole
	untargeted.TargetID = ""
	for name, encoded := range map[string][]byte{
		"envelope": append(wire.NewEnvelope(whole).Append(nil, len(whole.Data)), whole.Data...),
		"target":   wire.NewTarget("b").Append(nil, untargeted.Encode()),
	} {
		if got, err := wire.Decode(encoded); err != nil || !bytes.Equal(got.Encode(), whole.Encode()) {
			t.Errorf("%s: differs (%v)", name, err)
		}
	}
}

func TestAnyTokenSurvivesALinkAndAHandshake(t *testing.T) {
	link := wire.Link{Server: "https://example.com:8443", Room: wire.NewRoomID(), Token: "a b,c#/r/&é"}
	if got, err := wire.ParseLink(" " + link.String() + "\n"); err != nil || got != link {
		t.Errorf("got %+v, %v", got, err)
	}
	if got := wire.TokenFromSubprotocols(strings.Join(wire.Subprotocols(link.Token), ", ")); got != link.Token {
		t.Errorf("got %q", got)
	}
	for _, bad := range []string{"room.automerge", "http://h/#key=secret", "http://h/r/" + string(link.Room), "http://h/r/x#token=secret"} {
		if _, err := wire.ParseLink(bad); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", bad, err)
		}
	}
}
