package syncd_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/protocol"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/syncd"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func appToken(t *testing.T, s *syncdtest.Server) (app catalog.AppToken) {
	must(0, s.Client.Call(t.Context(), "POST", "/api/tokens", map[string]string{"name": "notes"}, &app))
	return app
}

func handshake(t *testing.T, url string, header http.Header) int {
	conn, response, err := websocket.Dial(t.Context(), url, &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // the library closes it
	if response == nil {
		t.Fatal(err)
	} else if err == nil {
		_ = conn.CloseNow()
	}
	return response.StatusCode
}

func TestEachRouteAsksForTheRightToken(t *testing.T) {
	s := syncdtest.Start(t)
	r, other := s.NewRoom("Lunch"), s.NewRoom("Dinner")
	tokens := []string{"", "wrong", appToken(t, s).Token, teamToken(t, s), other.Tokens.Owner, r.Tokens.View, r.Tokens.Edit, r.Tokens.Owner, s.Key}
	room := "/api/rooms/" + string(r.ID)
	keyOnly := "[401 401 403 403 403 403 403 403 200]"
	team := "[401 401 403 200 403 403 403 403 200]"
	for _, route := range []struct {
		method, path string
		body         any
		want         string
	}{
		{"GET", "/healthz", nil, "[200 200 200 200 200 200 200 200 200]"},
		{"GET", "/readyz", nil, "[200 200 200 200 200 200 200 200 200]"},
		{"GET", "/metrics", nil, keyOnly},
		{"GET", "/api/rooms", nil, keyOnly},
		{"POST", "/api/rooms", api.NewRoom{Title: "Tea"}, team},
		{"POST", "/api/rooms/import", nil, "[401 401 403 422 403 403 403 403 422]"},
		{"GET", "/api/team", nil, team},
		{"GET", "/api/team-links", nil, keyOnly},
		{"POST", "/api/team-links", nil, keyOnly},
		{"POST", "/api/team-links/startup", nil, keyOnly},
		{"DELETE", "/api/team-links/none", nil, "[401 401 403 403 403 403 403 403 404]"},
		{"GET", "/api/tokens", nil, keyOnly},
		{"GET", "/api/backup", nil, keyOnly},
		{"GET", "/api/extractor/report", nil, keyOnly},
		{"GET", room, nil, "[401 401 401 403 401 200 200 200 200]"},
		{"GET", room + "/export", nil, "[401 401 401 403 401 200 200 200 200]"},
		{"GET", room + "/links", nil, "[401 401 401 403 401 403 403 200 403]"},
		{"PUT", room + "/listing", map[string]bool{"listed": true}, "[401 401 401 403 401 403 403 200 200]"},
		{"PUT", room + "/listing", nil, "[401 401 401 403 401 403 403 400 400]"},
		{"PATCH", room, api.NewRoom{Title: "Brunch"}, "[401 401 401 403 401 403 200 200 200]"},
		{"DELETE", room, nil, "[401 401 401 403 401 403 403 200 410]"},
		{"GET", room, nil, "[401 401 401 403 401 410 410 410 410]"},
	} {
		var got []int
		for _, token := range tokens {
			got = append(got, status(t, s.As(token), route.method, route.path, route.body))
		}
		if fmt.Sprint(got) != route.want {
			t.Errorf("%s %s: got %v, want %s", route.method, route.path, got, route.want)
		}
	}
}

func TestAServerThatNeverHadARoomDoesNotBlameItsToken(t *testing.T) {
	r, other := syncdtest.Start(t).NewRoom("Lunch"), syncdtest.Start(t)
	if got := status(t, other.As(r.Tokens.Edit), "GET", "/api/rooms/"+string(r.ID), nil); got != http.StatusNotFound {
		t.Errorf("got %d", got)
	}
}

func TestATokenOpensNothingButItsOwn(t *testing.T) {
	s := syncdtest.Start(t)
	r, other, plain := s.NewRoom("Lunch"), s.NewRoom("Dinner"), docid.New()
	app := appToken(t, s).Token
	syncdtest.Join(t, s.As(app)).Save(plain, new(syncdtest.Writer).Next("x"))
	ana := s.Enter(r.ID, r.Tokens.Edit)
	for _, attempt := range []struct {
		token string
		id    docid.ID
	}{{other.Tokens.Owner, r.ID}, {other.Tokens.Owner, plain}, {app, r.ID}, {app, docid.NewRoom()}, {s.Key, docid.NewRoom()}} {
		outsider := syncdtest.Join(t, s.As(attempt.token))
		outsider.Offer(attempt.id, ana.Compose("Let me in"))
		outsider.Expect(wire.TypeUnavailable)
		outsider.Send(syncdtest.Ephemeral(attempt.id, 1))
		ana.Send(syncdtest.Ephemeral(r.ID, 1))
		ana.Quiet()
		outsider.Quiet()
	}
	ana.Quiet()
	if s.CountChanges(r.ID) != 1 || s.CountChanges(plain) != 1 {
		t.Error("an outsider's change was stored")
	}
}

func TestAViewerWhoIsAheadChangesNothingAndStillGetsNews(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	ana, viewer := s.Enter(r.ID, r.Tokens.Edit), s.Enter(r.ID, r.Tokens.View)
	viewer.Offer(r.ID, viewer.Compose("Heckle"))
	viewer.Quiet()
	ana.Quiet()
	said := ana.Say("Soup")
	if m := viewer.Message(); len(m.Changes) != 1 || len(m.Need)+len(m.Have) != 0 || m.Heads[0] != said.Hash {
		t.Errorf("the viewer got %+v", m)
	}
	if n := s.CountChanges(r.ID); n != 2 {
		t.Errorf("%d changes", n)
	}
}

func TestRevocationCutsLiveSocketsOfThatTokenAlone(t *testing.T) {
	s := syncdtest.Start(t)
	r, app := s.NewRoom("Lunch"), appToken(t, s)
	editor, viewer, program := s.Enter(r.ID, r.Tokens.Edit), s.Enter(r.ID, r.Tokens.View), syncdtest.Join(t, s.As(app.Token))
	var renewed api.RoomAccess
	must(0, s.As(r.Tokens.Owner).Call(t.Context(), "POST", "/api/rooms/"+string(r.ID)+"/links", map[string]string{"role": "edit"}, &renewed))
	editor.Refused(wire.CodeRevoked)
	program.Quiet()
	s.Enter(r.ID, renewed.Tokens.Edit).Say("Back")
	viewer.Changes()
	must(0, s.Client.Call(t.Context(), "DELETE", "/api/tokens/"+app.ID, nil, nil))
	program.Refused(wire.CodeRevoked)
	for _, token := range []string{r.Tokens.Edit, app.Token} {
		if got := handshake(t, s.URL+"/sync?token="+token, nil); got != http.StatusUnauthorized {
			t.Errorf("a revoked token got %d", got)
		}
	}
}

func TestARevokedReaderWhoStallsLearnsNothingLater(t *testing.T) {
	s, f := startFaulty(t)
	r := s.NewRoom("Lunch")
	ana, viewer := s.Enter(r.ID, r.Tokens.Edit), syncdtest.Join(t, s.As(r.Tokens.View))
	f.reading.Lock()
	reads := f.reads.Load()
	viewer.Sync(r.ID, protocol.Message{})
	syncdtest.Eventually(t, "the history is on its way", func() bool { return f.reads.Load() > reads })
	ana.Say("Before")
	must(0, s.As(r.Tokens.Owner).Call(t.Context(), "POST", "/api/rooms/"+string(r.ID)+"/links", map[string]string{"role": "view"}, nil))
	after := ana.Say("After")
	f.reading.Unlock()
	for frame := viewer.Next(); frame.Type == wire.TypeSync; frame = viewer.Next() {
		if must(protocol.Decode(frame.Data)).Heads[0] == after.Hash {
			t.Error("the viewer was sent a change made after the revocation")
		}
	}
}

func TestADeletedRoomStaysDeleted(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Lunch")
	ana, keyHolder := s.Enter(r.ID, r.Tokens.Edit), s.Enter(r.ID, s.Key)
	ana.Say("Soup")
	keyHolder.Changes()
	held := syncdtest.Join(t, s.Client).Fetch(r.ID)
	must(0, s.As(r.Tokens.Owner).DeleteRoom(t.Context(), r.ID))
	ana.Refused(wire.CodeDeleted)
	keyHolder.Expect(wire.TypeUnavailable)
	keyHolder.Save(docid.New(), new(syncdtest.Writer).Next("its other documents go on"))

	s.Restart()
	if got := handshake(t, s.URL+"/sync?token="+r.Tokens.Edit, nil); got != http.StatusGone {
		t.Errorf("a returning member got %d", got)
	}
	returning := syncdtest.Join(t, s.Client)
	returning.Offer(r.ID, held...)
	returning.Expect(wire.TypeUnavailable)
	if docs := must(s.Store.Docs(t.Context())); len(docs) != 1 {
		t.Errorf("the store holds %v", docs)
	}
}

func TestOnlyOwnAndListedOriginsConnect(t *testing.T) {
	s := syncdtest.Start(t, func(config *syncd.Config) { config.Origins = []string{"*.example.com", "https://app.test"} })
	for origin, want := range map[string]int{
		"": 101, s.URL: 101, "https://notes.example.com": 101, "https://app.test": 101,
		"http://app.test": 403, "https://example.com.evil.test": 403, "null": 403,
	} {
		if got := handshake(t, s.URL+"?token="+s.Key, http.Header{"Origin": {origin}}); got != want {
			t.Errorf("origin %q got %d", origin, got)
		}
	}
}

func TestLinksFollowAProxyAndAnswersCarryThePolicy(t *testing.T) {
	s := syncdtest.Start(t)
	request := must(http.NewRequest("POST", s.URL+"/api/rooms", strings.NewReader(`{"title":"Tea","language":"es"}`)))
	request.Header = http.Header{"Authorization": {"Bearer " + s.Key}, "X-Forwarded-Proto": {"https"}, "X-Forwarded-Host": {"rooms.example.com"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var answer strings.Builder
	must(0, response.Write(&answer))
	for _, want := range []string{"201 Created", `"edit":"https://rooms.example.com/r/`, "default-src 'none'", "no-store", "nosniff"} {
		if !strings.Contains(answer.String(), want) {
			t.Errorf("no %s in\n%s", want, &answer)
		}
	}
	for _, bad := range []any{api.NewRoom{}, api.NewRoom{Title: strings.Repeat("é", 201)}, api.NewRoom{Title: "Tea", Language: "<b>"}, []int{1}} {
		if got := status(t, s.Client, "POST", "/api/rooms", bad); got != http.StatusBadRequest {
			t.Errorf("%v got %d", bad, got)
		}
	}
}

func TestLogsHoldNoTokensOrText(t *testing.T) {
	s := syncdtest.Start(t)
	r := s.NewRoom("Secret title")
	ana := s.Enter(r.ID, r.Tokens.Edit)
	said := ana.Say("Secret soup")
	must(s.Client.Export(t.Context(), r.ID, nil))
	handshake(t, s.URL+"/sync?token=Secret-guess", nil)
	ana.Sync(r.ID, protocol.Message{Changes: [][]byte{change.Encode(change.Draft{
		Actor: []byte("a"), Seq: 1, StartOp: said.MaxOp() + 1, Deps: []change.Hash{said.Hash},
		Ops: []change.Op{{Key: []byte("Secret key"), Action: change.MakeList}},
	}).Raw}})
	ana.Refused(wire.CodeInvalid)
	s.Stop()
	var logged string
	for _, entry := range s.Logs.All() {
		logged += fmt.Sprintln(entry.Message, entry.ContextMap())
	}
	if !strings.Contains(logged, "refused a document") {
		t.Errorf("the refusal is not in the log:\n%s", logged)
	}
	for _, secret := range []string{"Secret", s.Key, r.Tokens.Edit, r.Tokens.Owner} {
		if strings.Contains(logged, secret) {
			t.Errorf("%q is in the log:\n%s", secret, logged)
		}
	}
}
