package backup_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"github.com/synapse-rooms/synapse/crdt/change"
	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/backup"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/store"
	"github.com/synapse-rooms/synapse/syncd/store/badgerstore"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func noChanges() error { return nil }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// site is a server's storage.
type site struct {
	store.Store
	*catalog.Catalog
	t testing.TB
}

func newSite(t testing.TB) site { return openSite(t, t.TempDir()) }

func openSite(t testing.TB, dir string) site {
	s := site{t: t, Store: must(badgerstore.Open(dir, badgerstore.Options{}))}
	s.Catalog = must(catalog.Open(t.Context(), s.Store, "key"))
	t.Cleanup(s.close)
	return s
}

func (s site) close() {
	s.Catalog.Close()
	st.Must(s.t, s.Store.Close())
}

// asChanges makes a change of each text, with the text as its message.
func asChanges(texts []string) (changes []string) {
	for _, text := range texts {
		actor := sha256.Sum256([]byte(text))
		changes = append(changes, string(change.Encode(change.Draft{Actor: actor[:8], Seq: 1, StartOp: 1, Message: text}).Raw))
	}
	return changes
}

func (s site) write(id docid.ID, texts ...string) { st.Write(s.t, s.Store, id, asChanges(texts)...) }

func (s site) read(id docid.ID) (texts []string) {
	for _, raw := range st.Read(s.t, s.Store, id) {
		texts = append(texts, string(must(change.Parse([]byte(raw))).Message))
	}
	return texts
}

func (s site) room(id docid.ID, texts ...string) catalog.Tokens {
	tokens := must(s.AddRoom(s.t.Context(), id, "Title of "+string(id), "en", noChanges))
	s.write(id, texts...)
	return tokens
}

func (s site) backup() []byte {
	var file bytes.Buffer
	st.Must(s.t, backup.Write(s.t.Context(), s.Store, &file))
	return file.Bytes()
}

func (s site) restore(file []byte) backup.Restored {
	return must(must(backup.Verify(bytes.NewReader(file))).Restore(s.t.Context(), bytes.NewReader(file), s.Store))
}

func (s site) opens(tokens ...string) (answers []bool) {
	for _, token := range tokens {
		_, err := s.Authorize(s.t.Context(), token)
		answers = append(answers, err == nil)
	}
	return answers
}

func TestARestoreIntoNothingGivesEverythingBack(t *testing.T) {
	ctx, from, to := t.Context(), newSite(t), newSite(t)
	texts := slices.Concat(st.Numbered(strings.Repeat("x", 500), 3000), []string{strings.Repeat("x", 3<<20), "last"})
	tokens, deleted := from.room("a", texts...), from.room("gone", "secret")
	st.Must(t, from.DeleteRoom(ctx, "gone"))
	from.write("plain", "one", "two")
	app := must(from.CreateAppToken(ctx, "notes"))

	file := from.backup()
	v := must(backup.Verify(bytes.NewReader(file)))
	st.Equal(t, []int{v.Rooms, v.PlainDocuments, v.Changes, int(v.Size)}, 1, 1, len(texts)+2, len(file))
	if bytes.Contains(file, []byte("secret")) || bytes.Contains(file, []byte("Title of gone")) {
		t.Error("the backup holds a deleted room")
	}
	st.Equal(t, []int{to.restore(file).Added, to.restore(file).Added}, v.Changes, 0)
	st.Equal(t, to.read("a"), texts...)
	st.Equal(t, to.read("plain"), "one", "two")
	st.Equal(t, must(to.Rooms(ctx)), must(from.Rooms(ctx))...)
	st.Equal(t, to.opens(tokens.Owner, tokens.Edit, tokens.View, app.Token), true, true, true, true)
	_, err := to.Authorize(ctx, deleted.Owner)
	st.WantError(t, err, catalog.ErrDeleted)
}

