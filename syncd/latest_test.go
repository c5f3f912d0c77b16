package syncd_test

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func TestTheLatestMessagesAreAsTheViewShowsThem(t *testing.T) {
	s := syncdtest.Start(t)
	r := newLeakyRoom(t, s)
	path := "/api/rooms/" + string(r.ID) + "/latest"
	fetch := func() (latest graphcore.Latest) {
		t.Helper()
		if err := s.As(r.Tokens.View).Call(t.Context(), http.MethodGet, path, nil, &latest); err != nil {
			t.Fatal(err)
		}
		return latest
	}
	for n := range int64(50) {
		r.ana.Write(graphcore.Message{Author: "ben", Clock: 100 - n, Text: strconv.FormatInt(50-n, 10), ReplyTo: r.message}.Entry())
	}
	r.ana.Flush()

	latest := fetch()
	if got := latest.Messages; len(got) != 40 || got[0].Text != "11" || got[39].Text != "50" {
		t.Fatalf("the messages are %+v, and not the last 40 by clock", got)
	}
	if got := latest.Quoted; len(got) != 1 || got[0].Text != leak+" please" || !got[0].Edited {
		t.Fatalf("the quoted messages are %+v, and not the one that was edited", got)
	}

	if err := s.As(r.Tokens.Owner).Redact(t.Context(), r.ID, api.Redaction{Message: r.message}); err != nil {
		t.Fatal(err)
	}
	if latest = fetch(); !latest.Quoted[0].Redacted || strings.Contains(fmt.Sprint(latest), secret) {
		t.Fatalf("a redaction left %+v", latest)
	}

	err := s.As(s.NewRoom("Another").Tokens.Owner).Call(t.Context(), http.MethodGet, path, nil, &latest)
	if problem, ok := errors.AsType[*api.Problem](err); !ok || problem.Status != http.StatusUnauthorized {
		t.Fatalf("another room's token got %v", err)
	}
}
