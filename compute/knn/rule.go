package knn

import (
	"math"

	"knnrank/compute/internal/simd"
)

// preparation is what a metric does to a row before it compares it.
type preparation int

const (
	asGiven     preparation = iota
	unitLength              // divided by its length
	centredUnit             // less its mean, then divided by its length
	rootShare               // the square root of each value's share of the sum
	presence                // 1 where it is not zero
	onSphere                // latitude and longitude as a point of the unit sphere
	warped                  // each value by the space's own function
)

// rule defines a metric. The gap between two rows is the fold of their prepared
// values, divided by Σ|a + b| if ratio is set. The squared distance grows with
// the gap, so a search need only order gaps.
type rule struct {
	prepare preparation
	fold    simd.Op
	ratio   bool
	// squared turns the fold, and Σ|a + b| under ratio, into the squared distance.
	squared func(fold, total float64) float64
	// gap is the inverse, up to rounding.
	gap func(squared float64) float64
}

// farthest stands for Bray–Curtis's infinite distance between opposite rows.
const farthest = 1e300

// chordRounding is the most that rounding on the unit sphere lengthens a chord.
const chordRounding = 1e-11

func square(x float64) float64 { return x * x }

func (m Metric) rule(cols int) rule {
	r := rule{fold: simd.Squares, squared: func(fold, _ float64) float64 { return fold * fold }, gap: math.Sqrt}
	switch m {
	case Euclidean:
		r.squared = func(fold, _ float64) float64 { return fold }
		r.gap = func(squared float64) float64 { return squared }
	case SqEuclidean:
	case Manhattan:
		r.fold = simd.Absolute
	case Chebyshev:
		r.fold = simd.Largest
	case Canberra:
		r.fold = simd.Canberra
	case BrayCurtis:
		r.fold, r.ratio = simd.Absolute, true
		r.squared = func(fold, total float64) float64 {
			if fold == 0 {
				return 0
			}
			return min(square(fold/total), farthest)
		}
	case Hamming:
		r.fold = simd.Unequal
		r.squared = func(fold, _ float64) float64 { return square(fold / float64(cols)) }
		r.gap = func(squared float64) float64 { return math.Sqrt(squared) * float64(cols) }
	case Cosine, Correlation:
		r.prepare = unitLength
		if m == Correlation {
			r.prepare = centredUnit
		}
		r.squared = func(fold, _ float64) float64 { return square(fold / 2) }
		r.gap = func(squared float64) float64 { return 2 * math.Sqrt(squared) }
	case Jaccard:
		r.prepare, r.ratio = presence, true
		r.squared = func(fold, total float64) float64 { return square(2 * fold / max(fold+total, 1)) }
		r.gap = func(squared float64) float64 { return math.Sqrt(squared) / (2 - math.Sqrt(min(squared, 1))) }
	case Hellinger:
		r.prepare = rootShare
		r.squared = func(fold, _ float64) float64 { return fold / 2 }
		r.gap = func(squared float64) float64 { return 2 * squared }
	case Haversine:
		r.prepare = onSphere
		r.squared = func(fold, _ float64) float64 { return square(2 * math.Asin(min(math.Sqrt(fold)/2, 1))) }
		// The gap is the squared chord.
		r.gap = func(squared float64) float64 {
			return square(2*math.Sin(min(math.Sqrt(squared), math.Pi)/2) + chordRounding)
		}
	}
	return r
}
