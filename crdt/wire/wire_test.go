package wire_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/api/invite"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/wire"
)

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
	link := invite.Link{Server: "https://example.com:8443", Room: docid.NewRoom(), Token: "a b,c#/r/&é"}
	if got, err := invite.ParseLink(" " + link.String() + "\n"); err != nil || got != link {
		t.Errorf("got %+v, %v", got, err)
	}
	if got := wire.TokenFromSubprotocols(strings.Join(wire.Subprotocols(link.Token), ", ")); got != link.Token {
		t.Errorf("got %q", got)
	}
	for _, bad := range []string{"room.automerge", "http://h/#key=secret", "http://h/r/" + string(link.Room), "http://h/r/x#token=secret"} {
		if _, err := invite.ParseLink(bad); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", bad, err)
		}
	}
}
