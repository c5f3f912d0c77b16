package badgerstore

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dgraph-io/badger/v4"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/syncd/store"
)

// accessFile is a second copy of the values that decide who may enter. Damage to
// Badger's files can bring back an older value, and with it a revoked link or a
// deleted room. So each write of such a value is also appended here, and synced,
// before it is acknowledged. At each start the two copies repair each other.
//
// A line is a CRC-32C of the rest of the line, then the key, the revision, and the
// data in base64. A revision of zero deletes the key. A key's last line counts.
const accessFile = "ACCESS"

var accessPrefixes = []string{store.RoomPrefix, store.AppPrefix, store.TeamPrefix, store.HistoryPrefix}

// copyAccess adds a value to the lines that the commit under way appends, if the
// value decides access. Only the committer calls it.
func (s *Store) copyAccess(v store.Value) {
	for _, prefix := range accessPrefixes {
		if strings.HasPrefix(v.Key, prefix) {
			s.accessLines = appendAccessLine(s.accessLines, v)
		}
	}
}

func (s *Store) syncAccess() error {
	if len(s.accessLines) == 0 {
		return nil
	}
	if _, err := s.access.Write(s.accessLines); err != nil {
		return err
	}
	return s.access.Sync()
}

// checksumDigits is the length of a line's checksum, in hex.
const checksumDigits = 2 * crc32.Size

func appendChecksum(to, text []byte) []byte {
	return hex.AppendEncode(to, binary.BigEndian.AppendUint32(nil, crc32.Checksum(text, castagnoli)))
}

func appendAccessLine(lines []byte, v store.Value) []byte {
	start := len(lines)
	lines = append(lines, make([]byte, checksumDigits)...)
	lines = base64.StdEncoding.AppendEncode(fmt.Appendf(lines, " %s %d ", v.Key, v.Revision), v.Data)
	appendChecksum(lines[:start], lines[start+checksumDigits+1:])
	return append(lines, '\n')
}

func parseAccessLine(line []byte) (v store.Value, ok bool) {
	fields := bytes.Split(line, []byte(" "))
	if len(fields) != 4 || !bytes.Equal(fields[0], appendChecksum(nil, line[len(fields[0])+1:])) {
		return v, false
	}
	revision, badNumber := strconv.ParseUint(string(fields[2]), 10, 64)
	data, badData := base64.StdEncoding.AppendDecode(nil, fields[3])
	return store.Value{Key: string(fields[1]), Revision: revision, Data: data}, badNumber == nil && badData == nil
}

func (s *Store) readAccessFile() (map[string]store.Value, error) {
	data, err := os.ReadFile(filepath.Join(s.dir, accessFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	values := map[string]store.Value{}
	for line := range bytes.Lines(data) {
		// A line with no end was cut short by a crash, before it was acknowledged.
		line, ended := bytes.CutSuffix(line, []byte("\n"))
		switch v, ok := parseAccessLine(line); {
		case ok && v.Revision == 0:
			delete(values, v.Key)
		case ok:
			values[v.Key] = v
		case ended:
			s.damagedFile(accessFile, "a line is damaged, and is being written again from the store")
		}
	}
	return values, nil
}

// openAccess repairs the store's values from the file, then writes the file afresh
// from the store. The committer must be running, with no other writer.
func (s *Store) openAccess(ctx context.Context) error {
	copies, err := s.readAccessFile()
	if err != nil {
		return err
	}
	var lines []byte
	for _, prefix := range accessPrefixes {
		values, err := s.List(ctx, prefix)
		if err != nil {
			return err
		}
		for _, stored := range values {
			// The store is ahead after a crash between the two writes.
			if copied := copies[stored.Key]; stored.Revision > copied.Revision || bytes.Equal(stored.Data, copied.Data) {
				lines = appendAccessLine(lines, stored)
				delete(copies, stored.Key)
			}
		}
	}
	for key, copied := range copies {
		s.logger.Error("the store had lost or damaged a row of the catalog: taking its second copy", zap.String("key", key))
		err = s.perform(len(key)+len(copied.Data), task{urgent: true, stage: func(txn *badger.Txn, revision uint64) error {
			copied.Revision = revision
			return setValue(txn, copied)
		}})
		if err != nil {
			return err
		}
		lines = appendAccessLine(lines, copied)
	}

	path := filepath.Join(s.dir, accessFile)
	if err := s.disk.admitUrgent(flushSpace + int64(len(lines))); err != nil {
		return err
	}
	if err := replaceFile(path, lines); err != nil {
		return err
	}
	s.access, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	return err
}
