package badgerstore

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

// acknowledgedFile holds the version of the last commit that was acknowledged. Badger
// takes any damage in its log for a write that a crash cut short, and drops the rest
// of the log. This number tells the two apart.
//
// The file is one little-endian word: the version in 48 bits, above a checksum of 16.
const (
	acknowledgedFile = "ACKNOWLEDGED"
	acknowledgedSize = 8
)

// acknowledged is that file, mapped into memory, so that a commit pays neither a
// system call nor a second sync for it. It is exact after the process dies. After a
// power cut it may be behind, by as long as the system waits to write pages out.
type acknowledged []byte

func withChecksum(version uint64) uint64 {
	sum := version ^ version>>16 ^ version>>32 ^ 0xffff
	return version<<16 | sum&0xffff
}

// readAcknowledged returns false if the file is damaged, or if it is missing because
// an earlier release wrote the folder.
func readAcknowledged(dir string) (version uint64, known bool) {
	data, err := os.ReadFile(filepath.Join(dir, acknowledgedFile))
	if err != nil || len(data) != acknowledgedSize {
		return 0, false
	}
	if word := binary.LittleEndian.Uint64(data); word == withChecksum(word>>16) {
		return word >> 16, true
	}
	return 0, false
}

// openAcknowledged makes the file afresh.
func openAcknowledged(dir string, version uint64) (acknowledged, error) {
	path := filepath.Join(dir, acknowledgedFile)
	if err := replaceFile(path, binary.LittleEndian.AppendUint64(nil, withChecksum(version))); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	mapped, err := syscall.Mmap(int(file.Fd()), 0, acknowledgedSize, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	return mapped, errors.Join(err, file.Close())
}

// set must follow the commit's sync, and come before any acknowledgement of it.
func (a acknowledged) set(version uint64) { binary.LittleEndian.PutUint64(a, withChecksum(version)) }

func (a acknowledged) close() error {
	if a == nil {
		return nil
	}
	return syscall.Munmap(a)
}
