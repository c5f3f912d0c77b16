package catalog_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/catalog"
	"github.com/synapse-rooms/synapse/syncd/store"
	"github.com/synapse-rooms/synapse/syncd/store/badgerstore"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const key = "the.server.key"

func noChanges() error { return nil }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newStore(t testing.TB) store.Store {
	s := must(badgerstore.Open(t.TempDir(), badgerstore.Options{}))
	t.Cleanup(func() { st.Must(t, s.Close()) })
	return s
}

func open(t testing.TB, s store.Store) *catalog.Catalog {
	c := must(catalog.Open(t.Context(), s, key))
	t.Cleanup(c.Close)
	return c
}

// roles says what each token opens: a role, or "no".
func roles(t *testing.T, c *catalog.Catalog, tokens ...string) (found []catalog.Role) {
	for _, token := range tokens {
		grant, err := c.Authorize(t.Context(), token)
		if err != nil {
			st.WantError(t, err, catalog.ErrBadToken)
			grant.Role = "no"
		}
		found = append(found, grant.Role)
	}
	return found
}

func TestATokenOpensItsOwnRoomInItsOwnRole(t *testing.T) {
	c := open(t, newStore(t))
	a := must(c.AddRoom(t.Context(), "a", "First", "es", noChanges))
	must(c.AddRoom(t.Context(), "b", "Second", "en", noChanges))
	st.Equal(t, roles(t, c, key, a.Owner, a.Edit, a.View), "key", "owner", "edit", "view")
	if grant := must(c.Authorize(t.Context(), a.Edit)); grant.Room != "a" {
		t.Fatalf("%+v", grant)
	}
	for _, token := range []string{"", ".", "a", "a.", "b" + a.Owner[1:], a.Owner + "x", "app." + a.Owner, "app.", "*.x", ">.", "a b.c", strings.Repeat("a", 1<<16) + ".x"} {
		st.Equal(t, roles(t, c, token), "no")
	}

	if room := must(c.Room(t.Context(), "a")); room.Title != "First" || room.Language != "es" || !slices.Contains(must(c.Rooms(t.Context())), room) {
		t.Fatalf("%+v", room)
	}
	_, err := c.Room(t.Context(), "c")
	st.WantError(t, err, catalog.ErrNotFound)
	_, err = c.AddRoom(t.Context(), "a", "Again", "en", noChanges)
	st.WantError(t, err, catalog.ErrExists)
}

func TestNoSecretIsStored(t *testing.T) {
	s := newStore(t)
	c := open(t, s)
	tokens, app := must(c.AddRoom(t.Context(), "a", "", "en", noChanges)), must(c.CreateAppToken(t.Context(), "notes"))
	st.Must(t, catalog.AgreeOnKey(t.Context(), s, key, false))
	for _, value := range must(s.List(t.Context(), "")) {
		for _, secret := range []string{key, tokens.Owner, tokens.Edit, tokens.View, app.Token} {
			if strings.Contains(string(value.Data), secret[len(secret)-12:]) {
				t.Errorf("%s holds a secret", value.Key)
			}
		}
	}
}

func TestRenewalRevokesWhatItReplaces(t *testing.T) {
	ctx, c := t.Context(), open(t, newStore(t))
	first := must(c.AddRoom(ctx, "a", "", "en", noChanges))
	second := must(c.Renew(ctx, "a", catalog.RoleEdit, first.Owner, ""))
	st.Equal(t, roles(t, c, first.Owner, first.Edit, first.View, second.Edit), "owner", "no", "view", "edit")
	st.Equal(t, []catalog.Tokens{must(c.Links(ctx, "a", first.Owner))}, second)

	for _, token := range []string{second.Edit, second.View, key} {
		_, err := c.Links(ctx, "a", token)
		st.WantError(t, err, catalog.ErrNotOwner)
	}
	_, err := c.Renew(ctx, "a", catalog.RoleView, second.Edit, "")
	st.WantError(t, err, catalog.ErrBadToken)
	_, err = c.Renew(ctx, "a", catalog.RoleKey, second.Owner, "")
	st.WantError(t, err, catalog.ErrBadRole)

	third := must(c.Renew(ctx, "a", catalog.RoleOwner, second.Owner, ""))
	st.Equal(t, roles(t, c, second.Owner, second.Edit, second.View, third.Owner, third.Edit, third.View), "no", "no", "no", "owner", "edit", "view")
	fourth := must(c.Renew(ctx, "a", catalog.RoleView, key, ""))
	st.Equal(t, roles(t, c, third.Owner, third.Edit, third.View, fourth.Owner), "no", "no", "no", "owner")
}

