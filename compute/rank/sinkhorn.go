package rank

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"knnrank/compute/graph"
	"knnrank/compute/internal/sparse"
)

// side is the rows or the columns of a matrix under Sinkhorn's iteration, by place.
type side struct {
	lines  sparse.Matrix
	scale  []float64
	sums   []float64 // of the scaled matrix
	folded []float64 // the logarithm of the scale that lines already includes; nil for none
	next   []float64 // the scale that would make every sum 1
	error  float64   // the largest distance of a sum from 1
	wild   bool      // next leaves the range in which products are safe
}

// sinkhorn is the matrix rows.scale[i]·rows.lines[i][j]·columns.scale[j].
type sinkhorn struct {
	rows, columns side
	emptyColumn   bool
}

func newSinkhorn(g *graph.Graph) sinkhorn {
	s, n := g.Store(), g.Len()
	start := func(lines sparse.Matrix, sums []float64) side {
		d := side{lines: lines, scale: sparse.Filled(n, 1), sums: slices.Clone(sums), next: make([]float64, n)}
		d.note(d.settle(0, n))
		return d
	}
	return sinkhorn{rows: start(s.Out, s.Leaving), columns: start(s.In, s.Arriving)}
}

// finding is what settle learns of some lines.
type finding struct {
	error       float64
	wild, empty bool
}

// settle takes lines lo to hi, whose sums still lack the side's own scale,
// completes those and works out the next scale. An empty line keeps its scale.
func (d *side) settle(lo, hi int) (f finding) {
	const leastSum = 1e-305
	sums, scale, next := d.sums[lo:hi], d.scale[lo:hi], d.next[lo:hi]
	for i, sum := range sums {
		sums[i], next[i] = sum*scale[i], 1/sum
		if off := math.Abs(sums[i] - 1); off > f.error {
			f.error = off
		}
		if sum < leastSum {
			next[i], f.empty = scale[i], true
		} else if sum < 1/roomy || sum > roomy {
			f.wild = true
		}
	}
	return f
}

func (d *side) note(f finding) { d.error, d.wild = f.error, f.wild }

// step scales the rows to sum 1, then the columns, in two passes over the matrix.
func (s *sinkhorn) step(ctx context.Context) error {
	var err error
	if s.emptyColumn, err = normalise(ctx, &s.rows, &s.columns); err != nil {
		return err
	}
	_, err = normalise(ctx, &s.columns, &s.rows)
	return err
}

// error is the largest distance of a sum from 1, after a step.
func (s *sinkhorn) error() float64 {
	if s.emptyColumn {
		return max(s.rows.error, 1)
	}
	return s.rows.error
}

// normalise scales the lines of d to sum 1, and measures the lines that cross them.
func normalise(ctx context.Context, d, across *side) (anyEmpty bool, err error) {
	d.scale, d.next = d.next, d.scale
	if d.wild {
		if err := fold(ctx, d, across); err != nil {
			return false, err
		}
	}
	findings, err := sparse.Gather(ctx, across.lines, func(b *sparse.Block) finding {
		b.Multiply(across.sums, d.scale)
		return across.settle(b.Lo, b.Hi)
	})
	var all finding
	for _, f := range findings {
		all = finding{max(all.error, f.error), all.wild || f.wild, all.empty || f.empty}
	}
	across.note(all)
	return all.empty, err
}

// fold moves both scales into a copy of the matrix. Where no doubly stochastic
// scaling exists they grow without end, while the entries stay below 1.
func fold(ctx context.Context, d, across *side) error {
	scaled := func(i, j int32, value float64) float64 { return value * across.scale[j] * d.scale[i] }
	var err error
	if d.lines, err = d.lines.Map(ctx, scaled); err != nil {
		return err
	}
	across.lines, err = across.lines.Map(ctx, func(j, i int32, value float64) float64 { return scaled(i, j, value) })
	for _, e := range []*side{d, across} {
		e.folded, e.scale = e.logScale(), sparse.Filled(len(e.scale), 1)
	}
	return err
}

func (d *side) logScale() []float64 {
	logs := make([]float64, len(d.scale))
	for i, scale := range d.scale {
		logs[i] = math.Log(scale)
	}
	if d.folded != nil {
		floats.Add(logs, d.folded)
	}
	return logs
}

// wholeScale is the scale from the original matrix.
func (d *side) wholeScale() []float64 {
	if d.folded == nil {
		return d.scale
	}
	return saturatedExp(d.logScale())
}

// saturatedExp stops at the ends of the range of a float64.
func saturatedExp(logs []float64) []float64 {
	values := make([]float64, len(logs))
	for i, log := range logs {
		values[i] = math.Exp(min(max(log, -708), 709))
	}
	return values
}
