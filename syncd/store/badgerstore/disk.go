package badgerstore

import (
	"errors"
	"fmt"
	"sync"
	"syscall"
	"time"

	"github.com/dgraph-io/badger/v4"
	"go.uber.org/zap"

	"github.com/synapse-rooms/synapse/syncd/store"
)

const (
	// headroom stays free for the flushes and compactions that a write may start.
	headroom = 48 << 20
	// Tables grow with the database, and so does a compaction. So the headroom and the
	// ballast each gain 1/tablesShare of the tables' size, up to maxShare.
	tablesShare = 32
	maxShare    = 256 << 20
	// flushSpace covers a memtable's log and the table made from it.
	flushSpace  = 3 * memTableSize
	ballastSize = 48 << 20
	// With this much to spare, one look at the free space serves for ampleFor.
	ample    = 1 << 30
	ampleFor = 50 * time.Millisecond
)

// disk refuses writes before the disk is full. It spends the ballast on work that
// must go on, so rooms can be deleted even after another program has filled the disk.
type disk struct {
	dir       string
	freeSpace func(dir string) (int64, error)
	ballast   ballast
	logger    *zap.Logger

	mu sync.Mutex
	// share is what the size of the tables adds to the headroom and to the ballast.
	share    int64
	refusing bool
	// ampleAt is when the free space was last seen to be ample.
	ampleAt time.Time
}

func openDisk(dir string, freeSpace func(string) (int64, error), logger *zap.Logger) (_ *disk, err error) {
	d := &disk{dir: dir, freeSpace: freeSpace, logger: logger}
	if d.ballast, err = openBallast(dir); err != nil {
		return nil, err
	}
	if err := d.admitUrgent(flushSpace); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open %s: %w: free %d MiB there", dir, err, (headroom+ballastSize)>>20), d.ballast.close())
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

func (d *disk) has(size int64) bool {
	free, err := d.freeSpace(d.dir)
	return err == nil && free >= size
}

// allowFor sizes the headroom and the ballast for a database of these levels.
func (d *disk) allowFor(levels []badger.LevelInfo) {
	var size int64
	for _, level := range levels {
		size += level.Size
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.share = min(size/tablesShare, maxShare)
}

// admit says whether size more bytes may be stored. It fills the ballast first.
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
	spare := free - headroom - d.share
	if lacking := ballastSize + d.share - d.ballast.size(); lacking > 0 {
		if spare -= lacking; spare >= 0 {
			if err := d.ballast.growTo(ballastSize + d.share); err != nil {
				return err
			}
		}
	}
	// One commit's worth is kept spare, so that Ready fails whenever small writes would.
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

// admitUrgent finds size bytes for work that must go on, in the headroom or else
// in the ballast.
func (d *disk) admitUrgent(size int64) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	for !d.has(size) {
		if d.ballast.size() == 0 {
			return store.ErrDiskFull
		}
		if err := d.ballast.shrinkBy(size); err != nil {
			return err
		}
	}
	return nil
}
