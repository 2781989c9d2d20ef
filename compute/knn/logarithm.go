package knn

import (
	"math"
	"slices"

	"knnrank/compute/internal/simd"
)

// Canberra's term for two positive values is tanh(|ln a − ln b| / 2). ByteCanberra
// follows that curve in straight pieces, on bytes that hold logarithms.
const (
	// logSteps is the steps of a byte for each 1 of the logarithm.
	logSteps = simd.CanberraWhole / simd.CanberraSlope / 2
	// logOvershoot is the most that the pieces are above the curve, as a factor.
	logOvershoot = 1.08
	// typicalLog is the byte of a column's typical size.
	typicalLog = 170
)

// fitLogs makes the centre each column's typical logarithm.
func (s *Space) fitLogs(c *codes, sample []int32) {
	typical := s.typicalSizes(sample)
	unseen := func(size float64) bool { return size == math.SmallestNonzeroFloat64 }
	usual := 1.0
	if seen := slices.DeleteFunc(slices.Clone(typical), unseen); len(seen) > 0 {
		usual = quantile(seen, 0.5)
	}
	for col, size := range typical {
		if unseen(size) {
			size = usual
		}
		c.centre[col] = roughLog(size)
	}
	c.unit = simd.CanberraWhole
}

// putLogs codes a row for ByteCanberra, and returns how far that can move a
// score. Zero is a whole term away from every positive value. Negative values
// are coded as zero, which never raises a score, and count as a whole term of blur.
func (c *codes) putLogs(bytes []byte, row []float64) (blur float64) {
	for col, x := range row {
		switch {
		case x < 0:
			blur += simd.CanberraWhole
		case x > 0:
			steps := float64((roughLog(x)-c.centre[col])*logSteps) + typicalLog
			code := min(max(int(steps+0.5), simd.CanberraReach), math.MaxUint8)
			bytes[col] = byte(code)
			slip := math.Abs(steps-float64(code)) + logSteps*roughLogError
			blur += min(float64(simd.CanberraSlope*slip), simd.CanberraWhole)
		}
	}
	return blur
}

const roughLogError = 2e-4

// roughLog is ln x to within roughLogError. Unlike math.Log, it has the same bits on every processor.
func roughLog(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	z := (fraction - 1) / (fraction + 1) // ln(fraction) = 2(z + z³/3 + z⁵/5 + …)
	series := 2 + float64(z*z*(2.0/3+float64(z*z*0.4)))
	return float64(z*series) + float64(float64(exponent)*math.Ln2)
}
