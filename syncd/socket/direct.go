package socket

import (
	"io"
	"net"
	"os"
	"syscall"
)

// direct is a TCP connection that makes its own system calls. The socket never blocks,
// so Go's scheduler need not hear of them. Hearing of one wakes its monitor thread,
// which is a fifth of the CPU that a server with short bursts of work uses.
//
// It may have one reader and one writer at a time.
type direct struct {
	net.Conn
	raw     syscall.RawConn
	in, out transfer
}

// transfer is a read or a write. Its functions are made once, to spare each call an allocation.
type transfer struct {
	buffer []byte
	n      int
	err    error
	// attempt reports false if the socket was not ready. once is attempt with no report.
	attempt func(fd uintptr) bool
	once    func(fd uintptr)
}

func newDirect(conn *net.TCPConn) *direct {
	d := &direct{Conn: conn}
	d.raw, _ = conn.SyscallConn() // It fails only for a nil connection.
	d.in.attempt = func(fd uintptr) bool { return d.in.try(readSocket, fd) }
	d.out.attempt = func(fd uintptr) bool { return d.out.try(writeSocket, fd) }
	d.out.once = func(fd uintptr) { d.out.attempt(fd) }
	return d
}

func (t *transfer) try(call func(fd uintptr, p []byte) (int, error), fd uintptr) bool {
	for t.err = syscall.EINTR; t.err == syscall.EINTR; { //nolint:errorlint // These are bare numbers.
		t.n, t.err = call(fd, t.buffer)
	}
	return t.err != syscall.EAGAIN //nolint:errorlint // The same.
}

// finish takes the poller's error, and lets go of the buffer.
func (t *transfer) finish(err error) (int, error) {
	t.buffer = nil
	if err == nil && t.err != nil {
		err = os.NewSyscallError("socket", t.err)
	}
	if err != nil {
		return 0, err
	}
	return t.n, nil
}

func (d *direct) Read(p []byte) (int, error) {
	d.in.buffer = p
	n, err := d.in.finish(d.raw.Read(d.in.attempt))
	if n == 0 && err == nil && len(p) > 0 {
		err = io.EOF
	}
	return n, err
}

func (d *direct) Write(p []byte) (written int, err error) {
	for n := 0; written < len(p) && err == nil; written += n {
		d.out.buffer = p[written:]
		n, err = d.out.finish(d.raw.Write(d.out.attempt))
	}
	return written, err
}

// writeSome writes what the kernel takes at once. The next Write meets any error again.
func (d *direct) writeSome(p []byte) int {
	d.out.buffer = p
	n, _ := d.out.finish(d.raw.Control(d.out.once))
	return n
}
