package simd

import "golang.org/x/sys/unix"

// adviseHuge ignores a refusal, which costs only speed.
func adviseHuge(bytes []byte) { _ = unix.Madvise(bytes, unix.MADV_HUGEPAGE) }