func TestAnOldBackupUndoesNothing(t *testing.T) {
	ctx, s := t.Context(), newSite(t)
	old, deleted, app := s.room("a", "one"), s.room("gone", "secret"), must(s.CreateAppToken(ctx, "notes"))
	file := s.backup()
	renewed := must(s.Renew(ctx, "a", catalog.RoleEdit, old.Owner, ""))
	st.Must(t, s.DeleteRoom(ctx, "gone"))
	st.Must(t, s.RevokeAppToken(ctx, app.ID))
	s.write("a", "two")
	later := s.room("later", "new")

	st.Equal(t, s.restore(file).StayedDeleted, "gone")
	st.Equal(t, s.opens(old.Edit, deleted.Owner, app.Token, renewed.Edit, old.View, later.Owner), false, false, false, true, true, true)
	st.Equal(t, slices.Concat(s.read("a"), s.read("gone"), s.read("later")), "one", "two", "new")
}

func TestSitesThatPartedAreJoined(t *testing.T) {
	ctx, here, there := t.Context(), newSite(t), newSite(t)
	old, kept, app := here.room("a", "shared"), here.room("b", "kept"), must(here.CreateAppToken(ctx, "notes"))
	there.restore(here.backup())
	here.write("a", "from here")
	there.write("a", "from there")
	edit, view := must(here.Renew(ctx, "a", catalog.RoleEdit, old.Owner, "")).Edit, must(there.Renew(ctx, "a", catalog.RoleView, old.Owner, "")).View
	st.Must(t, there.DeleteRoom(ctx, "b"))
	st.Must(t, there.RevokeAppToken(ctx, app.ID))

	st.Equal(t, here.restore(there.backup()).Stayed, "b")
	st.Equal(t, append(here.read("a"), here.read("b")...), "shared", "from here", "from there", "kept")
	st.Equal(t, here.opens(old.Edit, old.View, app.Token, edit, view, kept.Owner), false, false, false, true, true, true)
}

// Two sites renew links and take each other's backups, in any order.
func TestNoRestoreRevivesATokenOrPartsAnOwnerFromTheLinks(t *testing.T) {
	ctx, rooms := t.Context(), 0
	sites := []site{newSite(t), newSite(t)}
	rapid.Check(t, func(t *rapid.T) {
		rooms++
		id := docid.ID(fmt.Sprint("room", rooms))
		first := must(sites[0].AddRoom(ctx, id, "", "en", noChanges))
		copyRoom := func(from, to site) {
			contents := must(catalog.ReadContents(ctx, from.Store))
			for other := range contents.Rooms {
				if other != string(id) {
					delete(contents.Rooms, other)
				}
			}
			must(contents.MergeInto(ctx, to.Store))
		}
		copyRoom(sites[0], sites[1])
		owners, revoked := []string{first.Owner}, [2][]string{}
		current := func(s site) []string {
			i := slices.Index(s.opens(owners...), true)
			if i < 0 {
				t.Fatal("no owner token works")
			}
			links := must(s.Links(ctx, id, owners[i]))
			return []string{links.Owner, links.Edit, links.View}
		}
		for range 4 {
			i := rapid.IntRange(0, 1).Draw(t, "site")
			before := current(sites[i])
			if role := rapid.SampledFrom([]catalog.Role{"", "", "owner", "edit", "view"}).Draw(t, "renew"); role == "" {
				copyRoom(sites[1-i], sites[i])
			} else {
				owners = append(owners, must(sites[i].Renew(ctx, id, role, before[0], "")).Owner)
			}
			after := current(sites[i])
			revoked[i] = append(revoked[i], slices.DeleteFunc(before, func(token string) bool { return slices.Contains(after, token) })...)
			if slices.Contains(sites[i].opens(revoked[i]...), true) || slices.Contains(sites[i].opens(after...), false) {
				t.Fatal("a revoked token works, or a shown link does not")
			}
		}
	})
}

