//go:build !linux

package memory

import "unsafe"

// addressRoom is unlimited where ulimit -v is absent or not enforced.
func addressRoom() int64 { return unlimited }

func adviseHugePages(unsafe.Pointer, int) {}
