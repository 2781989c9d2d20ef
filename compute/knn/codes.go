package knn

import (
	"math"

	"knnrank/compute/internal/simd"
)

// codes are the prepared rows, centred, scaled and rounded to 8 or 16 bits or float32
// for the tile kernels. A score is either an estimate of a gap or, after bound,
// at most stretch times the gap, which is what makes a search exact.
type codes struct {
	*simd.Table
	op     simd.Op
	centre []float64
	unit   float64 // what a centred value is multiplied by
	// lossless says that scores are never above their gaps and need no margin,
	// so that equal ones can be ordered by row. The unit is then 1.
	lossless bool
	// blur bounds how far rounding moved each row, in the fold's own norm.
	// Under a dot product, length is each coded row's squared length.
	blur, length []float32
	stretch      float64
	pair         float64 // pairCost
}

// quadratic reports whether gaps are squared lengths.
func (c *codes) quadratic() bool { return c.op == simd.Squares || c.dot() }

// dot reports whether scores come from a dot product, with a scale for each row.
func (c *codes) dot() bool { return c.op == simd.ByteDot || c.op == simd.ShortDot }

// compact reports whether the codes are whole numbers rather than float32.
func (c *codes) compact() bool { return c.dot() || c.unsigned() || c.op == simd.ByteCanberra }

// unsigned reports whether the codes are bytes from 0 to 255, with one even step for all rows.
func (c *codes) unsigned() bool {
	return c.op == simd.ByteAbsolute || c.op == simd.ByteLargest || c.op == simd.ByteUnequal
}

// arrange puts short rows in the order of their use, since gathering them costs
// more than scoring them. For long rows it would only double the memory.
func (c *codes) arrange(order []int32) {
	if c.RowBytes() <= 256 {
		c.Arrange(order)
	}
}

// estimate makes scores the best guess at a gap, in units.
func (c *codes) estimate() {
	for i := range c.blur {
		c.Terms(i).Bias = 0
		if c.length != nil {
			c.Terms(i).Bias = c.length[i]
		}
	}
}

// bound makes scores lower bounds. If rows a and b were moved by e and f, then
// by the triangle inequality the codes are at most |a − b| + e + f apart. So
// under a linear fold each row takes its blur off the score. Under squares,
//
//	(|a − b| + e + f)² ≤ (1 + δ)|a − b|² + 2(1 + 1/δ)(e² + f²)
//
// for any δ > 0, and most tightly where δ = (e + f)/|a − b|.
func (c *codes) bound(delta float64, ratio bool) {
	if c.stretch = 1; c.lossless {
		return
	}
	// A float32 sum of d terms is within a factor 1 + d·2⁻²⁴ of the true one.
	terms := len(c.centre)
	if c.compact() {
		terms = 0
	}
	rounding := 1 + float64(terms+16)*0x1p-23
	c.stretch = rounding
	if c.quadratic() {
		c.stretch *= 1 + delta
	}
	if c.op == simd.ByteCanberra {
		c.stretch *= logOvershoot
	}
	if !ratio {
		c.stretch *= c.inUnits(1)
	}
	for i, blur := range c.blur {
		discount := float64(blur)
		if c.quadratic() {
			discount *= 2 * (1 + 1/delta) * discount
		}
		if discount *= rounding; c.length != nil {
			// The three terms of |a|² + |b|² − 2a·b cancel, and their rounding does not.
			discount = float64(discount) - float64(c.length[i])*(1-0x1p-19)
		}
		c.Terms(i).Bias = float32(-discount)
	}
}

// inUnits scales a gap as the codes are scaled.
func (c *codes) inUnits(gap float64) float64 {
	switch {
	case c.op == simd.Canberra:
		return gap
	case c.quadratic():
		return gap * c.unit * c.unit
	default:
		return gap * c.unit
	}
}

// bar is the greatest key that a row with a claim to a place in r can have.
func (c *codes) bar(rule *rule, r ranking) simd.Key {
	radius := r.radius()
	switch {
	case math.IsInf(radius, 1):
		return simd.Vacant
	case c.lossless && rule.ratio:
		return simd.NewKey(float32(rule.gap(radius)), r.rows[len(r.rows)-1])
	case c.lossless:
		return simd.NewKey(float32(math.Round(rule.gap(radius))), r.rows[len(r.rows)-1])
	}
	// The two small terms cover underflow in float64 and in float32.
	return simd.NewKey(float32(float64(c.stretch*rule.gap(radius+1e-315))+1e-30), math.MaxInt32)
}

// haze is a row's blur as a share of the distance to a row at the given gap.
func (c *codes) haze(row int32, gap float64, ratio bool) float64 {
	reach := c.inUnits(gap)
	if ratio {
		reach = 2 * gap * float64(c.Terms(int(row)).Weight)
	}
	if c.quadratic() {
		reach = math.Sqrt(reach)
	}
	return float64(c.blur[row]) / (reach + 1e-300)
}

// pairCost is about how many cycles a score takes. It is the same on every
// tier, so that all make the same choices.
func pairCost(op simd.Op, dims int) float64 {
	perValue := [...]float64{
		simd.Squares: 0.1, simd.Absolute: 0.1, simd.Largest: 0.1, simd.Canberra: 0.7, simd.Unequal: 0.07,
		simd.ByteDot: 0.009, simd.ShortDot: 0.018, simd.ByteAbsolute: 0.018, simd.ByteLargest: 0.033, simd.ByteCanberra: 0.075, simd.ByteUnequal: 0.018,
	}
	return float64(perValue[op]*float64(dims)) + 0.3
}
