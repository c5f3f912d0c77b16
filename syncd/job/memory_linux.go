package job

import (
	"fmt"
	"os"
)

// resident does not use getrusage, whose peak on Linux starts at the parent's.
func resident() int64 {
	var size, pages int64
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &size, &pages)
	return pages * int64(os.Getpagesize())
}

// offerToOOMKiller has the kernel end this job, and not the server, where the
// machine or the container runs out of memory before the job's own limit.
func offerToOOMKiller() {
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)
}
