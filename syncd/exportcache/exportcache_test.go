package exportcache_test

import (
	"fmt"
	"testing"

	"github.com/synapse-rooms/synapse/roomfile"
	"github.com/synapse-rooms/synapse/syncd/exportcache"
	"github.com/synapse-rooms/synapse/syncd/store"
	"github.com/synapse-rooms/synapse/syncd/store/badgerstore"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
)

func TestTheCacheIsBoundedAndForgetsARoomThatIsRedactedOrDeleted(t *testing.T) {
	values, err := badgerstore.Open(t.TempDir(), badgerstore.Options{})
	st.Must(t, err)
	defer values.Close()
	cache, err := exportcache.New(t.Context(), values)
	st.Must(t, err)
	defer cache.Close()
	write := func(key string) {
		_, err := values.Swap(t.Context(), key, []byte("{}"), 0)
		st.Must(t, err)
	}
	render := func(key exportcache.Key, data []byte, meanwhile func()) {
		_, err := cache.Make(key, func() (exportcache.Export, error) {
			meanwhile()
			return exportcache.Export{File: roomfile.File{Data: data}, End: 7}, nil
		})
		st.Must(t, err)
	}
	wantKept := func(key exportcache.Key, want bool) {
		t.Helper()
		if _, kept := cache.Get(key, 7); kept != want {
			t.Errorf("%v: kept is %v", key, kept)
		}
	}

	words := []byte("words")
	redacted, deleted, late, other := exportcache.Key{Room: "a"}, exportcache.Key{Room: "b"}, exportcache.Key{Room: "c"}, exportcache.Key{Room: "d"}
	for _, key := range []exportcache.Key{redacted, deleted, other} {
		render(key, words, func() {})
	}
	write(store.HistoryPrefix + "a")
	write(store.RoomPrefix + "b")
	render(late, words, func() { write(store.HistoryPrefix + "c") })
	for _, key := range []exportcache.Key{redacted, deleted, late, other} {
		wantKept(key, key == other)
	}
	if _, kept := cache.Get(other, 8); kept {
		t.Error("an export was given for a room that has grown since")
	}

	// The export that is in use outlasts the others, whether they are many or large.
	form := func(n int) exportcache.Key { return exportcache.Key{Room: "e", Form: fmt.Sprint(n)} }
	for count, data := range map[int][]byte{300: words, 3: make([]byte, 100<<20)} {
		for n := range count {
			render(form(n), data, func() {})
			wantKept(other, true)
		}
		wantKept(form(0), false)
		wantKept(form(count-1), true)
	}
}
