package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// usage is what processes have taken so far. It is read from Linux's /proc.
type usage struct {
	// cpu is user and system time.
	cpu time.Duration
	// natsCPU is the part of it that a cluster's NATS servers took.
	natsCPU time.Duration
	// anonymous is resident less mapped files, which the kernel can take back.
	resident, anonymous int64
}

// serverUsage adds up all the descendants of this process.
func serverUsage() (total usage) {
	const clockTick = 10 * time.Millisecond
	self, _ := os.Executable()
	for queue := children(os.Getpid()); len(queue) > 0; queue = queue[1:] {
		pid := queue[0]
		process, err := procfs.NewProc(pid)
		if err != nil {
			continue // it has just ended
		}
		stat, _ := process.Stat()
		status, _ := process.NewStatus()
		cpu := cpuTime(pid) + time.Duration(stat.CUTime+stat.CSTime)*clockTick
		total.cpu += cpu
		// Package cluster runs this same program as a NATS server.
		if program, _ := process.Executable(); program == self {
			total.natsCPU += cpu
		}
		total.resident += int64(status.VmRSS)
		total.anonymous += int64(status.RssAnon)
		queue = append(queue, children(pid)...)
	}
	return total
}

// cpuTime reads a process's CPU clock, which counts nanoseconds where /proc
// counts ticks. The clock's id is what clock_getcpuclockid(3) computes.
func cpuTime(pid int) time.Duration {
	const scheduler = 2
	var now unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|scheduler), &now)
	return time.Duration(now.Nano())
}

func children(pid int) (pids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, path := range lists {
		list, _ := os.ReadFile(path)
		for field := range strings.FieldsSeq(string(list)) {
			child, _ := strconv.Atoi(field)
			pids = append(pids, child)
		}
	}
	return pids
}

// prepareMachine checks that usage can be read, and has servers inherit the
// highest limit on open files, which some do not raise for themselves.
func prepareMachine() error {
	if _, err := os.Stat("/proc/thread-self/children"); err != nil {
		return fmt.Errorf("the benchmark needs Linux, to read what servers use: %w", err)
	}
	var files unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_NOFILE, &files); err != nil {
		return err
	}
	files.Cur = files.Max
	return unix.Setrlimit(unix.RLIMIT_NOFILE, &files)
}
