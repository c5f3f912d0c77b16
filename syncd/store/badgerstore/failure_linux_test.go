package badgerstore

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"testing"

	"github.com/synapse-rooms/synapse/crdt/docid"
	"github.com/synapse-rooms/synapse/syncd/store"
	st "github.com/synapse-rooms/synapse/syncd/store/storetest"
)

// inOwnProcess runs the test again in a child, and returns true only there.
func inOwnProcess(t *testing.T, attributes *syscall.SysProcAttr) bool {
	const variable = "BADGERSTORE_TEST_CHILD"
	if os.Getenv(variable) != "" {
		return true
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env, child.SysProcAttr = append(os.Environ(), variable+"=1"), attributes
	output, err := child.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); ran {
		t.Fatalf("%v\n%.3000s", err, output)
	} else if err != nil || regexp.MustCompile(`--- SKIP`).Match(output) {
		t.Skipf("this system does not allow the test: %v\n%s", err, output)
	}
	return false
}

// The kernel refuses to sync a range with a hole in it. So with the last page of its
// file unmapped, which it is far from writing to, Badger meets a real failure to sync.
func TestAFailedSyncIsNeverAcknowledged(t *testing.T) {
	for _, file := range []string{"000001.vlog", "00001.mem"} {
		t.Run(file, func(t *testing.T) {
			if !inOwnProcess(t, nil) {
				return
			}
			s := open(t, t.TempDir(), Options{})
			f := st.Follow(t, s, "a")
			maps, err := os.ReadFile("/proc/self/maps")
			st.Must(t, err)
			end, err := strconv.ParseUint(string(regexp.MustCompile(`-(\w+) .*/` + file).FindSubmatch(maps)[1]), 16, 64)
			st.Must(t, err)
			size := uintptr(os.Getpagesize())
			if _, _, errno := syscall.Syscall(syscall.SYS_MUNMAP, uintptr(end)-size, size, 0); errno != 0 {
				t.Fatal(errno)
			}
			f.Post("unsafe")
			batches, lost := f.AwaitOutcome(1)
			// The hole is filled, so that nothing else is mapped there and then unmapped by Badger.
			_, _, _ = syscall.Syscall6(syscall.SYS_MMAP, uintptr(end)-size, size, syscall.PROT_READ, syscall.MAP_ANON|syscall.MAP_PRIVATE, ^uintptr(0), 0)
			if len(batches) > 0 || lost == nil || s.Ready() == nil {
				t.Fatalf("stored %d batches; lost: %v; ready: %v", len(batches), lost, s.Ready())
			}
		})
	}
}

func TestWritesResumeWhenThereAreDescriptorsAgain(t *testing.T) {
	if !inOwnProcess(t, nil) {
		return
	}
	s := open(t, t.TempDir(), Options{})
	var limit syscall.Rlimit
	st.Must(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	// Small batches need a new write-ahead log at some point, and large ones a new value log.
	for doc, text := range map[docid.ID]string{"small": st.Noise(100 << 10), "large": st.Noise(1 << 20)} {
		st.Must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 3, Max: limit.Max}))
		f := st.Follow(t, s, doc)
		var stored []string
		for {
			f.Post(text)
			if _, lost := f.AwaitOutcome(len(stored) + 1); lost != nil {
				break
			}
			stored = append(stored, text)
		}
		st.WantError(t, s.Ready(), errNoDescriptors)
		if _, err := s.Get(t.Context(), "room.a"); errors.Is(err, store.ErrDamaged) {
			t.Error("a read took the failure for damage")
		}

		st.Must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit))
		st.Eventually(t, "the store is ready", func() bool { return s.Ready() == nil })
		st.Write(t, s, doc, "after")
		batches, _ := st.Follow(t, s, doc).Batches()
		st.Equal(t, st.Texts(batches), append(stored, "after")...)
		st.Equal(t, []int{len(batches)}, len(stored)+1)
	}
}

// smallDisk returns a folder on a file system of its own, or "" in the parent process.
func smallDisk(t *testing.T) string {
	if !inOwnProcess(t, &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}) {
		return ""
	}
	dir := t.TempDir()
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=130m"); err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { st.Must(t, syscall.Unmount(dir, syscall.MNT_DETACH)) })
	return dir
}

// fillDisk takes every free byte, as another program might, and returns how to undo that.
func fillDisk(t *testing.T, dir string) (undo func()) {
	file, err := os.CreateTemp(dir, "filler")
	st.Must(t, err)
	defer file.Close()
	for block := make([]byte, 1<<20); err == nil; {
		_, err = file.Write(block)
	}
	st.WantError(t, err, syscall.ENOSPC)
	return func() { st.Must(t, os.Remove(file.Name())) }
}

func TestARealDiskFillsUpWithoutACrash(t *testing.T) {
	disk := smallDisk(t)
	if disk == "" {
		return
	}
	dir := filepath.Join(disk, "store")
	s := open(t, dir, Options{})
	burst := append(slices.Repeat([]string{st.Noise(20_000)}, 50), st.Noise(300<<10))
	var docs []docid.ID
	for lost := error(nil); lost == nil; {
		docs = append(docs, docid.ID(fmt.Sprint("doc", len(docs)*7%10, len(docs))))
		f := st.Follow(t, s, docs[len(docs)-1])
		f.Post(burst...)
		if _, lost = f.AwaitOutcome(len(burst)); lost != nil {
			st.WantError(t, lost, store.ErrDiskFull)
		}
	}

	// Badger compacts when it likes, so the disk may be full when it does.
	undo := fillDisk(t, disk)
	st.Must(t, s.db.Flatten(1))
	if s.disk.ballast.size() >= ballastSize {
		t.Error("the compaction needed none of the ballast")
	}
	undoAgain := fillDisk(t, disk)
	st.WantError(t, s.Ready(), store.ErrDiskFull)
	st.Must(t, s.Erase(t.Context(), docs[1]))
	st.Must(t, s.Close())
	s = open(t, dir, Options{})
	undo()
	undoAgain()
	for _, doc := range docs[2 : len(docs)/2] {
		st.Must(t, s.Erase(t.Context(), doc))
	}
	st.Must(t, s.Ready())
	st.Write(t, s, docs[0], "after")
	st.Equal(t, st.Read(t, s, docs[0]), append(burst, "after")...)
}
