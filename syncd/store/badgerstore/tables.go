package badgerstore

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/pb"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"
	"google.golang.org/protobuf/proto"

	"github.com/synapse-rooms/synapse/syncd/store"
)

// These are the bits of an entry's meta byte, which Badger does not export.
const (
	bitDelete        = 1 << 0
	bitValuePointer  = 1 << 1
	bitInTransaction = 1 << 6
	bitCommit        = 1 << 7
)

// checkTables verifies the checksums of every table that Badger's manifest lists.
func (f *findings) checkTables(dir string) error {
	manifest, _, err := readManifest(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("%w: cannot read the list of tables in %s: restore a backup into an empty folder: %w", store.ErrDamaged, dir, err)
	}
	var buffer bytes.Buffer
	for _, id := range slices.Sorted(maps.Keys(manifest.Tables)) {
		buffer.Reset()
		file, err := os.Open(table.NewFilename(id, dir))
		if err == nil {
			_, err = buffer.ReadFrom(file)
			err = errors.Join(err, file.Close())
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		f.checkTable(dir, id, slices.Clip(buffer.Bytes()))
	}
	return nil
}

func readManifest(dir string) (manifest badger.Manifest, end int64, err error) {
	file, err := os.Open(filepath.Join(dir, badger.ManifestFilename))
	if err != nil {
		return manifest, 0, err
	}
	defer file.Close()
	return badger.ReplayManifestFile(file, 0, tuned(dir).WithLogger(nil))
}

func (f *findings) checkTable(dir string, id uint64, data []byte) {
	tuning := tuned(dir)
	options := table.Options{BlockSize: tuning.BlockSize, BloomFalsePositive: tuning.BloomFalsePositive, TableSize: uint64(len(data))}
	file := damagedFile{name: table.IDToFilename(id), lost: true, repair: func() error { return removeTable(dir, id) }}
	var t *table.Table
	err := recovering(func() (err error) {
		t, err = table.OpenInMemoryTable(data, id, &options)
		return err
	})
	if err != nil {
		file.problem = "it is missing, or its index is damaged"
		f.files = append(f.files, file)
		return
	}
	f.version = max(f.version, t.MaxVersion())
	if recovering(t.VerifyChecksum) == nil {
		return
	}

	builder := table.NewTableBuilder(options)
	defer builder.Close()
	kept := uint32(0)
	readableEntries(t, func(key []byte, value y.ValueStruct) {
		f.suspect(key)
		builder.Add(key, value, 0)
		kept++
	})
	if kept > 0 {
		rebuilt := builder.Finish()
		file.repair = func() error { return replaceFile(table.NewFilename(id, dir), rebuilt) }
	}
	file.problem = "it does not match its checksum"
	if file.lost = kept < t.KeyCount(); file.lost {
		file.problem = fmt.Sprintf("%d of its %d entries cannot be read", t.KeyCount()-kept, t.KeyCount())
	}
	f.files = append(f.files, file)
}

// readableEntries visits, in order, the entries of a damaged table whose keys can be
// trusted. The table's index has passed its own checksum, so it can vouch for them.
// Each block is read by itself, so that a panic costs no more than the rest of one.
func readableEntries(t *table.Table, visit func(key []byte, value y.ValueStruct)) {
	starts := t.KeySplits(math.MaxInt32, nil)
	for i, start := range starts {
		var next, last []byte
		if i+1 < len(starts) {
			next = []byte(starts[i+1])
		}
		_ = recovering(func() error {
			it := t.NewIterator(table.NOCACHE)
			defer it.Close()
			for it.Seek([]byte(start)); it.Valid() && !bytes.Equal(it.Key(), next); it.Next() {
				key, value := it.Key(), it.Value()
				if plausible(t, key, value) && y.CompareKeys(key, []byte(start)) >= 0 &&
					(last == nil || y.CompareKeys(key, last) > 0) && (next == nil || y.CompareKeys(key, next) < 0) {
					last = bytes.Clone(key)
					visit(last, value)
				}
			}
			return nil
		})
	}
}

// plausible reports whether this engine could have written an entry to the table.
func plausible(t *table.Table, key []byte, value y.ValueStruct) bool {
	const versionSize = 8
	switch {
	case len(key) <= versionSize || y.ParseTs(key) > t.MaxVersion() || t.DoesNotHave(y.Hash(y.ParseKey(key))) || value.ExpiresAt != 0:
		return false
	case value.Meta&bitDelete != 0:
		return len(value.Value) == 0
	case value.Meta&bitValuePointer != 0:
		return key[0] == kindPiece
	default:
		return key[0] != kindValue || len(value.Value) >= revisionSize
	}
}

// removeTable takes a table out of the manifest. Badger then deletes its file.
func removeTable(dir string, id uint64) error {
	_, end, err := readManifest(dir)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, badger.ManifestFilename)
	manifest, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	removal, err := proto.Marshal(&pb.ManifestChangeSet{Changes: []*pb.ManifestChange{{Id: id, Op: pb.ManifestChange_DELETE}}})
	if err != nil {
		return err
	}
	manifest = binary.BigEndian.AppendUint32(manifest[:end], uint32(len(removal)))
	manifest = binary.BigEndian.AppendUint32(manifest, crc32.Checksum(removal, castagnoli))
	return replaceFile(path, append(manifest, removal...))
}
