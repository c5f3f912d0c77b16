package socket

import "syscall"

// On macOS, system calls must go through the C library, and so past the scheduler.

func readSocket(fd uintptr, p []byte) (int, error)  { return syscall.Read(int(fd), p) }
func writeSocket(fd uintptr, p []byte) (int, error) { return syscall.Write(int(fd), p) }
