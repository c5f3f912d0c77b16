// Package storetest holds every storage engine to the contract of package store.
package storetest

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synapse-rooms/synapse/syncd/store"
)

// Engine is a storage engine under test.
type Engine struct {
	// New makes empty storage, and returns a function that opens a store on it.
	New func(t *testing.T) (open func() (store.Store, error))
	// Shared says that several stores may be open at once, as a cluster's nodes.
	Shared bool
}

// site is one test's storage, with a store open on it.
type site struct {
	store.Store
	t      *testing.T
	open   func() (store.Store, error)
	shared bool
}

func (s *site) start() store.Store {
	opened, err := s.open()
	Must(s.t, err)
	s.t.Cleanup(func() { Must(s.t, opened.Close()) })
	return opened
}

func (s *site) restart() {
	Must(s.t, s.Close())
	s.Store = s.start()
}

// another is a second node, or the only one there can be.
func (s *site) another() store.Store {
	if s.shared {
		return s.start()
	}
	return s.Store
}

// Run runs the suite.
func Run(t *testing.T, engine Engine) {
	for _, test := range []struct {
		name string
		run  func(*testing.T, *site)
	}{
		{"FollowingAnUnwrittenDocumentStoresNothing", unwritten},
		{"BatchesComeBackInOrderAndOutlastARestart", inOrder},
		{"ReadVisitsExactlyItsRange", ranges},
		{"WritersOnAnyNodeShareOneOrder", oneOrder},
		{"AFollowerThatJoinsMidStreamMissesNothing", midStream},
		{"QueuedBatchesAreStoredAfterClose", queuedAtClose},
		{"LargeBatchesKeepTheirPlace", largeBatches},
		{"SnapshotsOfAnySizeReplaceEachOther", snapshots},
		{"EraseRemovesOneDocumentForGood", erase},
		{"EraseLogLeavesTheLabel", eraseLog},
		{"QueuedAppendsDoNotBringAnErasedDocumentBack", eraseUnderLoad},
		{"BroadcastsReachOnlyOtherNodes", broadcasts},
		{"SwapNeedsTheCurrentRevision", swaps},
		{"ConcurrentSwapsLoseNoUpdate", counter},
		{"ListAndWatchKeepToTheirPrefix", prefixes},
		{"AnnouncementsReachEveryNode", announcements},
		{"AClosedStoreRefusesCalls", closed},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := &site{t: t, open: engine.New(t), shared: engine.Shared}
			s.Store = s.start()
			test.run(t, s)
		})
	}
}

// WantError fails the test unless err is want.
func WantError(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

// Noise is size bytes that do not compress, the same for the same size.
func Noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size), byte(size >> 8), byte(size >> 16), byte(size >> 24)}).Read(data)
	return string(data)
}

// OnDisk says whether any file under dir holds text. Files may vanish meanwhile.
func OnDisk(t testing.TB, dir string, text []byte) (found bool) {
	t.Helper()
	Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			var data []byte
			data, err = os.ReadFile(path)
			found = found || bytes.Contains(data, text)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}))
	return found
}

// Numbered returns n different texts that start with prefix.
func Numbered(prefix string, n int) []string {
	texts := make([]string, n)
	for i := range texts {
		texts[i] = fmt.Sprintf("%s%06d", prefix, i)
	}
	return texts
}

// FlipBit damages the first copy of text in a file under dir whose name ends in suffix.
func FlipBit(t testing.TB, dir, suffix, text string) {
	t.Helper()
	flipped := false
	Must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || flipped || !strings.HasSuffix(path, suffix) {
			return err
		}
		data, err := os.ReadFile(path)
		if at := bytes.Index(data, []byte(text)); at >= 0 {
			data[at+len(text)/2] ^= 1
			flipped, err = true, os.WriteFile(path, data, 0o600)
		}
		return err
	}))
	if !flipped {
		t.Fatalf("no %s file holds %q", suffix, text)
	}
}
