package peer_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/peer"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd"
	"github.com/synapse-rooms/synapse/syncd/socket"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type member struct {
	*peer.Room
	t    *testing.T
	mu   sync.Mutex
	view *graphcore.View
}

func open(t *testing.T, client api.Client, id docid.ID) *member {
	t.Helper()
	p := peer.Connect(client, peer.Options{})
	t.Cleanup(p.Close)
	m := &member{t: t, view: graphcore.NewView()}
	var err error
	if m.Room, err = p.OpenRoom(syncdtest.Context(t), id, peer.RoomEvents{Entries: m.add}); err != nil {
		t.Fatal(err)
	}
	return m
}

func (m *member) add(entries []graphcore.Entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.view.Add(entries...)
}

func (m *member) say(clock int64, text string) {
	entry := graphcore.Message{Author: "ana", Clock: clock, Text: text}.Entry()
	if err := m.Post(entry); err != nil {
		m.t.Fatal(err)
	}
	m.add([]graphcore.Entry{entry})
}

func (m *member) saved() {
	if err := m.Saved(syncdtest.Context(m.t)); err != nil {
		m.t.Fatal(err)
	}
}

func (m *member) sees(want ...string) {
	m.t.Helper()
	syncdtest.Eventually(m.t, "the room reads "+strings.Join(want, ", "), func() bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		return slices.EqualFunc(m.view.Turns(0, m.view.Len()), want, func(turn graphcore.Turn, text string) bool { return turn.Text == text })
	})
}

func TestWhatIsPostedWhileTheServerIsDownArrives(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	ana, ben := open(t, s.As(r.Tokens.Edit), r.ID), open(t, s.As(r.Tokens.Edit), r.ID)
	ana.say(1, "one")
	ben.sees("one")
	s.Stop()
	ana.say(2, "two")
	ben.say(3, "three")
	s.Restart()
	ana.sees("one", "two", "three")
	ben.sees("one", "two", "three")
	if !slices.Equal(ana.Heads(), ben.Heads()) {
		t.Error("the heads differ")
	}
}

func TestPeersRefillAServerRestoredFromAnOldCopy(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	s.Stop()
	old := t.TempDir()
	if err := os.CopyFS(old, os.DirFS(s.Dir)); err != nil {
		t.Fatal(err)
	}
	s.Restart()
	ana, gone, viewer := open(t, s.As(r.Tokens.Edit), r.ID), open(t, s.As(r.Tokens.Edit), r.ID), open(t, s.As(r.Tokens.View), r.ID)
	ana.say(1, "kept")
	ana.saved()
	viewer.sees("kept")
	gone.sees("kept")
	gone.Close()

	s.Dir = old
	s.Restart()
	ana.say(2, "new")
	viewer.sees("kept", "new")
	open(t, s.As(r.Tokens.View), r.ID).sees("kept", "new")
}

func TestARefusedEntryEndsItsRoomAndNoOther(t *testing.T) {
	s := syncdtest.Start(t, func(config *syncd.Config) {
		config.DocumentLimits = check.DefaultLimits
		config.DocumentLimits.DocumentBytes = 5000
	})
	full, other := s.NewRoom("Full"), s.NewRoom("Other")
	p := peer.Connect(s.Client, peer.Options{})
	defer p.Close()
	post := func(id docid.ID, text string) error {
		room, err := p.OpenRoom(syncdtest.Context(t), id, peer.RoomEvents{})
		if err != nil {
			return err
		}
		return errors.Join(room.Post(graphcore.Message{Author: "ana", Text: text}.Entry()), room.Saved(syncdtest.Context(t)))
	}
	if refusal, ok := errors.AsType[*wire.Refusal](post(full.ID, strings.Repeat("x", 6000))); !ok || refusal.Code != wire.CodeLimit {
		t.Errorf("got %v", refusal)
	}
	if err := post(other.ID, "small"); err != nil {
		t.Error(err)
	}
}

