package badgerstore

/*
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

enum { step = 1 << 20 };

static atomic_int ballast = -1;
static struct sigaction previous;

// This handler makes only calls that are safe in one. When it returns, the
// instruction that faulted runs again.
static void on_bus_error(int signal, siginfo_t *info, void *context) {
	int saved = errno, fd = ballast;
	struct stat file;
	int freed = fd >= 0 && fstat(fd, &file) == 0 && file.st_size > 0 &&
		ftruncate(fd, file.st_size > step ? file.st_size - step : 0) == 0 && fsync(fd) == 0;
	errno = saved;
	if (!freed) {
		previous.sa_sigaction(signal, info, context);
	}
}

static void install_handler(void) {
	sigaction(SIGBUS, NULL, &previous);
	struct sigaction ours = previous; // Go's flags include SA_SIGINFO and SA_ONSTACK.
	ours.sa_sigaction = on_bus_error;
	sigaction(SIGBUS, &ours, NULL);
}

static void use_ballast(int fd) { ballast = fd; }

static void forget_ballast(int fd) { atomic_compare_exchange_strong(&ballast, &fd, -1); }
*/
import "C"

import (
	"os"
	"path/filepath"
	"sync"

	"go.etcd.io/etcd/client/pkg/v3/fileutil"
)

const ballastFile = "BALLAST"

// ballast is a file that holds disk space back, for when another program takes the rest.
//
// Badger writes through memory maps, so a write that finds no space is a SIGBUS. It
// compacts on goroutines of its own, whose start we cannot prevent and whose panic we
// cannot recover. So a signal handler, which has to be in C, gives up 1 MiB of the
// ballast and lets the write try again. Once the ballast is gone, the signal goes
// to Go and ends the process. The handler serves the store that was opened last.
type ballast struct{ file *os.File }

var installHandler = sync.OnceFunc(func() { C.install_handler() })

func openBallast(dir string) (ballast, error) {
	file, err := os.OpenFile(filepath.Join(dir, ballastFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err == nil {
		installHandler()
		C.use_ballast(C.int(file.Fd()))
	}
	return ballast{file}, err
}

func (b ballast) size() int64 {
	info, err := b.file.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

func (b ballast) growTo(size int64) error { return fileutil.Preallocate(b.file, size, true) }

// shrinkBy syncs, since some file systems count the space as free only then.
func (b ballast) shrinkBy(size int64) error {
	if err := b.file.Truncate(max(b.size()-size, 0)); err != nil {
		return err
	}
	return b.file.Sync()
}

func (b ballast) close() error {
	C.forget_ballast(C.int(b.file.Fd()))
	return b.file.Close()
}
