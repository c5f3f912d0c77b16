package socket

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// These are recv and send, which skip the checks that read and write make for files.

func readSocket(fd uintptr, p []byte) (int, error) { return socketCall(unix.SYS_RECVFROM, fd, p, 0) }

func writeSocket(fd uintptr, p []byte) (int, error) {
	return socketCall(unix.SYS_SENDTO, fd, p, unix.MSG_NOSIGNAL)
}

func socketCall(number, fd uintptr, p []byte, flags uintptr) (int, error) {
	n, _, errno := unix.RawSyscall6(number, fd, uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)), flags, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}
