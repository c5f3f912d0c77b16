package syncd_test

import (
	"errors"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"testing"

	"go.uber.org/goleak"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd"
	"github.com/synapse-rooms/synapse/syncd/socket"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func limits(change func(*socket.Limits)) func(*syncd.Config) {
	return func(config *syncd.Config) {
		config.SocketLimits = socket.DefaultLimits
		change(&config.SocketLimits)
	}
}

// member is a socket with a room open, and a copy to write on.
type member struct {
	*syncdtest.Socket
	id  docid.ID
	doc *room.Doc
}

func enter(t *testing.T, s *syncdtest.Server, id docid.ID, token string) member {
	t.Helper()
	m := member{Socket: syncdtest.Join(t, s.As(token)), id: id, doc: room.New()}
	for _, c := range m.Fetch(id) {
		must(m.doc.Apply(c))
	}
	return m
}

func (m member) write(text string) *change.Change {
	return must(m.doc.Write(graphcore.Message{Author: "ana", Clock: 1, SentAt: 1, Text: text}.Entry()))[0]
}

func (m member) say(text string) *change.Change {
	c := m.write(text)
	m.Save(m.id, c)
	return c
}

func cursor(id docid.ID, count uint32) wire.Frame {
	return wire.Frame{Type: wire.TypeEphemeral, DocumentID: id, SessionID: "s", Count: &count, Data: []byte{0xa0}}
}

// length is the number of changes that a new peer is given.
func length(t *testing.T, s *syncdtest.Server, id docid.ID) int {
	t.Helper()
	socket := syncdtest.Join(t, s.Client)
	defer func() { _ = socket.CloseNow() }()
	return len(socket.Fetch(id))
}

// status makes a request, and returns 200 for any success.
func status(t *testing.T, client api.Client, method, path string, body any) int {
	t.Helper()
	err := client.Call(t.Context(), method, path, body, nil)
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		return problem.Status
	} else if err != nil {
		t.Fatal(err)
	}
	return http.StatusOK
}

func metric(t *testing.T, s *syncdtest.Server, name string) int {
	t.Helper()
	body := must(s.Client.Stream(t.Context(), http.MethodGet, "/metrics", nil))
	defer body.Close()
	found := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(name) + ` (.+)$`).FindSubmatch(must(io.ReadAll(body)))
	if found == nil {
		return 0
	}
	return int(must(strconv.ParseFloat(string(found[1]), 64)))
}
