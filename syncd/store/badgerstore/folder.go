package badgerstore

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"
	"go.etcd.io/etcd/client/pkg/v3/fileutil"

	"github.com/synapse-rooms/synapse/syncd/store"
)

// ErrLocked says that another process has the folder open.
var ErrLocked = errors.New("in use by another synapse process")

const (
	formatFile = "FORMAT"
	lockFile   = "IN-USE"
)

// claimFolder locks dir and makes it fit for Badger to open.
func claimFolder(dir string) (io.Closer, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder (choose another with --data): %w", err)
	}
	lock, err := fileutil.TryLockFile(filepath.Join(dir, lockFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if errors.Is(err, fileutil.ErrLocked) {
		return nil, fmt.Errorf("%s is %w: stop that one, or choose another folder with --data", dir, ErrLocked)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write to the data folder (choose another with --data): %w", err)
	}
	if err = checkFormat(dir); err == nil {
		err = removeEmptyLogs(dir)
	}
	if err != nil {
		lock.Close()
		return nil, err
	}
	return lock, nil
}

// checkFormat reads the version from a plain file, so that a folder of a later
// release is refused before Badger has touched it.
func checkFormat(dir string) error {
	path := filepath.Join(dir, formatFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return renameio.WriteFile(path, fmt.Appendln(nil, format), 0o600)
	}
	if err != nil {
		return err
	}
	found, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		return fmt.Errorf("%s holds no format number: %w", path, store.ErrDamaged)
	}
	return store.CheckFormat("the data in "+dir, found, format)
}

// removeEmptyLogs deletes what a kill leaves while Badger makes or removes a log
// file: a file of no bytes, with which Badger refuses to open.
func removeEmptyLogs(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if ext := filepath.Ext(entry.Name()); ext != ".mem" && ext != ".vlog" {
			continue
		}
		info, err := entry.Info()
		if err == nil && info.Size() == 0 {
			err = os.Remove(filepath.Join(dir, entry.Name()))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
