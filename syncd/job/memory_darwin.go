package job

import "syscall"

// resident is the peak so far, which macOS gives in bytes.
func resident() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return usage.Maxrss
}

func offerToOOMKiller() {}
