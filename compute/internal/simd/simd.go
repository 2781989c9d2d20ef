// Package simd holds the inner loops of the neighbour search and the graph stages:
// generated assembly, and a twin of each kernel in portable Go that gives the same bits.
package simd

import (
	"os"
	"unsafe"
)

//go:generate go run -C _gen . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg simd

// Tier is a set of processor instructions.
type Tier int

// The tiers. AVX512 includes VNNI, and NEON the dot product instructions.
const (
	Portable Tier = iota
	AVX2
	AVX512
	NEON
)

// String is the tier's name in KNNRANK_CPU.
func (t Tier) String() string { return [...]string{"portable", "avx2", "avx512", "neon"}[t] }

// Best is the fastest tier that the processor has and KNNRANK_CPU allows.
func Best() Tier {
	tiers, most := Tiers(), os.Getenv("KNNRANK_CPU")
	for _, tier := range tiers {
		if tier.String() == most {
			return tier
		}
	}
	return tiers[len(tiers)-1]
}

// Op is a way to fold two rows into one number.
type Op int

// The operations. Tiles have all but AbsoluteSum, and only tiles have those after it.
const (
	Squares      Op = iota // Σ (a − b)²
	Absolute               // Σ |a − b|
	Largest                // max |a − b|
	Canberra               // Σ |a − b| / (|a| + |b|), where 0/0 is 0
	Unequal                // Σ [a ≠ b]
	AbsoluteSum            // Σ |a + b|
	ByteDot                // −2 Σ a·b times both scales, on signed bytes: see MaxByteCouple
	ShortDot               // the same on 16-bit numbers, in rows whose squares sum to less than 2³¹
	ByteAbsolute           // Σ |a − b| on unsigned bytes
	ByteLargest            // max |a − b| on unsigned bytes
	ByteCanberra           // Σ min(d, 18) + min(d, 36) + min(d, 66), where d = |a − b| on unsigned bytes
	ByteUnequal            // Σ [a ≠ b] on bytes, in rows of at most MaxUnequalBytes
)

// ByteCanberra's term rises from 0 at CanberraSlope, bends twice, and is CanberraWhole from CanberraReach on.
const (
	CanberraSlope  = 3
	canberraNear   = 18
	canberraMiddle = 36
	CanberraReach  = 66
	CanberraWhole  = canberraNear + canberraMiddle + CanberraReach
)

// MaxByteCouple is the greatest size, under ByteDot, of the sum of an even column's
// code and the next. AVX2 adds their products in 16 bits. No code is −128.
const MaxByteCouple = 128

// MaxUnequalBytes is the longest row under ByteUnequal, whose kernels count in four bytes.
const MaxUnequalBytes = 4 * 255

// Prefetch starts to bring some rows of a table with cols columns into the
// cache. Of a long row it asks for the start, and the processor does the rest.
func Prefetch[T any](table []T, cols int, rows []int32) {
	if len(rows) > 0 && len(table) > 0 {
		stride := cols * int(unsafe.Sizeof(table[0]))
		prefetchRows((*byte)(unsafe.Pointer(&table[0])), stride, min(stride, 512), &rows[0], len(rows))
	}
}

// view reads the memory of a slice as another type.
func view[To, From any](values []From) []To {
	var to To
	var from From
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(from))/int(unsafe.Sizeof(to)))
}
