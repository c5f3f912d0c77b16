package syncd_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/syncd"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func teamToken(t *testing.T, s *syncdtest.Server) string {
	return must(s.Client.CreateTeamLink(t.Context(), "Design")).Token
}

func TestATeamLinkMakesListedRoomsAndOpensNone(t *testing.T) {
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	ctx, s := t.Context(), syncdtest.Start(t, func(c *syncd.Config) { c.Webhooks = []string{receiver.URL} })
	link := must(s.Client.CreateTeamLink(ctx, "Design"))
	team := s.As(link.Token)
	var about api.Team
	st.Must(t, team.Call(ctx, "GET", "/api/team", nil, &about))
	st.Equal(t, []api.Team{about}, api.Team{Role: "team", Name: "Design", Announces: true})
	st.Equal(t, []int{handshake(t, s.URL+"/sync?token="+link.Token, nil)}, http.StatusForbidden)

	var listed api.RoomAccess
	st.Must(t, team.Call(ctx, "POST", "/api/rooms", api.NewRoom{Title: "Tea", Listed: true}, &listed))
	plain := must(team.CreateRoom(ctx, "Lunch", "en"))
	imported := must(team.Import(ctx, strings.NewReader("Ana: Soup?\nBen: Yes."), url.Values{"listed": {"true"}}))
	announced := func(r api.RoomAccess) bool {
		info := must(s.As(r.Tokens.View).RoomInfo(ctx, r.ID))
		return info.Listed && info.Announced
	}
	st.Equal(t, []bool{announced(listed), announced(plain), announced(imported)}, true, false, true)

	// Renewing a room's links, and revoking the link that made it, leave it as it is.
	st.Must(t, s.As(imported.Tokens.Owner).SetListed(ctx, imported.ID, false))
	st.Must(t, s.Client.Call(ctx, "POST", "/api/rooms/"+string(listed.ID)+"/links", map[string]string{"role": "owner"}, &listed))
	st.Must(t, s.Client.RevokeTeamLink(ctx, link.ID))
	s.Restart()
	st.Equal(t, []bool{announced(listed), announced(imported)}, true, false)
	st.Equal(t, []int{status(t, team, "GET", "/api/team", nil)}, http.StatusUnauthorized)
	if !bytes.Contains(must(os.ReadFile(filepath.Join(s.Dir, "ACCESS"))), []byte(" team."+link.ID+" ")) {
		t.Error("the revocation has no second copy")
	}
}

func TestTheStartupLinkIsShownAgainThoughNothingStoresIt(t *testing.T) {
	ctx, s := t.Context(), syncdtest.Start(t)
	first := must(s.Client.StartupTeamLink(ctx))
	s.Restart()
	st.Equal(t, []api.TeamLink{must(s.Client.StartupTeamLink(ctx))}, first)
	wantGone(t, s, first.Token[strings.LastIndex(first.Token, ".")+1:])
	if must(syncdtest.Start(t).Client.StartupTeamLink(ctx)).Token == first.Token {
		t.Error("another store with the same key makes the same link")
	}

	// Under another key the link still works, but cannot be shown, so there is a second.
	s.Key = "another-key-of-the-test-server"
	s.Restart()
	operator := s.As(s.Key)
	second := must(operator.StartupTeamLink(ctx))
	st.Equal(t, []int{status(t, s.As(first.Token), "GET", "/api/team", nil), len(must(operator.TeamLinks(ctx)))}, http.StatusOK, 2)
	st.Must(t, operator.RevokeTeamLink(ctx, second.ID))
	s.Restart()
	st.Equal(t, []int{status(t, operator, "POST", "/api/team-links/startup", nil)}, http.StatusGone)
}

func TestASavedRoomGivesATeamLinkNoHoldOnItsOriginal(t *testing.T) {
	ctx, here, there := t.Context(), syncdtest.Start(t), syncdtest.Start(t)
	r := newLeakyRoom(t, here)
	backup, whole := backUp(t, here), saved(t, here.Client, r.ID)

	// A server that lacks the room does not give its id away, so a later restore stays apart from the copy.
	copied := must(there.As(teamToken(t, there)).Import(ctx, bytes.NewReader(whole), nil))
	restore(t, there, backup)
	st.Equal(t, []int{status(t, there.As(copied.Tokens.Owner), "GET", "/api/rooms/"+string(r.ID), nil)}, http.StatusUnauthorized)

	// A file's redactions reach neither the original nor a later import of it.
	st.Must(t, there.As(copied.Tokens.Owner).Redact(ctx, copied.ID, api.Redaction{Message: r.message}))
	team := here.As(teamToken(t, here))
	must(team.Import(ctx, bytes.NewReader(saved(t, there.Client, copied.ID)), nil))
	again := must(here.Client.Import(ctx, bytes.NewReader(whole), nil))
	holds := func(s *syncdtest.Server, room api.RoomAccess) bool {
		return syncdtest.Visit(t, s.As(room.Tokens.View), room.ID, "Vera").Holds(secret)
	}
	st.Equal(t, []bool{holds(there, r.RoomAccess), holds(here, r.RoomAccess), holds(here, again)}, true, true, true)

	// The server's own redactions do reach the copy.
	r.redact(t, here, r.message)
	st.Equal(t, []bool{holds(here, must(team.Import(ctx, bytes.NewReader(whole), nil)))}, false)
}

func TestATeamLinkImportsFewFilesAtOnceAndMakesRoomsAtALimitedRate(t *testing.T) {
	ctx, s := t.Context(), syncdtest.Start(t)
	team := s.As(teamToken(t, s))
	refusals := make(chan error)
	var uploads []*io.PipeWriter
	for range 5 {
		body, upload := io.Pipe()
		uploads = append(uploads, upload)
		go func() {
			_, err := team.Import(ctx, body, nil)
			refusals <- err
		}()
		// A server reads this much of a body that it refuses before it answers.
		go upload.Write(make([]byte, 1<<20)) //nolint:errcheck // a refused upload is cut off
	}
	if err := <-refusals; err == nil || !strings.Contains(err.Error(), "too many files at once") {
		t.Errorf("got %v", err)
	}
	for _, upload := range uploads {
		upload.CloseWithError(io.ErrUnexpectedEOF)
	}
	for range 4 {
		if <-refusals == nil {
			t.Error("half a file was imported")
		}
	}

	// An import that is refused counts too, and is quicker to make than a room.
	syncdtest.Eventually(t, "the rate of rooms is limited", func() bool {
		_, err := team.Import(ctx, nil, url.Values{"listed": {"maybe"}})
		return strings.Contains(err.Error(), "too many rooms")
	})
	must(s.As(teamToken(t, s)).CreateRoom(ctx, "Another link's", "en"))
}
