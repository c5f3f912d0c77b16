package adr_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/adr"
	gc "github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/record"
	"github.com/synapse-rooms/synapse/graphcore/roomtest"
)

type repository struct {
	*testing.T
	*roomtest.Room
	folder string
}

func newRepository(t *testing.T) repository {
	r := repository{t, roomtest.New("Sessions", "en"), t.TempDir()}
	r.put("0007-use-go.md", "# Use Go\n")
	r.put("2024-01-05-notes.md", "notes\n")
	return r
}

func (r repository) put(name, text string) {
	if err := os.WriteFile(filepath.Join(r.folder, name), []byte(text), 0o666); err != nil {
		r.Fatal(err)
	}
}

func (r repository) text(name string) string {
	data, _ := os.ReadFile(filepath.Join(r.folder, name))
	return string(data)
}

func (r repository) export(options adr.Options) (adr.Result, error) {
	head := strings.Repeat(gc.EntryID(r.Entries[len(r.Entries)-1].Text), 4)[:64]
	zip, err := record.Export(r.View, "madr", record.Options{Heads: []string{head}})
	if err != nil {
		r.Fatal(err)
	}
	return adr.Update(r.folder, zip.Data, options)
}

func (r repository) exports(options adr.Options, want ...string) adr.Result {
	r.Helper()
	result, err := r.export(options)
	var names []string
	for _, path := range result.Paths {
		names = append(names, filepath.Base(path))
	}
	if err != nil || !slices.Equal(names, want) {
		r.Fatalf("got %v, %v, want %v", names, err, want)
	}
	return result
}

func (r repository) has(name string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(r.text(name), part) {
			r.Errorf("%s lacks %q:\n%s", name, part, r.text(name))
		}
	}
}

func TestALaterExportUpdatesTheSameFileAndMarksBothSidesOfASupersession(t *testing.T) {
	r := newRepository(t)
	cookies := r.State("Ana", gc.Decision, "Keep cookies, as ADR-0001 says")
	const first, second = "0008-keep-cookies-as-adr-0001-says.md", "0010-use-postgres.md"
	r.exports(adr.Options{RoomAddress: "https://example.test/r/room"}, first)
	r.has(first, `room: "https://example.test/r/room"`)

	r.put("0009-someone-elses.md", "# Theirs\n")
	postgres := r.State("Ben", gc.Decision, "Use Postgres")
	r.Review("Ana", gc.Review{Action: gc.ActionRename, Item: cookies, Name: "Keep signed cookies, as ADR-0001 says"})
	r.Review("Ana", gc.Review{Action: gc.ActionSupersede, Item: cookies, By: postgres})
	r.Review("Ana", gc.Review{Action: gc.ActionDescribe, Item: postgres, Type: "consequences", Text: "One less system"})
	r.exports(adr.Options{}, first, second)
	r.has(first, "status: superseded by ADR-0010\n", "[ADR-0010]("+second+")", "# Keep signed cookies, as ADR-0001 says")
	r.has(second, "It replaces [ADR-0008]("+first+")", "### Consequences\n\nOne less system")

	r.Review("Ana", gc.Review{Action: gc.ActionReject, Item: postgres})
	if result := r.exports(adr.Options{}, first); len(result.Outdated) != 1 || r.text(second) == "" {
		t.Error(result.Outdated)
	}
}

func TestEditsAreReplacedOnlyWhenAsked(t *testing.T) {
	r := newRepository(t)
	id := r.State("Ana", gc.Decision, "Use Postgres")
	const name = "0008-use-postgres.md"
	r.exports(adr.Options{}, name)
	r.put(name, strings.ReplaceAll(r.text(name), "\n", "\r\n"))
	r.Review("Ana", gc.Review{Action: gc.ActionDescribe, Item: id, Type: "context", Text: "Redis is full"})
	r.exports(adr.Options{}, name)
	r.has(name, "Redis is full")

	r.put(name, r.text(name)+"\nMy note.\n")
	r.Read(gc.KindBuiltin, r.Say("Ben", "thanks"), gc.Concept, "thanks")
	r.exports(adr.Options{}, name)
	r.Review("Ana", gc.Review{Action: gc.ActionAccept, Item: id})
	if _, err := r.export(adr.Options{}); err == nil || !strings.Contains(err.Error(), "--force") {
		t.Error(err)
	}
	r.has(name, "My note.")
	r.exports(adr.Options{Force: true}, name)
	r.has(name, "status: accepted", `decision-makers: ["Ana"]`)
}

func TestAcceptedOnlyLeavesOutProposalsAndATaskIsNeverADecisionsFile(t *testing.T) {
	r := newRepository(t)
	r.State("Ana", gc.Decision, "Ben to book the room")
	r.Review("Ana", gc.Review{Action: gc.ActionMark, Message: r.Cite(1).Message, Type: "action", Name: "Book the room"})
	r.State("Ana", gc.Decision, "Maybe Redis")
	r.Review("Ben", gc.Review{Action: gc.ActionAccept, Item: r.State("Ana", gc.Decision, "Use Postgres")})
	r.exports(adr.Options{AcceptedOnly: true}, "0008-use-postgres.md")
	r.exports(adr.Options{}, "0009-maybe-redis.md", "0008-use-postgres.md")
}

func TestAFileWhoseNameLooksLikeADateIsFoundAgain(t *testing.T) {
	r := newRepository(t)
	r.State("Ana", gc.Decision, "10:30 is the standup")
	const name = "0008-10-30-is-the-standup.md"
	r.exports(adr.Options{}, name)
	r.put("0009-someone-elses.md", "# Theirs\n")
	r.exports(adr.Options{}, name)
}
