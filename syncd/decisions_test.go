package syncd_test

import (
	"context"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/synapse-rooms/synapse/adr"
	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/docid"
	gc "github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/syncd"
	"github.com/synapse-rooms/synapse/syncd/store"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

func teamOf(t *testing.T, s *syncdtest.Server) api.Client {
	return s.As(must(s.Client.CreateTeamLink(t.Context(), "Team")).Token)
}

// logged gives each decision that a query finds, as its status and name, in the order of the alphabet.
func logged(t *testing.T, client api.Client, query string) []string {
	t.Helper()
	page, err := client.Decisions(t.Context(), must(url.ParseQuery(query)))
	st.Must(t, err)
	var lines []string
	for _, d := range page.Decisions {
		lines = append(lines, d.Status+": "+d.Name)
	}
	slices.Sort(lines)
	return lines
}

func expectLogged(t *testing.T, client api.Client, query string, want ...string) {
	t.Helper()
	if got := logged(t, client, query); !slices.Equal(got, want) {
		t.Errorf("%q finds %q, want %q", query, got, want)
	}
}

func awaitLogged(t *testing.T, client api.Client, query string, want ...string) {
	t.Helper()
	syncdtest.Eventually(t, "the log has "+strings.Join(want, " and "), func() bool { return slices.Equal(logged(t, client, query), want) })
}

func holds(t *testing.T, text string, parts map[string]bool) {
	t.Helper()
	for part, wanted := range parts {
		if strings.Contains(text, part) != wanted {
			t.Errorf("holding %q should be %v:\n%s", part, wanted, text)
		}
	}
}

func TestTheLogFindsDecisionsByTheirWordsAndShowsOnlyListedRoomsToATeam(t *testing.T) {
	t.Parallel()
	s := syncdtest.Start(t)
	team := teamOf(t, s)
	sessions := syncdtest.NewDebate(t, team, api.NewRoom{Title: "Sessions", Listed: true})
	question, _ := sessions.State("Ana", gc.Question, "Where should we store user sessions", "")
	sessions.State("Ben", gc.Claim, "Redis would do", gc.Answers, question)
	postgres, _ := sessions.Decide("Ana", "We are migrating to Postgres", question)
	sessions.Review("Ana", gc.Review{Action: gc.ActionDescribe, Item: postgres, Type: "context", Text: "The C++ service loses logins"})
	sessions.Task("Ben", "Write the expiry job", "2027-03-01")
	sessions.Review("Ana", gc.Review{Action: gc.ActionComplete, Item: sessions.Task("Ana", "Book the room", "2027-03-01")})
	sessions.Accept("Carla Ruiz", postgres)
	spanish := syncdtest.NewDebate(t, team, api.NewRoom{Title: "Colas", Language: "es", Listed: true})
	spanish.Decide("Inés", "Migramos las notificaciones el miércoles")
	private := syncdtest.NewDebate(t, team, api.NewRoom{Title: "Pay"})
	pay, _ := private.Decide("Ana", "Salaries rise after the migration")

	const inEnglish, inSpanish, inPrivate = "accepted: We are migrating to Postgres", "proposed: Migramos las notificaciones el miércoles", "proposed: Salaries rise after the migration"
	awaitLogged(t, s.Client, "", inEnglish, inSpanish, inPrivate)
	today := time.Now().UTC()
	for query, want := range map[string][]string{
		"":                                  {inEnglish, inSpanish},
		"q=migration":                       {inEnglish},
		"q=SESSION the redis":               {inEnglish},
		"q=login c%2B%2B postg":             {inEnglish},
		"q=postgres oracle":                 nil,
		"q=chat":                            nil,
		"q=salaries":                        nil,
		"q=miercoles notificacion":          {inSpanish},
		"q=migrar":                          {inSpanish},
		"status=Accepted":                   {inEnglish},
		"person=ruiz":                       {inEnglish},
		"person=ines":                       {inSpanish},
		"person=carl":                       nil,
		"room=" + string(private.ID):        nil,
		"to=2020-01-01":                     nil,
		"from=9999-01-01":                   nil,
		"like=Where do sessions get stored": {inEnglish},
		"like=Should we store the logs in a bucket":                                                    nil,
		"like=Where do sessions get stored&except=" + string(sessions.ID):                              nil,
		"from=" + today.AddDate(0, 0, -1).Format(time.DateOnly) + "&to=" + today.Format(time.DateOnly): {inEnglish, inSpanish},
	} {
		expectLogged(t, team, query, want...)
	}
	all, found := must(team.Actions(t.Context(), nil)), must(team.Actions(t.Context(), url.Values{"q": {"jobs"}, "person": {"ben"}}))
	if all.Total != 1 || found.Total != 1 || found.Actions[0].Due != "2027-03-01" {
		t.Errorf("the open actions are %+v, and those found %+v", all, found)
	}

	shown := must(team.DecisionRecord(t.Context(), sessions.ID, postgres))
	holds(t, shown.Markdown, map[string]bool{"# We are migrating to Postgres": true, "Redis would do": true, "Carla Ruiz": true, "this is chat": false, "status:": false})
	path := "/api/decisions/" + string(private.ID) + "/" + pay
	for _, c := range []struct {
		client api.Client
		path   string
		want   int
	}{
		{team, path, http.StatusNotFound}, {s.Client, path, http.StatusOK}, {s.As(private.Tokens.View), path, http.StatusOK},
		{sessions.Owner(), path, http.StatusUnauthorized}, {s.As(""), path, http.StatusUnauthorized},
		{team, "/api/decisions/" + string(sessions.ID) + "/" + pay, http.StatusNotFound}, {team, "/api/decisions/no.room/x", http.StatusNotFound},
		{sessions.Owner(), "/api/decisions", http.StatusForbidden}, {sessions.Owner(), "/api/actions", http.StatusForbidden},
		{team, "/api/decisions?status=maybe", http.StatusBadRequest}, {team, "/api/decisions?from=May", http.StatusBadRequest},
		{team, "/api/decisions?page=2", http.StatusBadRequest}, {team, "/api/decisions?limit=0", http.StatusBadRequest},
	} {
		if got := status(t, c.client, http.MethodGet, c.path, nil); got != c.want {
			t.Errorf("%s gives %d, want %d", c.path, got, c.want)
		}
	}

	// A restart has nothing but the rooms to go by, and its first answer is whole.
	s.Restart()
	expectLogged(t, team, "", inEnglish, inSpanish)
	var paged []string
	for query := (url.Values{"limit": {"1"}}); len(paged) == 0 || query.Get("page") != ""; {
		page := must(s.Client.Decisions(t.Context(), query))
		paged = append(paged, page.Decisions[0].RoomTitle)
		query.Set("page", page.Next)
	}
	if !slices.Equal(paged, []string{"Pay", "Colas", "Sessions"}) {
		t.Errorf("the pages hold %q", paged)
	}
}

func TestUnlistingDeletionAndRedactionReachTheLogAtOnce(t *testing.T) {
	t.Parallel()
	s := syncdtest.Start(t)
	team := teamOf(t, s)
	room := syncdtest.NewDebate(t, team, api.NewRoom{Title: "Keys", Listed: true})
	secret, message := room.Decide("Ana", "The password is hunter2")
	room.Accept("Ben", secret)
	room.Decide("Ana", "We rotate it")
	awaitLogged(t, team, "", "accepted: The password is hunter2", "proposed: We rotate it")
	holds(t, must(team.DecisionRecord(t.Context(), room.ID, secret)).Markdown, map[string]bool{"hunter2": true})

	st.Must(t, room.Owner().Redact(t.Context(), room.ID, api.Redaction{Message: message}))
	expectLogged(t, team, "q=hunter2")
	expectLogged(t, team, "", "proposed: We rotate it")
	if got := status(t, s.Client, http.MethodGet, "/api/decisions/"+string(room.ID)+"/"+secret, nil); got != http.StatusNotFound {
		t.Errorf("the redacted decision's address gives %d", got)
	}
	st.Must(t, room.Owner().SetListed(t.Context(), room.ID, false))
	expectLogged(t, team, "")
	expectLogged(t, s.Client, "", "proposed: We rotate it")
	st.Must(t, room.Owner().SetListed(t.Context(), room.ID, true))
	awaitLogged(t, team, "", "proposed: We rotate it")
	st.Must(t, room.Owner().DeleteRoom(t.Context(), room.ID))
	expectLogged(t, s.Client, "")
}

func TestBothSidesOfASupersedeShowItAndTheFolderLinksThem(t *testing.T) {
	t.Parallel()
	s := syncdtest.Start(t)
	team := teamOf(t, s)
	old := syncdtest.NewDebate(t, team, api.NewRoom{Title: "March", Listed: true})
	redis, _ := old.Decide("Ana", "We use Redis | for now")
	old.Accept("Ben", redis)
	later := syncdtest.NewDebate(t, team, api.NewRoom{Title: "April", Listed: true})
	postgres, _ := later.Decide("Ana", "We use Postgres")
	hidden := syncdtest.NewDebate(t, team, api.NewRoom{Title: "Budget"})
	cut, _ := hidden.Decide("Ana", "We cut the budget")
	cite := func(from *syncdtest.Debate, item string, to *syncdtest.Debate, by string, kind gc.CiteKind) {
		from.Review("Ana", gc.Review{Action: gc.ActionCite, Item: item, Room: string(to.ID), By: by, Type: string(kind)})
	}
	cite(hidden, cut, old, redis, gc.CiteCites)
	cite(later, postgres, hidden, cut, gc.CiteCites)
	cite(later, postgres, old, redis, gc.CiteSupersedes)

	awaitLinks := func(client api.Client, room *syncdtest.Debate, id string, want ...string) {
		t.Helper()
		syncdtest.Eventually(t, "the links are "+strings.Join(want, ", "), func() bool {
			var got []string
			for _, link := range must(client.DecisionRecord(t.Context(), room.ID, id)).Links {
				got = append(got, string(link.Relation)+" "+link.Name)
			}
			slices.Sort(got)
			return slices.Equal(got, want)
		})
	}
	awaitLinks(s.Client, old, redis, "cited-by We cut the budget", "successor-claimed We use Postgres")
	awaitLinks(team, old, redis, "successor-claimed We use Postgres")
	awaitLinks(old.Owner(), old, redis)
	awaitLinks(team, later, postgres, "cites ", "supersedes We use Redis | for now")
	awaitLinks(later.Owner(), later, postgres, "cites ", "supersedes ")
	expectLogged(t, team, "q=redis", "accepted: We use Redis | for now")

	old.Review("Ben", gc.Review{Action: gc.ActionSupersede, Item: redis, Room: string(later.ID), By: postgres})
	awaitLinks(team, old, redis, "superseded-by We use Postgres")
	expectLogged(t, team, "q=redis", "superseded: We use Redis | for now")

	folder := t.TempDir()
	st.Must(t, os.WriteFile(filepath.Join(folder, "0007-by-hand.md"), []byte("# Written by hand\n"), 0o600))
	options := adr.Options{Server: s.URL, Index: true, WholeLog: true}
	result := must(adr.Update(folder, must(team.DecisionFiles(t.Context(), nil)), options))
	read := func(name string) string { return string(must(os.ReadFile(filepath.Join(folder, name)))) }
	holds(t, read("0008-we-use-redis-for-now.md"), map[string]bool{"status: superseded by ADR-0009": true, "(0009-we-use-postgres.md)": true, "this is chat": false})
	holds(t, read("0009-we-use-postgres.md"), map[string]bool{"(0008-we-use-redis-for-now.md)": true, "(" + s.URL + "/d/" + string(hidden.ID): true, "budget": false})
	holds(t, read("index.md"), map[string]bool{"| [0007](0007-by-hand.md) | Written by hand |": true, `| We use Redis \| for now | superseded by ADR-0009 |`: true})
	st.Must(t, later.Owner().SetListed(t.Context(), later.ID, false))
	if again := must(adr.Update(folder, must(team.DecisionFiles(t.Context(), nil)), options)); len(result.Paths) != 3 || !slices.Equal(again.Outdated, result.Paths[1:2]) {
		t.Errorf("the first export gave %+v, and the second %+v", result, again)
	}
}

// lateStore holds back, until release is closed, what it tells the background of a room that is still being made.
type lateStore struct {
	store.Store
	release chan struct{}
}

func (s lateStore) Swap(ctx context.Context, key string, data []byte, revision uint64) (uint64, error) {
	revision, err := s.Store.Swap(ctx, key, data, revision)
	if strings.Contains(string(data), `"creating"`) {
		time.Sleep(100 * time.Millisecond) // The log asks meanwhile.
	}
	return revision, err
}

func (s lateStore) End(ctx context.Context, doc docid.ID) (store.Position, error) {
	end, err := s.Store.End(ctx, doc)
	if end == 0 && ctx.Value(http.ServerContextKey) == nil {
		select {
		case <-s.release:
		case <-ctx.Done():
		}
	}
	return end, err
}

func TestALateAnswerThatARoomIsAbsentDoesNotTakeItOutOfTheLog(t *testing.T) {
	t.Parallel()
	late := lateStore{release: make(chan struct{})}
	s := syncdtest.Start(t, func(config *syncd.Config) { late.Store = config.Store; config.Store = late })
	team := teamOf(t, s)
	expectLogged(t, team, "")
	room := syncdtest.NewDebate(t, team, api.NewRoom{Title: "Ops", Listed: true})
	decision, _ := room.Decide("Ana", "We use Redis")
	awaitLogged(t, team, "", "proposed: We use Redis")
	close(late.release)
	room.Accept("Ben", decision)
	awaitLogged(t, team, "", "accepted: We use Redis")
}
