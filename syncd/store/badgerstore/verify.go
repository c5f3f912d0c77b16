package badgerstore

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dgraph-io/badger/v4"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// ErrLostWrites says that the folder no longer holds all that was acknowledged.
var ErrLostWrites = errors.New("has lost writes that were acknowledged")

// findings is what checking Badger's files has shown. They are checked before Badger
// opens them, since it would cut a damaged log short without a word, and would copy
// a damaged table into a new one with a fresh checksum.
type findings struct {
	// version is the highest that Badger will find.
	version uint64
	files   []damagedFile
	// suspects holds the documents that have a part in a damaged file.
	suspects map[docid.ID]bool
}

type damagedFile struct {
	name, problem string
	// lost is true if whole entries are gone, and nothing can say which. If only the
	// bytes of a value are wrong, its reader can tell, and other documents go on.
	lost bool
	// repair leaves the file with all that can still be read, fit for Badger to open.
	repair func() error
}

func (f *findings) suspect(key []byte) {
	if name, _, ok := strings.Cut(string(key), "\x00"); ok && (key[0] == kindBatch || key[0] == kindPiece) && store.ValidID(docid.ID(name[1:])) {
		f.suspects[docid.ID(name[1:])] = true
	}
}

// verifyFiles checks the folder, and repairs it for Badger. If acknowledged writes
// are lost, it changes nothing and returns ErrLostWrites, unless the loss is accepted.
func (s *Store) verifyFiles(acceptLoss bool) (*findings, error) {
	f := &findings{suspects: map[docid.ID]bool{}}
	acknowledged, known := readAcknowledged(s.dir)
	if err := f.checkTables(s.dir); err != nil {
		return nil, err
	}
	if err := f.checkWriteAheadLogs(s.dir, acknowledged, known); err != nil {
		return nil, err
	}
	var losses []string
	for _, file := range f.files {
		if file.lost {
			losses = append(losses, file.name+": "+file.problem)
		}
	}
	if f.version < acknowledged {
		losses = append(losses, fmt.Sprintf("its files end at write %d of %d", f.version, acknowledged))
	}
	if losses != nil {
		access := "Revocations and deletions have a second copy, and stay in force"
		if _, err := os.Stat(filepath.Join(s.dir, accessFile)); err != nil {
			access = "Revocations and deletions may be among the lost writes: make the recent ones again"
		}
		loss := fmt.Errorf("%s %w (%s)", s.dir, ErrLostWrites, strings.Join(losses, "; "))
		if !acceptLoss {
			return nil, fmt.Errorf("%w. Nothing was changed. To recover, check the disk and copy the folder aside. "+
				"Then run `synapse restore BACKUP --accept-loss`, or with no backup start `synapse serve --accept-loss` once. "+
				"Both keep all that can still be read, and returning peers send what they hold. %s", loss, access)
		}
		s.logger.Error("going on with what can still be read. "+access, zap.Error(loss))
	}
	for _, file := range f.files {
		s.damagedFile(file.name, file.problem)
		if err := file.repair(); err != nil {
			return nil, fmt.Errorf("repair %s: %w", file.name, err)
		}
	}
	// A revision must never be given twice, even if its first use is lost.
	f.version = max(f.version, acknowledged)
	return f, nil
}

func (s *Store) damagedFile(name, problem string) {
	s.damagedFiles++
	s.logger.Error("a file of the store is damaged: check the disk", zap.String("file", filepath.Join(s.dir, name)), zap.String("problem", problem))
}

// DamagedFiles counts the faults that were found in the store's files when it was opened.
func (s *Store) DamagedFiles() int { return s.damagedFiles }

// reportSuspects has the server inspect the documents. The committer must be running.
func (s *Store) reportSuspects(docs []docid.ID) error {
	for some := range slices.Chunk(docs, 100) {
		err := s.perform(maxGroup, task{urgent: true, stage: func(txn *badger.Txn, revision uint64) (err error) {
			for _, doc := range some {
				if _, missing := getValue(txn, store.DamageKey(doc)); missing != nil {
					err = errors.Join(err, setValue(txn, store.Value{Key: store.DamageKey(doc), Revision: revision}))
				}
			}
			return err
		}})
		if err != nil {
			return err
		}
	}
	return nil
}

// recovering runs work, and turns a panic into ErrDamaged. Badger trusts the lengths
// and offsets in its files.
func recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %.200v", store.ErrDamaged, cause)
		}
	}()
	return work()
}
