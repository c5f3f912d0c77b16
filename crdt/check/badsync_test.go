package check_test

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/history"
	"github.com/synapse-rooms/synapse/crdt/room"
)

func badSyncBase() []*change.Change {
	return must(room.Load(must(os.ReadFile("../testdata/bad-sync/base.automerge"))))
}

// badSyncChunk is the change with which a sync message ends.
func badSyncChunk(name string) []byte {
	message := must(os.ReadFile("../testdata/bad-sync/" + name + ".sync"))
	return message[bytes.Index(message, []byte{0x85, 0x6f, 0x4a, 0x83}):]
}

func wantRefusal(t *testing.T, err, kind error, cause string) {
	t.Helper()
	if !errors.Is(err, kind) || err != nil && !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want %v with %q", err, kind, cause)
	}
}

func TestKnownBadChangesAreRefusedWithTheirCause(t *testing.T) {
	base := badSyncBase()
	for name, want := range map[string]struct {
		kind  error
		cause string
	}{
		"control":       {},
		"run2":          {},
		"run1e4":        {},
		"run1e6":        {},
		"hugetimestamp": {},
		"missingdep":    {history.ErrMissingDependency, ""},
		"dupseq":        {history.ErrExcluded, ""},
		"deflate200":    {change.ErrLimit, "bytes"},
		"run2p40":       {change.ErrLimit, "numbers its ops"},
		"badsum":        {change.ErrInvalid, "checksum"},
		"delnopred":     {change.ErrInvalid, "no predecessor"},
		"hugestartop":   {change.ErrInvalid, "first op"},
		"insertonmap":   {change.ErrInvalid, "a map as a list"},
		"keyonlist":     {change.ErrInvalid, "as a map"},
		"missingelem":   {change.ErrInvalid, "no element"},
		"missingobj":    {change.ErrInvalid, "no object"},
		"missingpred":   {change.ErrInvalid, "predecessor"},
		"proto":         {change.ErrInvalid, "__proto__"},
		"reusedopid":    {change.ErrInvalid, "not above the ops in its past"},
		"seq0":          {change.ErrInvalid, "seq"},
		"seqgap":        {change.ErrInvalid, "seq"},
		"unknownactor":  {change.ErrInvalid, "actor"},
	} {
		t.Run(name, func(t *testing.T) {
			c, err := change.Parse(badSyncChunk(name))
			if err == nil {
				_, err = must(addAll(check.Plain, base)).Add(c)
			}
			wantRefusal(t, err, want.kind, want.cause)
		})
	}
}
