package memory

import (
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// addressRoom is how much more the process may map under ulimit -v.
func addressRoom() int64 {
	// The runtime maps its heap in arenas, and needs one spare to align the next.
	const slack = 128 << 20
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil || limit.Cur >= unlimited {
		return unlimited
	}
	var pages int64
	if status, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(status), &pages)
	}
	return int64(limit.Cur) - pages*int64(os.Getpagesize()) - slack
}

// adviseHugePages asks for an allocation to be backed by 2 MB pages.
func adviseHugePages(start unsafe.Pointer, bytes int) {
	_ = unix.Madvise(unsafe.Slice((*byte)(start), bytes), unix.MADV_HUGEPAGE)
}
