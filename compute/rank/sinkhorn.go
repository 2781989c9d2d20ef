package rank

import (
	"context"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"knnrank/compute/graph"
	"knnrank/compute/internal/memory"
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

// SinkhornState is one step of Sinkhorn's iteration, and never changes. Its
// matrix is RowScale[i]·W[i][j]·ColumnScale[j]. A scale that outgrows a float64
// stops at the end of its range; the entries, the sums and Error stay right.
type SinkhornState struct {
	Step                  int
	RowScale, ColumnScale []float64
	RowSums, ColumnSums   []float64
	Error                 float64 // at least 1 if a row or column is empty

	numbering graph.Numbering
	sinkhorn  sinkhorn
}

// StartSinkhorn returns step 0, which is W itself.
func StartSinkhorn(g *graph.Graph) *SinkhornState {
	s := newSinkhorn(g)
	return describe(0, s, max(s.rows.error, s.columns.error), g.Store().Numbering)
}

// Next returns the following step.
func (s *SinkhornState) Next(ctx context.Context) (*SinkhornState, error) {
	const vectors = 10 // three for each side, and four by point
	if err := memory.CheckVectors("a Sinkhorn step", vectors, len(s.RowSums)); err != nil {
		return nil, err
	}
	next := s.sinkhorn
	for _, d := range []*side{&next.rows, &next.columns} {
		d.scale, d.sums, d.next = slices.Clone(d.scale), slices.Clone(d.sums), slices.Clone(d.next)
	}
	if err := next.step(ctx); err != nil {
		return nil, err
	}
	for j, sum := range next.columns.sums { // they were measured before they were scaled
		if sum > 0 {
			next.columns.sums[j] = 1
		}
	}
	return describe(s.Step+1, next, next.error(), s.numbering), nil
}

// Arcs yields the column and value of each entry in one row of the scaled matrix.
func (s *SinkhornState) Arcs(point int) iter.Seq2[int32, float64] {
	return func(yield func(int32, float64) bool) {
		rows, columns, i := &s.sinkhorn.rows, &s.sinkhorn.columns, s.numbering.Place(int32(point))
		for j, value := range rows.lines.Row(int(i)) {
			if !yield(s.numbering.Point(j), value*rows.scale[i]*columns.scale[j]) {
				return
			}
		}
	}
}

// Entry is the scaled matrix's value in row i and column j.
func (s *SinkhornState) Entry(i, j int) float64 {
	for column, value := range s.Arcs(i) {
		if int(column) == j {
			return value
		}
	}
	return 0
}

func describe(step int, s sinkhorn, worst float64, m graph.Numbering) *SinkhornState {
	return &SinkhornState{
		Step: step, Error: worst, numbering: m, sinkhorn: s,
		RowScale: m.ByPoint(s.rows.wholeScale()), ColumnScale: m.ByPoint(s.columns.wholeScale()),
		RowSums: m.ByPoint(s.rows.sums), ColumnSums: m.ByPoint(s.columns.sums),
	}
}
