package simd

// hugePage is the size of a huge page, and of the least slice worth asking them for.
const hugePage = 2 << 20

// Large is make for a slice that will be read in no order. Where the system has
// huge pages it asks for them, which spares most page faults and page walks.
func Large[T any](n int) []T {
	values := make([]T, n)
	if bytes := view[byte](values); len(bytes) >= 2*hugePage {
		adviseHuge(bytes)
	}
	return values
}