// A hundred changes pass the server's limit on a frame. Posted again, their entries
// make one change, which does not.
func TestAPeerRecoversFromARefusalWithoutReconnecting(t *testing.T) {
	s := syncdtest.Start(t, syncdtest.WithSocketLimits(func(l *socket.Limits) { l.Frame = 10_000 }))
	r := s.NewRoom("Lunch")
	ana := open(t, s.As(r.Tokens.Edit), r.ID)
	s.Stop()
	var said []string
	for clock := range int64(100) {
		said = append(said, fmt.Sprint(clock))
		ana.say(clock, said[clock])
	}
	s.Restart()
	ana.saved()
	if refusals, dials := s.Metric(`synapse_refusals_total{code="limit"}`), s.Metric(`synapse_http_requests_total{code="101"}`); refusals != 1 || dials != 1 {
		t.Errorf("%d refusals and %d connections", refusals, dials)
	}
	open(t, s.As(r.Tokens.View), r.ID).sees(said...)
}

func TestAPeerSaysWhyItCannotHaveARoom(t *testing.T) {
	s := syncdtest.Start(t)
	r, other := s.NewRoom("Lunch"), s.NewRoom("Dinner")
	attempt := func(token string) error {
		p := peer.Connect(s.As(token), peer.Options{})
		defer p.Close()
		_, err := p.OpenRoom(syncdtest.Context(t), r.ID, peer.RoomEvents{})
		return err
	}
	if problem, ok := errors.AsType[*api.Problem](attempt("wrong")); !ok || problem.Status != http.StatusUnauthorized {
		t.Errorf("a wrong token: %v", problem)
	}
	if err := attempt(other.Tokens.Owner); !errors.Is(err, peer.ErrUnavailable) {
		t.Errorf("another room's token: %v", err)
	}
	ana := open(t, s.As(r.Tokens.Edit), r.ID)
	if err := s.Client.DeleteRoom(t.Context(), r.ID); err != nil {
		t.Fatal(err)
	}
	<-ana.Done()
	if refusal, ok := errors.AsType[*wire.Refusal](ana.Err()); !ok || refusal.Code != wire.CodeDeleted {
		t.Errorf("a deleted room: %v", ana.Err())
	}
}

func TestABacklogLargerThanAFrameArrives(t *testing.T) {
	s := syncdtest.Start(t, syncdtest.WithSocketLimits(func(l *socket.Limits) { l.Frame = 3 << 19 }))
	r := s.NewRoom("Lunch")
	ana := open(t, s.As(r.Tokens.Edit), r.ID)
	s.Stop()
	for clock := range int64(128) {
		ana.say(clock, strings.Repeat("x", 15_000))
	}
	s.Restart()
	ana.saved()
}

func TestARoomThatCannotBeReadEndsAndSparesTheConnection(t *testing.T) {
	s := syncdtest.Start(t)
	r, plain := s.NewRoom("Lunch"), docid.New()
	syncdtest.Join(t, s.Client).Save(plain, new(syncdtest.Writer).Next("not a room"))
	p := peer.Connect(s.Client, peer.Options{})
	defer p.Close()
	ctx := syncdtest.Context(t)
	room, err := p.OpenRoom(ctx, r.ID, peer.RoomEvents{Reconnected: func() { t.Error("the connection was dropped") }})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := p.OpenRoom(ctx, plain, peer.RoomEvents{}); err == nil || ctx.Err() != nil {
		t.Fatalf("opening a plain document: %v", err)
	}
	if err := errors.Join(room.Post(graphcore.Message{Author: "ana", Text: "Soup"}.Entry()), room.Saved(ctx)); err != nil {
		t.Error(err)
	}
}

func TestGivingUpOnARoomNamesWhyThePeerIsDisconnected(t *testing.T) {
	ctx, giveUp := context.WithCancel(syncdtest.Context(t))
	var attempts atomic.Int32
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if attempts.Add(1) == 2 {
			giveUp()
		}
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer proxy.Close()
	p := peer.Connect(api.Client{Server: proxy.URL}, peer.Options{})
	defer p.Close()
	if _, err := p.OpenRoom(ctx, docid.NewRoom(), peer.RoomEvents{}); err == nil || !strings.Contains(err.Error(), "502") {
		t.Errorf("got %v", err)
	}
}

func TestARedirectIsReportedRatherThanFollowedAsAGet(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, s.URL+r.URL.Path, http.StatusMovedPermanently)
	}))
	defer proxy.Close()
	err := api.Client{Server: proxy.URL, Token: s.Key}.DeleteRoom(t.Context(), r.ID)
	if err == nil || !strings.Contains(err.Error(), s.URL) {
		t.Errorf("got %v", err)
	}
}
