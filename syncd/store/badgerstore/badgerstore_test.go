package badgerstore

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/dgraph-io/badger/v4"
	"go.uber.org/goleak"

	"github.com/synapse-rooms/synapse/syncd/store"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
)

func TestMain(m *testing.M) {
	if dir := os.Getenv(victimEnv); dir != "" {
		writeUntilKilled(dir)
	}
	goleak.VerifyTestMain(m)
}

func open(t testing.TB, dir string, o Options) *Store {
	t.Helper()
	s, err := Open(dir, o)
	st.Must(t, err)
	t.Cleanup(func() { st.Must(t, s.Close()) })
	return s
}

func TestContract(t *testing.T) {
	st.Run(t, st.Engine{New: func(t *testing.T) func() (store.Store, error) {
		dir := t.TempDir()
		return func() (store.Store, error) { return Open(dir, Options{}) }
	}})
}

func TestALockedFolderNamesTheCure(t *testing.T) {
	dir := t.TempDir()
	open(t, dir, Options{})
	_, err := Open(dir, Options{})
	st.WantError(t, err, ErrLocked)
	if !strings.Contains(err.Error(), "--data") || strings.Contains(err.Error(), "\n") {
		t.Fatal(err)
	}
}

func TestANewerFormatIsRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	st.Must(t, os.WriteFile(filepath.Join(dir, formatFile), fmt.Appendln(nil, format+1), 0o600))
	_, err := Open(dir, Options{})
	st.WantError(t, err, store.ErrNewerFormat)
	_, err = os.Stat(filepath.Join(dir, badger.ManifestFilename))
	st.WantError(t, err, os.ErrNotExist)
}

func TestEmptyLogFilesFromAKillDoNotStopAStart(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, Options{})
	st.Write(t, s, "a", "kept")
	st.Must(t, s.Close())
	for _, name := range []string{"00007.mem", "000007.vlog"} {
		st.Must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	st.Equal(t, st.Read(t, open(t, dir, Options{}), "a"), "kept")
}

func TestEraseLeavesNoTraceInTheFiles(t *testing.T) {
	dir := t.TempDir()
	const secret = "the-merger-is-off"
	var s *Store
	// Each restart leaves a table behind; the last round stays in Badger's log.
	for round := range 5 {
		if s != nil {
			st.Must(t, s.Close())
		}
		s = open(t, dir, Options{})
		st.Write(t, s, "doomed", append(st.Numbered(secret, 50), strings.Repeat(secret, 20_000))...)
		st.Write(t, s, "kept", st.Numbered("innocent", 50)...)
		st.Must(t, s.PutSnapshot(t.Context(), "doomed", bytes.Repeat([]byte(secret), 1+round%2*20_000)))
	}
	_, err := s.Swap(t.Context(), store.LabelKey("doomed"), []byte(secret), 0)
	st.Must(t, err)
	var large *largeValue
	st.Must(t, s.view(t.Context(), func(txn *badger.Txn) error {
		item, err := txn.Get(batchKey("doomed", 51))
		st.Must(t, err)
		large, err = readLarge("doomed", item)
		return err
	}))
	st.Eventually(t, "the scan finds what is there", func() bool {
		return st.OnDisk(t, dir, []byte(secret)) && st.OnDisk(t, dir, large.Key[:])
	})

	st.Must(t, s.Erase(t.Context(), "doomed"))
	if st.OnDisk(t, dir, []byte(secret)) || st.OnDisk(t, dir, large.Key[:]) {
		t.Fatal("the erased document, or the key to a part of it, is still in a file")
	}
	if n := len(st.Read(t, s, "kept")); n != 250 {
		t.Fatalf("%d of another document's 250 changes are left", n)
	}
}

func valueLogBytes(t *testing.T, dir string) (total int64) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.vlog"))
	st.Must(t, err)
	for _, path := range paths {
		info, err := os.Stat(path)
		st.Must(t, err)
		total += info.Sys().(*syscall.Stat_t).Blocks * 512
	}
	return total
}

func TestReplacedSnapshotsLeaveTheValueLog(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, Options{})
	st.Write(t, s, "a", st.Noise(1<<20))
	snapshot := []byte(st.Noise(4 << 20))
	for range 8 {
		st.Must(t, s.PutSnapshot(t.Context(), "a", snapshot))
	}
	before := valueLogBytes(t, dir)
	// Badger learns what is dead from a compaction, which an erasure brings on.
	st.Write(t, s, "b", "soon gone")
	st.Must(t, s.Erase(t.Context(), "b"))
	if after := valueLogBytes(t, dir); after > before/2 {
		t.Fatalf("the value log went from %d to %d bytes", before, after)
	}
	got, err := s.Snapshot(t.Context(), "a")
	st.Must(t, err)
	st.Equal(t, append(st.Read(t, s, "a"), string(got)), st.Noise(1<<20), string(snapshot))
}

func TestPiecesOfAnUnfinishedValueAreDroppedAtStart(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, Options{})
	_, err := s.writePieces("a", []byte(st.Noise(2<<20)))
	st.Must(t, errors.Join(err, s.Close()))
	st.Must(t, open(t, dir, Options{}).view(t.Context(), func(txn *badger.Txn) error {
		if left := keysUnder(txn, nil); len(left) > 1 || left[0][0] != kindClock {
			t.Errorf("keys are left: %q", left)
		}
		return nil
	}))
}

func TestAFullDiskRefusesChangesAllowsDeletionAndRecovers(t *testing.T) {
	dir := t.TempDir()
	var room atomic.Int64 // the space for the ballast and what is free beside it
	room.Store(1 << 30)
	s := open(t, dir, Options{freeSpace: func(string) (int64, error) {
		if info, err := os.Stat(filepath.Join(dir, ballastFile)); err == nil {
			return room.Load() - info.Size(), nil
		}
		return room.Load(), nil
	}})
	st.Write(t, s, "doomed", "old")
	st.Write(t, s, "a", "before")

	// A batch too large for the disk fails, and takes those behind it along.
	room.Store(ballastSize + headroom + 2<<20)
	f := st.Follow(t, s, "a")
	f.Post(st.Noise(3<<20), "depends on it")
	st.WantError(t, f.AwaitLoss(), store.ErrDiskFull)

	room.Store(ballastSize) // not a byte is free
	st.WantError(t, s.Ready(), store.ErrDiskFull)
	f = st.Follow(t, s, "a")
	f.Post("refused")
	st.WantError(t, f.AwaitLoss(), store.ErrDiskFull)
	st.WantError(t, s.PutSnapshot(t.Context(), "a", []byte("refused")), store.ErrDiskFull)
	_, err := s.Swap(t.Context(), "room.doomed", []byte("deleted"), 0)
	st.Must(t, errors.Join(err, s.Erase(t.Context(), "doomed")))
	st.WantError(t, s.Ready(), store.ErrDiskFull)

	room.Store(1 << 30)
	st.Must(t, s.Ready())
	st.Write(t, s, "a", "after")
	st.Equal(t, st.Read(t, s, "a"), "before", "after")
	_, err = os.Stat(filepath.Join(dir, ballastFile))
	st.Must(t, err)
}
