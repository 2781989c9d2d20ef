package knn

import (
	"context"
	"math"
	"sync/atomic"

	"knnrank/compute/internal/simd"
)

const (
	// reach is the greatest coded value, whose square must fit a float32 with
	// room to add. Clamping a value to it never moves two rows apart.
	reach = 1e15
	// roundingBias, added and taken away, rounds a float64 to a whole number.
	roundingBias = 3 << 51
)

// byteOp is the kernel that does a fold's work on bytes, or the fold itself if none does.
func byteOp(fold simd.Op) simd.Op {
	switch fold {
	case simd.Squares:
		return simd.ByteDot
	case simd.Absolute:
		return simd.ByteAbsolute
	default:
		return fold
	}
}

// encode codes every row for op, with a centre and unit that suit the sample.
// Scores start as estimates.
func (s *Space) encode(ctx context.Context, op simd.Op, ratio bool, sample []int32) (*codes, error) {
	c := &codes{op: op, centre: make([]float64, s.dims), unit: 1, blur: make([]float32, s.Len())}
	if op == simd.Canberra || op == simd.Unequal {
		// On zeros and ones, both count what Squares does.
		if low, whole := s.wholeWithin(ctx, 1, sample); whole && low == 0 {
			c.op = simd.ByteDot
		}
	}
	low, whole := s.wholeWithin(ctx, wholeSpan(c.op, s.dims), sample)
	switch {
	case whole:
		for col := range c.centre {
			c.centre[col] = low + 127*float64(one(c.op == simd.ByteAbsolute))
		}
	case c.op != simd.Canberra && c.op != simd.Unequal:
		s.fit(c, sample)
	}
	c.lossless = whole && !ratio || c.op == simd.Unequal
	if c.pair = pairCost(c.op, s.dims); c.dot() {
		c.length = make([]float32, s.Len())
	}
	c.Table = simd.NewTable(c.op, ratio, s.Len(), s.dims)
	zero := make([]float64, s.dims)
	err := s.measure(ctx, s.Len(), s.chunk(), func(g *gauge, lo, hi int) {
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
	case simd.ByteAbsolute:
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

// fit sets the centre and the unit from medians, which outliers do not move.
func (s *Space) fit(c *codes, sample []int32) {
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
	var sizes []float64
	for _, i := range sample[:min(len(sample), 256)] {
		if size := g.fold(s.tier.Folder(simd.Largest), s.prepared(int(i), g.mine), c.centre); size > 0 {
			sizes = append(sizes, size)
		}
	}
	switch {
	case len(sizes) == 0:
	case c.op == simd.ByteAbsolute: // all rows share one step, and the largest values are clamped
		c.unit = 127 / max(min(quantile(sizes, 0.99), 8*quantile(sizes, 0.5)), 1e-150)
	default:
		_, exponent := math.Frexp(quantile(sizes, 0.5))
		c.unit = math.Ldexp(1, -max(exponent, -500))
	}
}

// step is the finest that a dot product's codes of a row can be, in units.
func (c *codes) step(g *gauge, row []float64) float32 {
	if !c.dot() {
		return 1
	}
	largest := g.fold(g.space.tier.Folder(simd.Largest), row, c.centre) * c.unit
	size := min(max(largest, 1e-13), reach)
	if c.op == simd.ByteDot {
		return float32(size / 127)
	}
	// The squares of the codes, rounded, must sum to less than 2³¹ = 46341².
	length := size * math.Sqrt(float64(len(row)))
	if largest == size && c.unit < 1e100 && c.unit > 1e-100 {
		length = math.Sqrt(g.fold(g.space.tier.Folder(simd.Squares), row, c.centre)) * c.unit
	}
	return float32(max(size/32700, length/46000))
}

// put codes a row as row i of table, and returns how far that moved it.
func (c *codes) put(table *simd.Table, i int, row []float64, step float32) (blur float64) {
	centre, unit := c.centre[:len(row)], c.unit
	switch c.op {
	case simd.ByteDot, simd.ShortDot:
		var sum, squares int
		if perStep, most := unit/float64(step), reach/float64(step); c.op == simd.ByteDot {
			sum, squares, blur = round(table.Bytes(i), row, centre, perStep, most)
		} else {
			_, squares, blur = round(table.Shorts(i), row, centre, perStep, most)
		}
		table.SetSum(i, sum)
		terms := table.Terms(i)
		terms.Scale, terms.Bias = step, float32(float64(squares)*square(float64(step)))
		return (math.Sqrt(blur) + 1e-8) * float64(step)
	case simd.ByteAbsolute:
		sum, bytes := 0, table.Bytes(i)[:len(row)]
		for col, x := range row {
			steps := clamp(float64((x-centre[col])*unit)-0.5, 127.5) + 127.5
			rounded := steps + roundingBias
			bytes[col] = byte(math.Float64bits(rounded))
			sum, blur = sum+int(bytes[col]), blur+math.Abs(steps-(rounded-roundingBias))
		}
		table.SetSum(i, sum)
		return blur + 1e-6
	case simd.Canberra:
		floats := table.Floats(i)
		for col, x := range row {
			if x != 0 {
				floats[col] = float32(math.Copysign(min(max(math.Abs(x), 1e-36), 1e36), x))
			}
		}
		return float64(len(row)) * 0x1p-23
	case simd.Unequal:
		floats := table.Floats(i)
		for col, x := range row {
			if floats[col] = float32(x); float64(floats[col]) != x { // equal values must stay equal, and most others not
				floats[col] = float32(scramble(math.Float64bits(x)))
			}
		}
		return 0
	default:
		floats := table.Floats(i)
		for col, x := range row {
			value := clamp((x-centre[col])*unit, reach)
			floats[col] = float32(value)
			switch slip := math.Abs(value-float64(floats[col])) + float64(math.Abs(value)*0x1p-50); c.op {
			case simd.Squares:
				blur += float64(slip * slip)
			case simd.Absolute:
				blur += slip
			default:
				blur = max(blur, slip)
			}
		}
		if c.op == simd.Squares {
			return math.Sqrt(blur)
		}
		return blur
	}
}

// round sets codes to the whole numbers nearest (row − centre) · perStep, clamped
// to most. It returns their sum, their squares' and that of the rounding's squares.
func round[T byte | int16](codes []T, row, centre []float64, perStep, most float64) (sum, squares int, slips float64) {
	codes, centre = codes[:len(row)], centre[:len(row)]
	for col, x := range row {
		steps := clamp(float64((x-centre[col])*perStep), most)
		rounded := steps + roundingBias
		code := int(int32(math.Float64bits(rounded)))
		slip := steps - (rounded - roundingBias)
		codes[col], sum, squares, slips = T(code), sum+code, squares+code*code, slips+float64(slip*slip)
	}
	return sum, squares, slips
}

func clamp(x, limit float64) float64 {
	if math.Abs(x) > limit {
		return math.Copysign(limit, x)
	}
	return x
}
