package badgerstore

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"

	"github.com/dgraph-io/badger/v4/y"
)

// Badger's write-ahead logs are its .mem files. One holds a header, then entries,
// then zeros. An entry is a meta byte, a user's meta byte, three uvarints (the
// lengths of its key and value, and an expiry), the key, the value, and a CRC-32C
// of all that. A key ends in its version. Each transaction ends in an entry that
// has bitCommit.
const writeAheadHeaderSize = 20

// writeAheadLog is what one such file holds.
type writeAheadLog struct {
	// version is that of the last commit that Badger would replay.
	version uint64
	// damagedAt is the offset of the first byte that is no entry's, or zero.
	damagedAt int
	// commitsAfter counts the commits that follow the damage.
	commitsAfter int
	// entries holds every intact entry but the commits.
	entries []writeAheadEntry
}

type writeAheadEntry struct{ raw, key []byte }

func parseWriteAheadLog(data []byte) (l writeAheadLog) {
	for at, used := writeAheadHeaderSize, len(bytes.TrimRight(data, "\x00")); at < used; {
		entry, ok := parseWriteAheadEntry(data[at:])
		switch {
		case !ok:
			l.damagedAt = cmp.Or(l.damagedAt, at)
			at++ // The next entry may start at any byte.
			continue
		case entry.raw[0]&bitCommit == 0:
			l.entries = append(l.entries, entry)
		case l.damagedAt == 0:
			l.version = y.ParseTs(entry.key)
		default:
			l.commitsAfter++
		}
		at += len(entry.raw)
	}
	return l
}

func parseWriteAheadEntry(data []byte) (entry writeAheadEntry, ok bool) {
	var numbers [3]uint64
	at := 2
	for i := range numbers {
		number, n := binary.Uvarint(data[min(at, len(data)):])
		if n <= 0 {
			return entry, false
		}
		numbers[i], at = number, at+n
	}
	keySize, valueSize, expiry := numbers[0], numbers[1], numbers[2]
	if keySize <= 8 || keySize > 1<<16 || valueSize > 2*maxInline || expiry != 0 {
		return entry, false
	}
	end := at + int(keySize+valueSize)
	if end+crc32.Size > len(data) || binary.BigEndian.Uint32(data[end:]) != crc32.Checksum(data[:end], castagnoli) {
		return entry, false
	}
	return writeAheadEntry{raw: data[:end+crc32.Size], key: data[at : at+int(keySize)]}, true
}

// rebuild returns a file of the intact entries. Each stands outside any transaction,
// so that Badger replays it whatever became of its commit.
func (l writeAheadLog) rebuild() []byte {
	data := make([]byte, writeAheadHeaderSize)
	for _, entry := range l.entries {
		start := len(data)
		data = append(data, entry.raw[:len(entry.raw)-crc32.Size]...)
		data[start] &^= bitInTransaction
		data = binary.BigEndian.AppendUint32(data, crc32.Checksum(data[start:], castagnoli))
	}
	return data
}

// checkWriteAheadLogs tells a write that a crash cut short, which nobody was promised,
// from damage to writes that were acknowledged. It must follow checkTables.
func (f *findings) checkWriteAheadLogs(dir string, acknowledged uint64, known bool) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var names []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".mem" {
			names = append(names, entry.Name())
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(a) - len(b) }) // The names are numbers.
	for i, name := range names {
		path := filepath.Join(dir, name)
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		l := parseWriteAheadLog(data)
		f.version = max(f.version, l.version)
		// Each commit is synced before the next begins, so a crash can spoil only the
		// last commit of the last file. If no version is known to have been acknowledged,
		// that commit is trusted to be unfinished only if its end is missing.
		cutShort := i == len(names)-1 && f.version >= acknowledged && (l.commitsAfter == 0 || l.commitsAfter == 1 && known)
		if l.damagedAt == 0 || cutShort {
			continue
		}
		for _, entry := range l.entries {
			f.suspect(entry.key)
		}
		f.files = append(f.files, damagedFile{
			name: name, problem: fmt.Sprintf("it is damaged at byte %d", l.damagedAt), lost: true,
			repair: func() error { return replaceFile(path, l.rebuild()) },
		})
	}
	return nil
}