func TestAnOwnerMayChooseTheNextOwnerToken(t *testing.T) {
	ctx, c := t.Context(), open(t, newStore(t))
	first := must(c.AddRoom(ctx, "a", "", "en", noChanges))
	secret := strings.Repeat("A", 26)
	for _, bad := range []string{first.Owner, secret, "b." + secret, "a." + secret[1:], "a." + secret + "1"} {
		_, err := c.Renew(ctx, "a", catalog.RoleOwner, first.Owner, bad)
		st.WantError(t, err, catalog.ErrBadOwnerToken)
	}
	must(c.Renew(ctx, "a", catalog.RoleOwner, first.Owner, "a."+secret))
	st.Equal(t, roles(t, c, first.Owner, first.Edit, "a."+secret), "no", "no", "owner")
}

func TestATitleChangesUntilTheRoomIsDeleted(t *testing.T) {
	ctx, s := t.Context(), newStore(t)
	c := open(t, s)
	must(c.AddRoom(ctx, "a", "First", "es", noChanges))
	st.Must(t, c.SetTitle(ctx, "a", "Second"))
	room := must(c.Room(ctx, "a"))
	st.Equal(t, []string{room.Title, room.Language}, "Second", "es")
	st.Must(t, c.DeleteRoom(ctx, "a"))
	st.WantError(t, c.SetTitle(ctx, "a", "Third"), catalog.ErrDeleted)
	st.WantError(t, c.SetTitle(ctx, "b", "Third"), catalog.ErrNotFound)
	st.Equal(t, []int{len(must(s.List(ctx, store.LabelPrefix)))}, 0)
}

func TestAnInterruptedRoomIsWholeOrAbsent(t *testing.T) {
	ctx, s := t.Context(), newStore(t)
	for _, id := range []docid.ID{"absent", "whole"} {
		_, err := open(t, s).AddRoom(ctx, id, "Title", "en", func() error {
			if id == "whole" {
				st.Write(t, s, id, "changes")
			}
			return context.Canceled
		})
		st.WantError(t, err, context.Canceled)
	}
	c := open(t, s)
	st.Equal(t, must(c.Rooms(ctx)), must(c.Room(ctx, "whole")))
	st.Equal(t, []int{must(catalog.ReadContents(ctx, s)).LiveRooms()}, 1)
	_, err := c.Room(ctx, "absent")
	st.WantError(t, err, catalog.ErrNotFound)
	_, err = c.AddRoom(ctx, "whole", "Again", "en", noChanges)
	st.WantError(t, err, catalog.ErrExists)
	st.Equal(t, roles(t, c, must(c.AddRoom(ctx, "absent", "Again", "en", noChanges)).Owner), "owner")
}

func TestWhatAnInterruptedRoomLeftIsRemovedLater(t *testing.T) {
	ctx, s := t.Context(), newStore(t)
	must(s.Swap(ctx, "room.a", []byte(`{"createdAt": 1, "creating": true}`), 0))
	must(s.Swap(ctx, store.LabelKey("a"), []byte(`{"title": "Old"}`), 0))
	open(t, s)
	st.Equal(t, []int{len(must(s.List(ctx, store.RoomPrefix))), len(must(s.List(ctx, store.LabelPrefix)))}, 0, 0)
}

func TestRenewalsAtOnceUndoNoneOfEachOther(t *testing.T) {
	c := open(t, newStore(t))
	tokens := must(c.AddRoom(t.Context(), "a", "", "en", noChanges))
	for range 20 {
		var edit, view string
		var renewing sync.WaitGroup
		renewing.Go(func() { edit = must(c.Renew(t.Context(), "a", catalog.RoleEdit, tokens.Owner, "")).Edit })
		renewing.Go(func() { view = must(c.Renew(t.Context(), "a", catalog.RoleView, tokens.Owner, "")).View })
		renewing.Wait()
		st.Equal(t, roles(t, c, edit, view), "edit", "view")
	}
}

