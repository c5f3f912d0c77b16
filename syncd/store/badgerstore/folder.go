package badgerstore

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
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

// temporaryName matches the names that renameio gives to unfinished files.
var temporaryName = regexp.MustCompile(`^\.([A-Z]+|\d+\.(sst|mem))\d+$`)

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
		err = removeLeftovers(dir)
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
		return replaceFile(path, fmt.Appendln(nil, format))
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

// removeLeftovers deletes what a kill leaves behind. One kind is a log file of no
// bytes, with which Badger refuses to open. The other is replaceFile's temporary
// file, which an erasure would not reach.
func removeLeftovers(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		ext, temporary := filepath.Ext(entry.Name()), temporaryName.MatchString(entry.Name())
		if ext != ".mem" && ext != ".vlog" && !temporary {
			continue
		}
		info, err := entry.Info()
		if err == nil && (temporary || info.Size() == 0) {
			err = os.Remove(filepath.Join(dir, entry.Name()))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// replaceFile replaces a file whole or not at all, and durably.
func replaceFile(path string, data []byte) error {
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer dir.Close()
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(dir.Name()), renameio.WithPermissions(0o600))
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }() // It has nothing to do once the file is in place.
	if _, err := file.Write(data); err != nil {
		return err
	}
	if err := file.CloseAtomicallyReplace(); err != nil {
		return err
	}
	return dir.Sync()
}
