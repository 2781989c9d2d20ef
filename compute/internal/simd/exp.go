package simd

import "math"

// Exp replaces each value v with exp(factor·v), to within two units in the last
// place. The exponent must not be above 700; below −700, or NaN, it gives 0.
func (t Tier) Exp(values []float64, factor float64) {
	const (
		rounder = 0x1.8p52 + 1023 // leaves a whole number, with a float64's bias, in the low bits
		ln2High = 0x1.62e42feep-1 // short enough for its multiples to be exact
		ln2Low  = math.Ln2 - ln2High
	)
	values = values[t.exp(values, factor):]
	for i, value := range values {
		x := float64(value * factor) // the conversions forbid fused multiply-adds
		if !(x >= -700) {
			values[i] = 0
			continue
		}
		// exp(x) = 2^whole · exp(rest), and Taylor's series to the 13th power serves for the rest.
		shifted := float64(x*math.Log2E) + rounder
		whole := shifted - rounder
		rest := x - float64(whole*ln2High) - float64(whole*ln2Low)
		square := rest * rest
		even, odd := 1.0/479001600, 1.0/6227020800
		even, odd = float64(even*square)+1.0/3628800, float64(odd*square)+1.0/39916800
		even, odd = float64(even*square)+1.0/40320, float64(odd*square)+1.0/362880
		even, odd = float64(even*square)+1.0/720, float64(odd*square)+1.0/5040
		even, odd = float64(even*square)+1.0/24, float64(odd*square)+1.0/120
		even, odd = float64(even*square)+1.0/2, float64(odd*square)+1.0/6
		series := float64((even+float64(odd*rest))*square) + rest + 1
		values[i] = series * math.Float64frombits(math.Float64bits(shifted)<<52)
	}
}
