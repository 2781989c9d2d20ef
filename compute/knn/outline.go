package knn

import (
	"math"

	"knnrank/compute/internal/simd"
)

// outline returns a space in which Euclidean distance between prepared rows
// roughly follows the metric, for drawing cells. For most metrics it is the job's own.
func (j *job) outline() *Space {
	var warp func(col int, x float64) float64
	switch j.rule.fold {
	case simd.Canberra: // each column counts about as much, and by ratios
		typical := j.typicalSizes(j.sample)
		warp = func(col int, x float64) float64 { return x / (math.Abs(x) + typical[col]) }
	case simd.Unequal: // any two values are about as far apart
		warp = func(col int, x float64) float64 { return float64(scramble(math.Float64bits(x+0) ^ uint64(col))) }
	default:
		return j.Space
	}
	s := &Space{points: j.points, metric: Euclidean, rule: Euclidean.rule(j.dims), tier: j.tier, dims: j.dims, warp: warp}
	s.rule.prepare = warped
	return s
}

// typicalSizes is each column's median size in the sample, zeros aside.
func (s *Space) typicalSizes(sample []int32) []float64 {
	typical := make([]float64, s.dims)
	var sizes []float64
	for col := range typical {
		sizes = append(sizes[:0], math.SmallestNonzeroFloat64)
		for _, row := range sample[:min(len(sample), 64)] {
			if x := s.points.At(int(row), col); x != 0 {
				sizes = append(sizes, math.Abs(x))
			}
		}
		typical[col] = quantile(sizes, 0.5)
	}
	return typical
}

// scramble hashes a number to 24 bits, which a float32 holds exactly.
func scramble(bits uint64) uint32 {
	const golden = 0x9e3779b97f4a7c15
	bits = (bits ^ bits>>32) * golden
	return uint32((bits ^ bits>>32) * golden >> 40)
}
