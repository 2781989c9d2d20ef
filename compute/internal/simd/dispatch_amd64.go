package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Tiers lists the tiers that this processor has, slowest first.
func Tiers() []Tier {
	switch x := &cpu.X86; {
	case x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL && x.HasAVX512VNNI:
		return []Tier{Portable, AVX2, AVX512}
	case x.HasAVX2 && x.HasFMA:
		return []Tier{Portable, AVX2}
	}
	return []Tier{Portable}
}

func (t Tier) tileKernel(op Op) tileKernel {
	return [...][ByteUnequal + 1]tileKernel{
		AVX2:   {tileSquaresAVX2, tileAbsoluteAVX2, tileLargestAVX2, tileCanberraAVX2, tileUnequalAVX2, nil, tileByteDotAVX2, tileShortDotAVX2, tileByteAbsoluteAVX2, tileByteLargestAVX2, tileByteCanberraAVX2, tileByteUnequalAVX2},
		AVX512: {tileSquaresAVX512, tileAbsoluteAVX512, tileLargestAVX512, tileCanberraAVX512, tileUnequalAVX512, nil, tileByteDotAVX512, tileShortDotAVX512, tileByteAbsoluteAVX512, tileByteLargestAVX512, tileByteCanberraAVX512, tileByteUnequalAVX512},
	}[t][op]
}

func (t Tier) foldKernel(op Op) foldKernel {
	return [...][AbsoluteSum + 1]foldKernel{
		AVX2:   {foldSquaresAVX2, foldAbsoluteAVX2, foldLargestAVX2, foldCanberraAVX2, foldUnequalAVX2, foldAbsoluteSumAVX2},
		AVX512: {foldSquaresAVX512, foldAbsoluteAVX512, foldLargestAVX512, foldCanberraAVX512, foldUnequalAVX512, foldAbsoluteSumAVX512},
	}[t][op]
}

func (t Tier) siftKernel() siftKernel { return [...]siftKernel{AVX2: siftAVX2, AVX512: siftAVX512}[t] }

func (t Tier) occupied(masks *[Batch]uint32, loaded uint32) uint64 {
	if t == Portable {
		return occupiedPortable(masks, loaded)
	}
	return occupiedAVX2(masks, loaded)
}

// sumSlices reports whether it did the work in assembly. first points at the first value.
func (t Tier) sumSlices(y []float64, rows []uint16, depths, index []int32, first any, x []float64) bool {
	if t == Portable {
		return false
	}
	switch value := first.(type) {
	case *float64:
		sumSlicesAVX2(&y[0], &rows[0], &depths[0], len(depths), &index[0], value, &x[0])
	case *float32:
		sumRoundedSlicesAVX2(&y[0], &rows[0], &depths[0], len(depths), &index[0], value, &x[0])
	}
	return true
}

// The rest do what they can in assembly, and return how many items that was.

func (t Tier) widen(dst []float64, src []float32, shift, divisor float64) int {
	plain := shift == 0 && divisor == 1
	switch n := len(src); {
	case t == Portable || n < 8:
		return 0
	case t == AVX2 && plain:
		widenAVX2(&dst[0], &src[0], n/8*2)
	case t == AVX2:
		widenDivideAVX2(&dst[0], &src[0], n/8*2, shift, divisor, 1/divisor)
	case plain:
		widenAVX512(&dst[0], &src[0], n/8)
	default:
		widenDivideAVX512(&dst[0], &src[0], n/8, shift, divisor, 1/divisor)
	}
	return len(src) &^ 7
}

func (t Tier) divide(dst, src []float64, shift, divisor float64) int {
	if t == Portable || len(src) < 4 {
		return 0
	}
	divideAVX2(&dst[0], &src[0], len(src)/4, shift, divisor)
	return len(src) &^ 3
}

func (t Tier) root(values []float64) int {
	if t == Portable || len(values) < 4 {
		return 0
	}
	rootAVX2(&values[0], &values[0], len(values)/4)
	return len(values) &^ 3
}

func (t Tier) exp(values []float64, factor float64) int {
	if t == Portable || len(values) < 4 {
		return 0
	}
	expAVX2(&values[0], len(values)/4, factor)
	return len(values) &^ 3
}

func (t Tier) within(masks []uint32, scores *[Batch][Lanes]float32, limit float32) int {
	if t == Portable || len(masks) == 0 {
		return 0
	}
	withinAVX2(&masks[0], &scores[0][0], len(masks), limit)
	return len(masks)
}

func (l *Lists) merge(offers []Offer) int {
	if l.tier == Portable {
		return 0
	}
	most := 1<<18/l.width + 1 // keeps each call short
	for at := 0; at < len(offers); at += most {
		mergeAVX2((*uint64)(&l.keys[0]), &l.limits[0], l.width, (*[2]uint64)(unsafe.Pointer(&offers[at])), min(most, len(offers)-at))
	}
	return len(offers)
}
