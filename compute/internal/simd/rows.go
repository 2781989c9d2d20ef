package simd

import "math"

// Widen sets dst to (src − shift) / divisor. Both must be within float32's range, or nearly.
func (t Tier) Widen(dst []float64, src []float32, shift, divisor float64) {
	done := t.widen(dst[:len(src)], src, shift, divisor)
	dst, src = dst[done:len(src)], src[done:]
	if shift == 0 && divisor == 1 {
		for c, x := range src {
			dst[c] = float64(x)
		}
		return
	}
	for c, x := range src {
		dst[c] = (float64(x) - shift) / divisor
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
