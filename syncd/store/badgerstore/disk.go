package badgerstore

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/dgraph-io/badger/v4"
	"go.etcd.io/etcd/client/pkg/v3/fileutil"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/syncd/store"
)

const (
	// headroom stays free for the flushes and compactions that a write may start.
	headroom = 48 << 20
	// Tables grow with the database, and so does a compaction: the headroom gains a
	// share of the tables' size, up to a limit.
	headroomShare    = 32
	maxAddedHeadroom = 256 << 20
	// flushSpace covers a memtable's log and the table made from it.
	flushSpace  = 3 * memTableSize
	ballastSize = 48 << 20
	ballastFile = "BALLAST"
	// With this much to spare, one look at the free space serves for a while.
	ample    = 1 << 30
	ampleFor = 50 * time.Millisecond
)

// disk keeps Badger from a full disk, which it would meet as a SIGBUS, since it
// writes through memory maps. It holds some space back in a ballast file, so
// that rooms can be deleted even after another program has taken all the rest.
type disk struct {
	dir       string
	freeSpace func(dir string) (int64, error)
	logger    *zap.Logger

	mu            sync.Mutex
	addedHeadroom int64
	ballast       bool
	refusing      bool
	ampleAt       time.Time
}

func openDisk(dir string, freeSpace func(string) (int64, error), logger *zap.Logger) (*disk, error) {
	d := &disk{dir: dir, freeSpace: freeSpace, logger: logger}
	info, err := os.Stat(d.ballastPath())
	d.ballast = err == nil && info.Size() == ballastSize
	if err := d.admitUrgent(flushSpace); err != nil {
		return nil, fmt.Errorf("cannot open %s: %w: free %d MiB there", dir, err, (headroom+ballastSize)>>20)
	}
	return d, nil
}

func freeSpace(dir string) (int64, error) {
	var fs syscall.Statfs_t
	if err := syscall.Statfs(dir, &fs); err != nil {
		return 0, fmt.Errorf("ask for the free space in %s: %w", dir, err)
	}
	return int64(fs.Bavail * uint64(fs.Bsize)), nil
}

func (d *disk) ballastPath() string { return filepath.Join(d.dir, ballastFile) }

func (d *disk) has(size int64) bool {
	free, err := d.freeSpace(d.dir)
	return err == nil && free >= size
}

// allowFor sets the headroom for a database of these levels.
func (d *disk) allowFor(levels []badger.LevelInfo) {
	var size int64
	for _, level := range levels {
		size += level.Size
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.addedHeadroom = min(size/headroomShare, maxAddedHeadroom)
}

// admit says whether size more bytes may be stored. The ballast comes first.
func (d *disk) admit(size int) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if size <= pieceSize && time.Since(d.ampleAt) < ampleFor {
		return nil
	}
	free, err := d.freeSpace(d.dir)
	if err != nil {
		return err
	}
	spare := free - headroom - d.addedHeadroom
	if !d.ballast {
		if spare -= ballastSize; spare >= 0 {
			if err := d.layBallast(); err != nil {
				return err
			}
		}
	}
	// One commit's worth of slack, so that Ready fails when small writes do.
	if refusing := spare < pieceSize; refusing != d.refusing {
		d.refusing = refusing
		if refusing {
			d.logger.Error("the disk is nearly full: refusing changes until space is freed or rooms are deleted",
				zap.String("folder", d.dir), zap.Int64("freeMiB", free>>20))
		} else {
			d.logger.Info("the disk has space again: taking changes")
		}
	}
	if d.refusing || spare < int64(size) {
		return store.ErrDiskFull
	}
	if spare >= ample {
		d.ampleAt = time.Now()
	}
	return nil
}

func (d *disk) layBallast() error {
	file, err := os.OpenFile(d.ballastPath(), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	err = errors.Join(fileutil.Preallocate(file, ballastSize, true), file.Close())
	d.ballast = err == nil
	return err
}

// admitUrgent finds size bytes for work that must go on, in the headroom or else
// by giving up the ballast.
func (d *disk) admitUrgent(size int64) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.has(size) && d.ballast {
		if err := os.Remove(d.ballastPath()); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		d.ballast = false
	}
	if !d.has(size) {
		return store.ErrDiskFull
	}
	return nil
}
