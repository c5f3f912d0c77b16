package badgerstore

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// unmapFiles drops the pages of the tables and the full value logs from this process.
// It returns false, having done nothing, if the store is busy.
//
// The same advice would zero any other memory. So it is given only for files that
// Badger cannot close meanwhile, since their addresses could then be used again.
func (s *Store) unmapFiles() bool {
	// While this is held, nobody erases, collects the value log, or opens Badger again.
	// An erasure can take a while, so this does not wait for it.
	if !s.maintenance.TryLock() {
		return false
	}
	defer s.maintenance.Unlock()

	// An iterator keeps open the value logs, and the tables that it finds. A table that
	// is listed both before and after is one of those. No reader may be at work when it
	// is made, since the last iterator to close deletes the value logs that were collected.
	if !s.reading.TryLock() {
		return false
	}
	before := s.tableNames()
	txn := s.db.NewTransactionAt(s.durable.Load(), false)
	defer txn.Discard()
	defer txn.NewIterator(badger.IteratorOptions{}).Close()
	s.reading.Unlock()
	after := s.tableNames()

	// Badger may still move or shorten the newest value log's mapping. That log is found
	// before the mappings are listed, so the older ones are listed as they will stay.
	newestLog := s.newestValueLog()
	for _, m := range s.mappings() {
		name := filepath.Base(m.Pathname)
		if number, isLog := valueLogNumber(name); before[name] && after[name] || isLog && number < newestLog {
			// A failure only leaves the pages mapped.
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, m.StartAddr, m.EndAddr-m.StartAddr, unix.MADV_DONTNEED)
		}
	}
	return true
}

func (s *Store) tableNames() map[string]bool {
	names := map[string]bool{}
	for _, t := range s.db.Tables() {
		names[table.IDToFilename(t.ID)] = true
	}
	return names
}

// mappings lists this process's mappings of the files in the store's folder, or none if it cannot.
func (s *Store) mappings() []*procfs.ProcMap {
	dir, _ := filepath.Abs(s.dir)
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil
	}
	self, err := procfs.Self()
	if err != nil {
		return nil
	}
	all, _ := self.ProcMaps()
	return slices.DeleteFunc(all, func(m *procfs.ProcMap) bool { return filepath.Dir(m.Pathname) != dir })
}

func valueLogNumber(name string) (number int, ok bool) {
	digits, isLog := strings.CutSuffix(name, ".vlog")
	number, err := strconv.Atoi(digits)
	return number, isLog && err == nil
}

// newestValueLog returns zero if it cannot tell.
func (s *Store) newestValueLog() (newest int) {
	files, _ := os.ReadDir(s.dir)
	for _, file := range files {
		if number, ok := valueLogNumber(file.Name()); ok {
			newest = max(newest, number)
		}
	}
	return newest
}
