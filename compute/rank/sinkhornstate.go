package rank

import (
	"context"
	"iter"
	"slices"

	"knnrank/compute/graph"
	"knnrank/compute/internal/memory"
)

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

// After returns the state so many steps later, at least one.
func (s *SinkhornState) After(ctx context.Context, steps int) (*SinkhornState, error) {
	const vectors = 10 // three for each side, and four by point
	if err := memory.CheckVectors("a Sinkhorn step", vectors, len(s.RowSums)); err != nil {
		return nil, err
	}
	next := s.sinkhorn
	for _, d := range []*side{&next.rows, &next.columns} {
		d.scale, d.sums, d.next = slices.Clone(d.scale), slices.Clone(d.sums), slices.Clone(d.next)
	}
	for range steps {
		if err := next.step(ctx); err != nil {
			return nil, err
		}
	}
	for j, sum := range next.columns.sums { // they were measured before they were scaled
		if sum > 0 {
			next.columns.sums[j] = 1
		}
	}
	return describe(s.Step+steps, next, next.error(), s.numbering), nil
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
