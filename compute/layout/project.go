package layout

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/matrix"
)

// valuesPerPiece is the share of a pass over a table that one core takes at a time.
const valuesPerPiece = 1 << 16

// Project returns the points themselves if they have one or two columns, and
// otherwise their first two principal components. With unitRows, as for the
// cosine metric, those are of the rows scaled to length 1.
func Project(ctx context.Context, points matrix.Dense, unitRows bool) (*Map, error) {
	if err := memory.CheckVectors("the map", 2, points.Rows); err != nil {
		return nil, err
	}
	if points.Cols <= 2 || points.Rows == 0 {
		m := newMap(points.Rows, KindData)
		for j, axis := range [][]float64{m.X, m.Y}[:min(points.Cols, 2)] {
			for i := range axis {
				axis[i] = points.At(i, j)
			}
		}
		return m, nil
	}
	table := rowSource{points, unitRows}
	fit, err := fitPlane(ctx, table)
	if err != nil {
		return nil, err
	}
	m := newMap(points.Rows, KindPCA)
	m.Explained = fit.explained
	err = parallel.For(ctx, points.Rows, valuesPerPiece/points.Cols+1, func(_, lo, hi int) {
		scratch := make([]float64, points.Cols)
		for i := lo; i < hi; i++ {
			x, y := fit.place(table, i, scratch)
			m.X[i], m.Y[i] = finite(x), finite(y)
		}
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// rowSource gives the rows that PCA works on.
type rowSource struct {
	matrix.Dense
	unit bool
}

// row returns row i, which may be in scratch and must not be changed.
func (s rowSource) row(i int, scratch []float64) []float64 {
	row := s.Row(i, scratch)
	if !s.unit {
		return row
	}
	length := math.Sqrt(floats.Dot(row, row))
	if !(length > 1e-150 && length < 1e150) {
		length = floats.Norm(row, 2) // slower, but safe from overflow and underflow
	}
	return floats.ScaleTo(scratch, min(1/length, math.MaxFloat64), row)
}

// place projects row i.
func (p *plane) place(table rowSource, i int, scratch []float64) (x, y float64) {
	if table.F32 != nil && !table.unit {
		return along(table.F32[i*table.Cols:(i+1)*table.Cols], p)
	}
	return along(table.row(i, scratch), p)
}

// along subtracts the centre before it multiplies, so a large offset costs no digits.
func along[T float32 | float64](row []T, p *plane) (x, y float64) {
	centre, first, second := p.centre[:len(row)], p.axes[0][:len(row)], p.axes[1][:len(row)]
	var x2, y2 float64
	j := 0
	for ; j < len(row)-1; j += 2 {
		a, b := float64(row[j])-centre[j], float64(row[j+1])-centre[j+1]
		x, y = x+a*first[j], y+a*second[j]
		x2, y2 = x2+b*first[j+1], y2+b*second[j+1]
	}
	if j < len(row) {
		a := float64(row[j]) - centre[j]
		x, y = x+a*first[j], y+a*second[j]
	}
	return x + x2, y + y2
}

// finite keeps a coordinate, and the span between two, within a float64.
func finite(value float64) float64 {
	if math.IsNaN(value) {
		return 0
	}
	return min(max(value, -math.MaxFloat64/4), math.MaxFloat64/4)
}