func TestABackupOfABusyStoreHoldsAllThatWasAcknowledged(t *testing.T) {
	from, to := newSite(t), newSite(t)
	texts := st.Numbered(strings.Repeat("x", 300), 6000)
	f := st.Follow(t, from.Store, "a")
	f.Post(asChanges(texts)...)
	acknowledged := len(f.Await(1000))
	to.restore(from.backup())
	got := to.read("a")
	st.Equal(t, got, texts[:max(len(got), acknowledged)]...)
}

// An earlier release copied whatever its store held, under a checksum that is right.
func TestDamageInsideABackupIsNamedAndNotRestored(t *testing.T) {
	from, to := newSite(t), newSite(t)
	from.room("a", "intact", "to be damaged")
	from.room("b", "bystander")
	file := bytes.Replace(from.backup(), []byte("to be damaged"), []byte("to be Damaged"), 1)
	sum := sha256.Sum256(file[:len(file)-sha256.Size])
	copy(file[len(file)-sha256.Size:], sum[:])

	err := must(backup.Verify(bytes.NewReader(file))).Damage()
	st.WantError(t, err, store.ErrDamaged)
	if !strings.Contains(err.Error(), "document a ") || strings.Contains(err.Error(), "document b ") {
		t.Error(err)
	}
	to.restore(file)
	st.Equal(t, append(to.read("a"), to.read("b")...), "intact", "bystander")
}

func smallBackup(t testing.TB) []byte {
	s := newSite(t)
	s.room("a", "one", "two")
	return s.backup()
}

func TestEveryFlippedBitAndEveryCutIsCaught(t *testing.T) {
	file := smallBackup(t)
	refuse := func(what string, at int, damaged []byte) {
		if _, err := backup.Verify(bytes.NewReader(damaged)); err == nil {
			t.Fatalf("a %s at byte %d passed", what, at)
		}
	}
	for at := range file {
		refuse("cut", at, file[:at])
		for bit := range 8 {
			damaged := bytes.Clone(file)
			damaged[at] ^= 1 << bit
			refuse("flip", at, damaged)
		}
	}
	refuse("stray byte", len(file), append(file, 0))
}

func TestARefusalNamesItsCause(t *testing.T) {
	file := smallBackup(t)
	for want, given := range map[error][]byte{
		backup.ErrNotBackup:  []byte("Ana: hello\n"),
		backup.ErrCutShort:   file[:len(file)/2],
		backup.ErrDamaged:    bytes.Replace(file, []byte("Title of a"), []byte("Title of b"), 1),
		store.ErrNewerFormat: bytes.Replace(file, []byte("backup 1"), []byte("backup 2"), 1),
	} {
		_, err := backup.Verify(bytes.NewReader(given))
		st.WantError(t, err, want)
	}
}

func FuzzVerify(f *testing.F) {
	f.Add(smallBackup(f))
	f.Fuzz(func(t *testing.T, file []byte) {
		if v, err := backup.Verify(bytes.NewReader(file)); err == nil && v.Size != int64(len(file)) {
			t.Fatalf("verified %d of %d bytes", v.Size, len(file))
		}
	})
}

// BenchmarkTenThousandRooms uses rooms of 30 changes of 300 bytes.
func BenchmarkTenThousandRooms(b *testing.B) {
	dir := b.TempDir()
	s, texts := openSite(b, dir), st.Numbered(strings.Repeat("x", 294), 30)
	var creating errgroup.Group
	creating.SetLimit(64)
	for i := range 10_000 {
		creating.Go(func() error {
			s.room(docid.ID(fmt.Sprint("room", i)), texts...)
			return nil
		})
	}
	st.Must(b, creating.Wait())
	file := s.backup()
	b.Run("backup", func(b *testing.B) {
		b.SetBytes(int64(len(file)))
		for b.Loop() {
			st.Must(b, backup.Write(b.Context(), s.Store, io.Discard))
		}
	})
	b.Run("restore", func(b *testing.B) {
		b.SetBytes(int64(len(file)))
		for b.Loop() {
			newSite(b).restore(file)
		}
	})
	s.close()
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			openSite(b, dir).close()
		}
	})
}
