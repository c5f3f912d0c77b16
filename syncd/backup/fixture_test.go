package backup_test

import (
	"encoding/json"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
	"github.com/synapse-rooms/synapse/syncd/syncdtest"
)

// The fixtures were written by a real server. Never make them again: every later
// release must open them as they are. A new format adds a folder.
const fixture = "testdata/format-1/"

func TestADataFolderOfFormat1Opens(t *testing.T) {
	dir := t.TempDir()
	st.Must(t, os.CopyFS(dir, os.DirFS(fixture+"store")))
	serveFixture(t, dir)
}

func TestABackupOfFormat1Restores(t *testing.T) {
	dir := t.TempDir()
	s := openSite(t, dir)
	s.restore(must(os.ReadFile(fixture + "rooms.backup")))
	s.close()
	serveFixture(t, dir)
}

func serveFixture(t *testing.T, dir string) {
	var tokens struct{ Owner, Edit, Revoked, Large, Deleted, App string }
	st.Must(t, json.Unmarshal(must(os.ReadFile(fixture+"tokens.json")), &tokens))
	roomOf := func(token string) string { return token[:strings.IndexByte(token, '.')] }

	s := openSite(t, dir)
	st.Equal(t, s.opens(tokens.Owner, tokens.Edit, tokens.App, tokens.Revoked), true, true, true, false)
	launch := docid.ID(roomOf(tokens.Owner))
	st.Equal(t, []string{must(s.Links(t.Context(), launch, tokens.Owner)).Edit, must(s.Room(t.Context(), launch)).Title}, tokens.Edit, "Launch")
	_, err := s.Authorize(t.Context(), tokens.Deleted)
	st.WantError(t, err, catalog.ErrDeleted)
	s.close()

	server := syncdtest.Start(t)
	server.Stop()
	server.Dir = dir
	server.Restart()
	for token, want := range map[string]string{tokens.Edit: "nobody is on call at the weekend", tokens.Large: strings.Repeat("part 9 ", 1999)} {
		record := must(server.As(token).Export(syncdtest.Context(t), docid.ID(roomOf(token)), url.Values{"format": {"json"}}))
		if !strings.Contains(string(record), want) {
			t.Errorf("the room lacks %.40q", want)
		}
	}
}