func TestAppTokensWorkUntilRevoked(t *testing.T) {
	ctx, c := t.Context(), open(t, newStore(t))
	kept, revoked := must(c.CreateAppToken(ctx, "kept")), must(c.CreateAppToken(ctx, "revoked"))
	var changed st.Inbox
	c.OnChange(func(id string) { changed.Add(id + " " + string(roles(t, c, revoked.Token)[0])) })
	st.Must(t, c.RevokeAppToken(ctx, revoked.ID))
	changed.Await(t, revoked.ID+" no")
	st.Equal(t, []catalog.Grant{must(c.Authorize(ctx, kept.Token))}, catalog.Grant{Role: catalog.RoleApp, App: kept.ID})
	kept.Token = ""
	st.Equal(t, must(c.AppTokens(ctx)), kept)
	st.WantError(t, c.RevokeAppToken(ctx, "unknown"), catalog.ErrNotFound)
}

func TestADeletionIsFinishedAfterACrashAndLastsForGood(t *testing.T) {
	ctx, s := t.Context(), newStore(t)
	c := open(t, &failingOnce{Store: s})
	tokens := must(c.AddRoom(ctx, "a", "Secret title", "en", noChanges))
	st.Write(t, s, "a", "secret")
	st.WantError(t, c.DeleteRoom(ctx, "a"), store.ErrDiskFull)
	_, err := c.Authorize(ctx, tokens.Owner)
	st.WantError(t, err, catalog.ErrDeleted)

	c = open(t, s)
	st.Equal(t, st.Read(t, s, "a"))
	st.Equal(t, must(c.Rooms(ctx)))
	for _, value := range must(s.List(ctx, "")) {
		if strings.Contains(string(value.Data), "Secret") {
			t.Errorf("%s still holds the title", value.Key)
		}
	}
	_, err = c.AddRoom(ctx, "a", "", "en", noChanges)
	st.WantError(t, err, catalog.ErrDeleted)
	_, err = c.Renew(ctx, "a", catalog.RoleOwner, key, "")
	st.WantError(t, err, catalog.ErrDeleted)
	st.WantError(t, c.DeleteRoom(ctx, "b"), catalog.ErrNotFound)
}

// failingOnce is a store whose first erasure fails.
type failingOnce struct {
	store.Store
	failed bool
}

func (f *failingOnce) Erase(ctx context.Context, doc docid.ID) error {
	if !f.failed {
		f.failed = true
		return store.ErrDiskFull
	}
	return f.Store.Erase(ctx, doc)
}

func TestTheNextDeletionFinishesOneThatFailed(t *testing.T) {
	ctx, s := t.Context(), newStore(t)
	c := open(t, &failingOnce{Store: s})
	for _, id := range []docid.ID{"a", "b"} {
		must(c.AddRoom(ctx, id, "", "en", noChanges))
		st.Write(t, s, id, "secret")
	}
	st.WantError(t, c.DeleteRoom(ctx, "a"), store.ErrDiskFull)
	st.Must(t, c.DeleteRoom(ctx, "b"))
	st.Equal(t, must(s.Docs(ctx)))
}

func TestTheStorageIDLastsUntilARestore(t *testing.T) {
	s := newStore(t)
	c := open(t, s)
	first := c.StorageID()
	if open(t, s).StorageID() != first || open(t, newStore(t)).StorageID() == first {
		t.Fatal("the id must belong to the data")
	}
	must(catalog.Contents{}.MergeInto(t.Context(), s))
	if c.StorageID() == first {
		t.Fatal("a restore kept the id")
	}
}

func TestNodesMustAgreeOnTheKey(t *testing.T) {
	ctx, s := t.Context(), newStore(t)
	st.Must(t, catalog.AgreeOnKey(ctx, s, "one", false))
	st.Must(t, catalog.AgreeOnKey(ctx, s, "one", false))
	st.WantError(t, catalog.AgreeOnKey(ctx, s, "two", false), catalog.ErrOtherKey)
	st.Must(t, catalog.AgreeOnKey(ctx, s, "two", true))
	st.WantError(t, catalog.AgreeOnKey(ctx, s, "one", false), catalog.ErrOtherKey)
}

func BenchmarkAuthorize(b *testing.B) {
	c := open(b, newStore(b))
	token := must(c.AddRoom(b.Context(), "a", "", "en", noChanges)).View
	for b.Loop() {
		must(c.Authorize(b.Context(), token))
	}
}
