package knn

import (
	"context"
	"math"
	"sync/atomic"

	"knnrank/compute/internal/simd"
)

// byteOp is the kernel that does a fold's work on bytes, or the fold itself if none does.
func byteOp(fold simd.Op) simd.Op {
	switch fold {
	case simd.Squares:
		return simd.ByteDot
	case simd.Absolute:
		return simd.ByteAbsolute
	case simd.Largest:
		return simd.ByteLargest
	case simd.Canberra:
		return simd.ByteCanberra
	default:
		return fold
	}
}

// encode codes every row for op, with a centre and unit that suit the sample.
// Scores start as estimates.
func (s *Space) encode(ctx context.Context, op simd.Op, ratio bool, sample []int32, progress *meter) (*codes, error) {
	c := &codes{op: op, centre: make([]float64, s.dims), unit: 1, blur: make([]float32, s.Len())}
	if s.rule.fold == simd.Canberra || s.rule.fold == simd.Unequal {
		// On zeros and ones, both count what Squares does.
		if low, whole := s.wholeWithin(ctx, 1, sample); whole && low == 0 {
			c.op = simd.ByteDot
		}
	}
	low, whole := s.wholeWithin(ctx, wholeSpan(c.op, s.dims), sample)
	if whole && c.op == simd.Unequal {
		c.op = simd.ByteUnequal
	}
	switch {
	case whole:
		for col := range c.centre {
			c.centre[col] = low + 127*float64(one(c.unsigned()))
		}
	case c.op == simd.ByteCanberra:
		s.fitLogs(c, sample)
	case c.op == simd.Canberra: // a shift would change it, though a scale does not
		s.fitUnit(c, sample)
	case c.op != simd.Unequal:
		s.fitCentre(c, sample)
		s.fitUnit(c, sample)
	}
	c.lossless = whole && !ratio || c.op == simd.Unequal
	if c.pair = pairCost(c.op, s.dims); c.dot() {
		c.length = make([]float32, s.Len())
	}
	c.Table = simd.NewTable(c.op, ratio, s.Len(), s.dims)
	zero := make([]float64, s.dims)
	progress.stage(0.08, float64(s.Len()))
	err := s.measure(ctx, s.Len(), s.chunk(), func(g *gauge, lo, hi int) {
		defer progress.advance(float64(hi - lo))
		for i := lo; i < hi; i++ {
			row, step := s.prepared(i, g.mine), float32(1)
			if !whole {
				step = c.step(g, row)
			}
			blur := c.put(c.Table, i, row, step)
			if c.length != nil {
				c.length[i] = c.Terms(i).Bias
			}
			if !whole {
				c.blur[i] = float32(blur*(1+1e-6)) + 1e-18
			}
			if ratio { // Σ|a| + Σ|b| is no less than Σ|a + b|
				c.Terms(i).Weight = float32(max(g.fold(g.total, row, zero)*c.unit, 1e-30))
			}
		}
	})
	if whole && s.rule.prepare == presence && ratio {
		// Fractions whose denominators are below √2²³ stay distinct in float32.
		c.lossless = true
		for i := range c.blur {
			c.lossless = c.lossless && c.Terms(i).Weight < 1448
		}
	}
	return c, err
}

// wholeSpan is the widest range of whole numbers that op scores without rounding.
func wholeSpan(op simd.Op, dims int) float64 {
	const exact = 1 << 24 // float32 holds every whole number up to this
	switch op {
	case simd.ByteDot:
		return min(127, math.Sqrt(exact/2/float64(dims)))
	case simd.ByteAbsolute, simd.ByteLargest:
		return 255
	case simd.Unequal: // as ByteUnequal
		if dims > simd.MaxUnequalBytes {
			return -1
		}
		return 255
	case simd.Squares:
		return math.Sqrt(exact / float64(dims))
	case simd.Absolute, simd.Largest:
		return exact / float64(dims)
	default:
		return -1
	}
}

// wholeWithin reports whether every prepared value is a whole number from low to low + span.
func (s *Space) wholeWithin(ctx context.Context, span float64, sample []int32) (low float64, whole bool) {
	scratch := make([]float64, s.dims)
	for _, i := range sample[:min(len(sample), 16)] {
		for _, x := range s.prepared(int(i), scratch) {
			if x != math.Floor(x) || math.Abs(x) > 1<<24 {
				return 0, false
			}
			if x < low {
				low = x
			}
		}
	}
	var misfit atomic.Bool
	err := s.measure(ctx, s.Len(), s.chunk(), func(g *gauge, lo, hi int) {
		for i := lo; i < hi && !misfit.Load(); i++ {
			for _, x := range s.prepared(i, g.mine) {
				if x < low || x > low+span || x+roundingBias-roundingBias != x {
					misfit.Store(true)
					break
				}
			}
		}
	})
	return low, err == nil && !misfit.Load()
}

// fitCentre takes the median of each column, which outliers do not move.
func (s *Space) fitCentre(c *codes, sample []int32) {
	g := s.newGauge()
	few := sample[:min(len(sample), max(15, min(127, 1<<16/s.dims)))]
	columns := make([]float64, s.dims*len(few))
	for at, i := range few {
		for col, x := range s.prepared(int(i), g.mine) {
			columns[col*len(few)+at] = x
		}
	}
	for col := range c.centre {
		c.centre[col] = quantile(columns[col*len(few):(col+1)*len(few)], 0.5)
	}
}

// fitUnit brings a typical row's largest centred value near 1, or for unsigned bytes near 127.
func (s *Space) fitUnit(c *codes, sample []int32) {
	g := s.newGauge()
	var sizes []float64
	for _, i := range sample[:min(len(sample), 256)] {
		if size := g.fold(s.tier.Folder(simd.Largest), s.prepared(int(i), g.mine), c.centre); size > 0 {
			sizes = append(sizes, size)
		}
	}
	switch {
	case len(sizes) == 0:
	case c.unsigned(): // all rows share one step, and the largest values are clamped
		c.unit = 127 / max(min(quantile(sizes, 0.99), 8*quantile(sizes, 0.5)), 1e-150)
	default:
		_, exponent := math.Frexp(quantile(sizes, 0.5))
		c.unit = math.Ldexp(1, -max(exponent, -500))
	}
}
