package memory

import (
	"strings"
	"unsafe"
)

const hugePage = 2 << 20

// Make is make for a large array of numbers that is about to be filled. Where the
// system allows, it gets huge pages: faulting in small ones takes longer than
// reading a file into them.
func Make[T any](n int) []T { return withHugePages(make([]T, n)) }

// Uncleared is Make for a caller that writes every element, of a type without pointers. They start
// with any value, since clearing them is a pass over memory on one core while the rest wait.
func Uncleared[T any](n int) []T {
	bytes := n * int(unsafe.Sizeof(*new(T)))
	if bytes < hugePage/2 {
		return make([]T, n)
	}
	var room strings.Builder // the one way to such memory that the standard library has
	room.Grow(bytes)
	room.WriteByte(0)
	return withHugePages(unsafe.Slice((*T)(unsafe.Pointer(unsafe.StringData(room.String()))), n))
}

func withHugePages[T any](values []T) []T {
	if bytes := len(values) * int(unsafe.Sizeof(*new(T))); bytes >= 2*hugePage {
		adviseHugePages(unsafe.Pointer(&values[0]), bytes)
	}
	return values
}
