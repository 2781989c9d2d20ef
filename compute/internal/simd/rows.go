package simd

import "math"

// Widen converts src into dst.
func (t Tier) Widen(dst []float64, src []float32) {
	dst = dst[:len(src)]
	for c := t.widen(dst, src); c < len(src); c++ {
		dst[c] = float64(src[c])
	}
}

// Divide sets dst to (src − shift) / divisor.
func (t Tier) Divide(dst, src []float64, shift, divisor float64) {
	dst = dst[:len(src)]
	for c := t.divide(dst, src, shift, divisor); c < len(src); c++ {
		dst[c] = (src[c] - shift) / divisor
	}
}

// Root replaces each value with its square root.
func (t Tier) Root(values []float64) {
	for c := t.root(values); c < len(values); c++ {
		values[c] = math.Sqrt(values[c])
	}
}
