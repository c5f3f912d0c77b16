package syncd_test

import (
	"bytes"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/api"
	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/check"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/crdt/room"
	"github.com/synapse-rooms/synapse/crdt/wire"
	"github.com/synapse-rooms/synapse/graphcore"
	"github.com/synapse-rooms/synapse/graphcore/roomtest"
	"github.com/synapse-rooms/synapse/roomfile"
	"github.com/synapse-rooms/synapse/syncd/backup"
	"github.com/synapse-rooms/synapse/syncd/roomlist"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

// offer sends entries from a new socket with a fresh copy of the room.
func offer(t *testing.T, s *syncdtest.Server, access api.RoomAccess, entries ...graphcore.Entry) (*syncdtest.Socket, *change.Change) {
	socket, doc := syncdtest.Join(t, s.As(access.Tokens.Edit)), room.New()
	for _, c := range socket.Fetch(access.ID) {
		must(doc.Apply(c))
	}
	c := must(doc.Write(entries...))[0]
	socket.Offer(access.ID, c)
	return socket, c
}

func wantRefused(t *testing.T, s *syncdtest.Server, access api.RoomAccess, e graphcore.Entry, cause string) {
	t.Helper()
	socket, _ := offer(t, s, access, e)
	if refusal := socket.Refused(wire.CodeInvalid); !strings.Contains(refusal.Message, cause) || refusal.History != "" {
		t.Errorf("%s was refused with %+v", e.Text, refusal)
	}
}

func saved(t testing.TB, client api.Client, id docid.ID) []byte {
	return must(client.Export(t.Context(), id, url.Values{"format": {"automerge"}}))
}

func TestOnlyAPersonWritesUnderTheirID(t *testing.T) {
	s := syncdtest.Start(t)
	access, other := s.NewRoom("Here"), s.NewRoom("Elsewhere")
	carla, id := roomtest.Person("Carla"), roomtest.Person("Carla").Member()
	message := graphcore.Message{Author: id, Clock: 1, Text: "I agree"}.Entry()
	altered := carla.Sign(string(access.ID), message)
	altered.Text = strings.Replace(altered.Text, "I agree", "I object", 1)
	for _, forged := range []graphcore.Entry{
		message, altered, carla.Sign(string(other.ID), message),
		graphcore.Review{Author: id, Action: graphcore.ActionAccept, Item: "a", Name: "b"}.Entry(),
		graphcore.Member{Name: "Not Carla"}.Entry(id),
	} {
		wantRefused(t, s, access, forged, "lacks their signature")
	}
	wantRefused(t, s, access, graphcore.Redact([]graphcore.Entry{message}, []string{message.ID()})[0], "stub")

	person := syncdtest.Visit(t, s.As(access.Tokens.Edit), access.ID, "Carla")
	st.Must(t, person.Post(message, graphcore.Member{Name: "Carla"}.Entry(id), graphcore.Message{Author: "build-bot", Text: "The tests pass"}.Entry()))
	person.Flush()

	// A copy keeps the first id, so her entries hold in it, and she can go on signing.
	file := saved(t, s.Client, access.ID)
	copied := must(s.Client.Import(t.Context(), bytes.NewReader(file), nil))
	person = syncdtest.Visit(t, s.As(copied.Tokens.Edit), copied.ID, "Carla")
	person.Say("And in the copy")
	person.Flush()
	report := must(roomfile.Verify(saved(t, s.Client, copied.ID)))
	st.Equal(t, []docid.ID{report.FirstID}, access.ID)
	st.Equal(t, report.Authors, roomfile.Author{ID: id, Name: "Carla", Verified: true, Entries: 2}, roomfile.Author{ID: "build-bot", Entries: 1})
}

func TestForgedEntriesAreRefusedAtImportAndRestore(t *testing.T) {
	s := syncdtest.Start(t)
	forged := graphcore.Message{Author: roomtest.Person("Carla").Member(), Text: "I agree"}.Entry()
	_, changes, err := roomfile.Compose(graphcore.Room{Title: "Forged"}, []graphcore.Entry{forged})
	st.Must(t, err)
	if _, err := s.Client.Import(t.Context(), bytes.NewReader(must(room.Save(changes))), nil); err == nil || !strings.Contains(err.Error(), "lacks their signature") {
		t.Fatalf("the import gave %v", err)
	}

	// What is stored is not verified again, but a backup of it is.
	access, doc := s.NewRoom("Tampered"), room.New()
	must(doc.Apply(syncdtest.Join(t, s.Client).Fetch(access.ID)[0]))
	st.Write(t, s.Store, access.ID, string(must(doc.Write(forged))[0].Raw))
	s.Restart()
	st.Equal(t, []int{s.CountChanges(access.ID)}, 2)
	file := backUp(t, s)
	if err := must(backup.Verify(bytes.NewReader(file))).Damage(); err == nil || !strings.Contains(err.Error(), "lacks their signature") {
		t.Fatalf("the backup gave %v", err)
	}
	restored := syncdtest.Start(t)
	restore(t, restored, file)
	st.Equal(t, []int{restored.CountChanges(access.ID)}, 1)
}

func TestAPersonsListOfRooms(t *testing.T) {
	s := syncdtest.Start(t)
	access, person := s.NewRoom("Sponsor"), s.As(strings.Repeat("ab", 32))
	put := func(client api.Client, version uint64, data, roomToken string) int {
		return status(t, client, http.MethodPut, api.RoomListPath, api.RoomList{Version: version, Data: []byte(data), RoomToken: roomToken})
	}
	get := func(client api.Client) []any {
		var list api.RoomList
		st.Must(t, client.Call(t.Context(), http.MethodGet, api.RoomListPath, nil, &list))
		return []any{int(list.Version), string(list.Data)}
	}
	st.Equal[any](t, get(person), 0, "")
	st.Equal(t, []int{
		put(s.As(access.Tokens.Owner), 0, "one", access.Tokens.View), put(person, 0, "one", ""), put(person, 0, "one", s.Key),
		put(person, 0, strings.Repeat("x", roomlist.MaxSize+1), access.Tokens.View),
		put(person, 0, "one", access.Tokens.View), put(person, 0, "from another device", access.Tokens.View),
		put(person, 1, strings.Repeat("x", roomlist.MaxSize), ""), put(person, 2, "three", ""),
	}, 401, 401, 401, 413, 200, 409, 200, 200)
	st.Equal[any](t, get(s.As(strings.Repeat("cd", 32))), 0, "")

	file, restored := backUp(t, s), syncdtest.Start(t)
	restore(t, restored, file)
	st.Equal[any](t, get(restored.As(person.Token)), 3, "three")
	put(person, 3, "four", "")
	restore(t, s, file)
	st.Equal[any](t, get(person), 4, "four")

	count := must(s.Store.List(t.Context(), "roomlist-sponsor."))[0]
	must(s.Store.Swap(t.Context(), count.Key, []byte("1000"), count.Revision))
	stranger := s.As(strings.Repeat("ef", 32))
	st.Equal(t, []int{put(stranger, 0, "one", access.Tokens.View), put(stranger, 0, "one", access.Tokens.Edit)}, 403, 200)
}

// BenchmarkSignatures times the server's check of a change with one message.
func BenchmarkSignatures(b *testing.B) {
	carla := roomtest.Person("Carla")
	for name, author := range map[string]string{"unsigned": "build-bot", "signed": carla.Member()} {
		b.Run(name, func(b *testing.B) {
			id, changes, err := roomfile.Compose(graphcore.Room{Title: "Signed"}, nil)
			st.Must(b, err)
			doc := room.New()
			must(doc.Apply(changes[0]))
			for i := range b.N {
				message := graphcore.Message{Author: author, Clock: int64(i), Text: strings.Repeat("Postgres can hold them. ", 4)}
				changes = append(changes, must(doc.Write(carla.Sign(string(id), message.Entry())))...)
			}
			checked, guard := check.New(check.Room, check.DefaultLimits), new(room.Guard)
			b.ResetTimer()
			for _, c := range changes {
				must(checked.AddIf(c, guard.Check))
				guard.Note(c)
			}
			b.ReportMetric(float64(len(changes[b.N].Raw)), "bytes/change")
		})
	}
}
