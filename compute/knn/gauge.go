package knn

import (
	"math"

	"knnrank/compute/internal/simd"
)

// gauge measures squared distances from one row in float64. It belongs to one goroutine.
type gauge struct {
	space         *Space
	folder, total simd.Folder
	origin        int
	row           []float64 // the origin, prepared
	mine, theirs  []float64 // scratch for a row each
	out           [1]float64
}

func (s *Space) newGauge() *gauge {
	// The padding keeps two gauges off one cache line.
	scratch := make([]float64, 2*s.dims+16)[8:]
	return &gauge{
		space: s, folder: s.tier.Folder(s.rule.fold), total: s.tier.Folder(simd.AbsoluteSum),
		mine: scratch[:s.dims], theirs: scratch[s.dims : 2*s.dims],
	}
}

// borrowGauge returns a gauge to put back in s.gauges.
func (s *Space) borrowGauge() *gauge {
	if g, ok := s.gauges.Get().(*gauge); ok {
		return g
	}
	return s.newGauge()
}

// from sets the origin.
func (g *gauge) from(i int) {
	g.origin = i
	if g.space.rule.prepare != onSphere {
		g.row = g.space.prepared(i, g.mine)
	}
}

// to is the squared distance from the origin to row j.
func (g *gauge) to(j int) float64 {
	s := g.space
	if s.rule.prepare == onSphere {
		return s.rule.squared(s.squaredChord(g.origin, j), 0)
	}
	if s.metric == Euclidean && s.dims < simd.Strands && s.points.F32 != nil {
		return shortSquares(g.row, s.points.F32[j*s.dims:])
	}
	row, total := s.prepared(j, g.theirs), 0.0
	if s.rule.ratio {
		total = g.fold(g.total, g.row, row)
	}
	return s.rule.squared(g.fold(g.folder, g.row, row), total)
}

// toRun sets out to the squared distances from the origin to the first of run,
// whose prepared values are in rows. Totals is scratch as long as out.
func (g *gauge) toRun(out, totals []float64, run []int32, rows []float64) {
	rule := &g.space.rule
	if rule.prepare == onSphere {
		for at := range out {
			out[at] = g.to(int(run[at]))
		}
		return
	}
	totals = totals[:len(out)]
	if rule.ratio {
		g.total.Fold(totals, g.row, rows)
	}
	g.folder.Fold(out, g.row, rows)
	if g.space.metric != Euclidean { // whose fold is the answer
		for at, fold := range out {
			out[at] = rule.squared(fold, totals[at])
		}
	}
}

// gatherPrepared returns the prepared values of some rows, one row after another.
func (s *Space) gatherPrepared(rows []int32) []float64 {
	values := make([]float64, len(rows)*s.dims)
	for at, row := range rows {
		into := values[at*s.dims:][:s.dims]
		copy(into, s.prepared(int(row), into))
	}
	return values
}

func (g *gauge) fold(folder simd.Folder, a, b []float64) float64 {
	folder.Fold(g.out[:], a, b)
	return g.out[0]
}

// shortSquares is the fold of rows too short for vectors, without the cost of its calls.
func shortSquares(a []float64, b []float32) (sum float64) {
	for c, x := range b[:len(a)] {
		sum += float64(square(a[c] - float64(x)))
	}
	return sum
}

// squaredChord uses the haversine formula, which loses nothing for close points.
func (s *Space) squaredChord(i, j int) float64 {
	half := func(c int) float64 { return square(math.Sin(math.Abs(s.points.At(i, c)-s.points.At(j, c)) / 2)) }
	return 4 * max(0, float64(half(0))+float64(s.size[i]*s.size[j]*half(1)))
}
