package badgerstore

import (
	"sync/atomic"
	"time"
)

// Badger reads and writes its files through mappings, and a page that it has touched
// counts as the server's memory from then on. Left alone, that memory would grow to
// the size of the data. So the store unmaps those pages from time to time. They stay
// in the system's cache, as the files of any other program do.
const (
	// unmapAfter is how many bytes are read or written between two unmappings, at least.
	unmapAfter = 1 << 20
	// After an unmapping, the next waits this many times as long as that one took.
	unmapRest = 50
)

// unmapper says when to unmap.
type unmapper struct {
	// touched counts the bytes that were read or written since the last time.
	touched atomic.Int64
	// Only the store's maintenance uses restUntil.
	restUntil time.Time
}

// unmapIfDue is for the store's maintenance to call. An unmapping that has to be put off stays due.
func (s *Store) unmapIfDue() {
	u, started := &s.unmapper, time.Now()
	touched := u.touched.Load()
	if touched < unmapAfter || started.Before(u.restUntil) || s.broken.Load() != nil {
		return
	}
	if !s.unmapFiles() {
		return
	}
	u.touched.Add(-touched)
	u.restUntil = time.Now().Add(min(unmapRest*time.Since(started), time.Minute))
}
