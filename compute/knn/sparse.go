package knn

import (
	"context"

	"knnrank/compute/matrix"
)

// sparseRows returns the nonzero values of the prepared rows if the sampled
// rows have few, and nothing otherwise. Sparse rows tie by the thousand, and
// every tie has to be measured in float64.
func (s *Space) sparseRows(ctx context.Context, sample []int32) (matrix.Sparse, error) {
	const leastDims, sparsity = 128, 24
	if s.dims < leastDims {
		return matrix.Sparse{}, nil
	}
	scratch, nonzero := make([]float64, s.dims), 0
	for _, i := range sample {
		for _, x := range s.prepared(int(i), scratch) {
			if x != 0 {
				nonzero++
			}
		}
		if nonzero*sparsity > len(sample)*s.dims {
			return matrix.Sparse{}, nil
		}
	}
	chunk := s.chunk()
	rows, pieces := matrix.Sparse{Start: make([]int, s.Len()+1)}, make([]matrix.Sparse, s.Len()/chunk+1)
	err := s.measure(ctx, s.Len(), chunk, func(g *gauge, lo, hi int) {
		piece := &pieces[lo/chunk]
		for i := lo; i < hi; i++ {
			for c, x := range s.prepared(i, g.mine) {
				if x != 0 {
					piece.Index, piece.Value = append(piece.Index, int32(c)), append(piece.Value, x)
					rows.Start[i+1]++
				}
			}
		}
	})
	for _, piece := range pieces {
		rows.Index, rows.Value = append(rows.Index, piece.Index...), append(rows.Value, piece.Value...)
	}
	for i := range s.Len() {
		rows.Start[i+1] += rows.Start[i]
	}
	return rows, err
}

// ruler is a gauge, or anything that gives its distances bit for bit.
type ruler interface {
	from(i int)
	to(j int) float64
}

// sparseGauge is a ruler that visits only the columns in which a row is not zero.
type sparseGauge struct {
	*gauge
	rows    matrix.Sparse
	columns []int32
}

func (g *sparseGauge) from(i int) { g.origin = i }

func (g *sparseGauge) to(j int) float64 {
	mine, myValues := g.rows.Row(g.origin)
	theirs, theirValues := g.rows.Row(j)
	columns, a, b := g.columns[:0], g.mine[:0], g.theirs[:0]
	for p, q := 0, 0; p < len(mine) || q < len(theirs); {
		var column int32
		var x, y float64
		takeTheirs := q < len(theirs) && (p == len(mine) || theirs[q] <= mine[p])
		if !takeTheirs || p < len(mine) && mine[p] == theirs[q] {
			column, x = mine[p], myValues[p]
			p++
		}
		if takeTheirs {
			column, y = theirs[q], theirValues[q]
			q++
		}
		columns, a, b = append(columns, column), append(a, x), append(b, y)
	}
	g.columns = columns
	s, total := g.space, 0.0
	if s.rule.ratio {
		total = g.total.FoldSparse(s.dims, columns, a, b)
	}
	return s.rule.squared(g.folder.FoldSparse(s.dims, columns, a, b), total)
}
