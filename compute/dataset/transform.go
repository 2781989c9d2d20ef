package dataset

import (
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"knnrank/compute/internal/parallel"
	"knnrank/compute/matrix"
)

// Standardized scales each feature to mean 0 and population deviation 1. A
// constant feature becomes 0. The result is float64 whatever the source.
func (d *Data) Standardized(ctx context.Context) (*Data, error) {
	if d.Graph != nil {
		return nil, errors.New("an imported graph has no columns to standardise")
	}
	rows, cols := d.Points.Rows, d.Points.Cols
	points, err := allocate(rows, cols, true)
	if err != nil {
		return nil, err
	}
	// Differences from the first row lose nothing to a large offset, and leave a
	// constant column exactly 0. Halving keeps them finite.
	origin := d.Points.Row(0, make([]float64, cols))
	extent, err := foldRows(ctx, points, math.Max, func(i int, row, extent []float64) {
		for j, value := range d.Points.Row(i, row) {
			row[j] = value/2 - origin[j]/2
			extent[j] = max(extent[j], math.Abs(row[j]))
		}
	})
	if err != nil {
		return nil, err
	}
	add := func(a, b float64) float64 { return a + b }
	sums, err := foldRows(ctx, points, add, func(_ int, row, sums []float64) {
		for j := range row {
			if extent[j] > 0 {
				row[j] /= extent[j] // so that squares neither overflow nor vanish
			}
			sums[j] += row[j]
		}
	})
	if err != nil {
		return nil, err
	}
	squares, err := foldRows(ctx, points, add, func(_ int, row, squares []float64) {
		for j := range row {
			row[j] -= sums[j] / float64(rows)
			squares[j] += float64(row[j] * row[j])
		}
	})
	if err != nil {
		return nil, err
	}
	deviation := make([]float64, cols)
	for j, sum := range squares {
		deviation[j] = max(math.Sqrt(sum/float64(rows)), math.SmallestNonzeroFloat64*0x1p60)
	}
	_, err = foldRows(ctx, points, add, func(_ int, row, _ []float64) {
		for j := range row {
			row[j] /= deviation[j]
		}
	})
	if err != nil {
		return nil, err
	}
	scaled := *d
	scaled.Points, scaled.CosineHint = *points, false
	return &scaled, nil
}

// foldRows visits every row with a running total per column, and merges the
// totals in an order that does not depend on the thread count.
func foldRows(ctx context.Context, m *matrix.Dense, merge func(a, b float64) float64, visit func(i int, row, totals []float64)) ([]float64, error) {
	piece := max(rowsPerPiece(m.Cols), 64)
	parts := make([][]float64, (m.Rows+piece-1)/piece)
	err := parallel.For(ctx, m.Rows, piece, func(_, lo, hi int) {
		totals := make([]float64, m.Cols)
		for i := lo; i < hi; i++ {
			visit(i, m.Row(i, nil), totals)
		}
		parts[lo/piece] = totals
	})
	totals := make([]float64, m.Cols)
	for _, part := range parts {
		for j, value := range part {
			totals[j] = merge(totals[j], value)
		}
	}
	return totals, err
}

// Subsample returns size points chosen by the seed, in their original order. An
// imported graph keeps the arcs between them.
func (d *Data) Subsample(size int, seed uint64) *Data {
	n := d.Len()
	if size >= n {
		return d
	}
	// Floyd's algorithm: time and memory follow size, not n.
	random := rand.New(rand.NewPCG(seed, 0))
	chosen := map[int32]bool{}
	for top := int32(n - max(size, 1)); top < int32(n); top++ {
		point := random.Int32N(top + 1)
		if chosen[point] {
			point = top
		}
		chosen[point] = true
	}
	points := slices.Sorted(maps.Keys(chosen))

	part := *d
	part.rows = make([]int32, len(points))
	for i, point := range points {
		part.rows[i] = int32(d.Row(int(point)))
	}
	if d.Graph != nil {
		part.Graph = d.Graph.induced(points)
	} else {
		part.Points = d.Points.Select(points)
	}
	part.Labels = part.encodeLabels()
	return &part
}
