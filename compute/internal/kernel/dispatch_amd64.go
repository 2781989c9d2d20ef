package kernel

import "knnrank/compute/internal/simd"

// sumSlices reports whether it did the work in assembly.
func (t Tier) sumSlices(sums []float64, depths, index []int32, value, x []float64) bool {
	if simd.Tier(t) != simd.Portable {
		sumSlicesAVX2(&sums[0], &depths[0], len(depths), &index[0], &value[0], &x[0])
	}
	return simd.Tier(t) != simd.Portable
}

// exp does what it can in assembly, and returns how many values that was.
func (t Tier) exp(values []float64, factor float64) int {
	if simd.Tier(t) == simd.Portable || len(values) < 4 {
		return 0
	}
	expAVX2(&values[0], len(values)/4, factor)
	return len(values) &^ 3
}
