package dataset

import (
	"context"
	"slices"

	"knnrank/compute/internal/parallel"
	"knnrank/compute/matrix"
)

// incompleteRows lists the rows that hold a NaN or an infinity.
func incompleteRows(ctx context.Context, points matrix.Dense) ([]int32, error) {
	piece := rowsPerPiece(points.Cols)
	found := make([][]int32, (points.Rows+piece-1)/piece)
	finite := func(lo, hi int) bool {
		if points.F32 != nil {
			return allFinite(points.F32[lo*points.Cols : hi*points.Cols])
		}
		return allFinite(points.F64[lo*points.Cols : hi*points.Cols])
	}
	err := parallel.For(ctx, points.Rows, piece, func(_, lo, hi int) {
		if finite(lo, hi) {
			return
		}
		for row := lo; row < hi; row++ {
			if !finite(row, row+1) {
				found[lo/piece] = append(found[lo/piece], int32(row))
			}
		}
	})
	return slices.Concat(found...), err
}

// allFinite relies on 0·x being NaN for a NaN or an infinity, and 0 otherwise.
func allFinite[T float32 | float64](values []T) bool {
	var a, b, c, d T
	for ; len(values) >= 8; values = values[8:] {
		a += 0*values[0] + 0*values[1]
		b += 0*values[2] + 0*values[3]
		c += 0*values[4] + 0*values[5]
		d += 0*values[6] + 0*values[7]
	}
	for _, value := range values {
		a += 0 * value
	}
	return a+b+c+d == 0
}

// worstColumn names the feature that is missing most often.
func worstColumn(features []*column, points matrix.Dense, incomplete []int32) string {
	var worst *column
	most, affected, first := 0, 0, 0
	for _, c := range features {
		missing := 0
		for _, row := range incomplete[:min(len(incomplete), 1000)] {
			for j := range max(c.width, 1) {
				if 0*points.At(int(row), first+j) != 0 {
					missing++
					break
				}
			}
		}
		if missing > most {
			worst, most = c, missing
		}
		affected += min(missing, 1)
		first += max(c.width, 1)
	}
	if affected > 1 {
		return "most often in column " + plain(worst.name)
	}
	return "in column " + plain(worst.name)
}

// leaveOut drops rows, given in rising order. It closes up the points in place, so
// that one NaN does not double the memory that a file needs.
func (d *Data) leaveOut(incomplete []int32) {
	d.rows = make([]int32, 0, d.InputRows-len(incomplete))
	for row := range int32(d.InputRows) {
		if len(incomplete) > 0 && incomplete[0] == row {
			incomplete = incomplete[1:]
		} else {
			d.rows = append(d.rows, row)
		}
	}
	for _, c := range d.source.columns {
		if c.values != nil && storage(*c.values) == storage(d.Points) {
			c.rows = d.rows
		}
	}
	cols := d.Points.Cols
	d.Points = matrix.Dense{Rows: len(d.rows), Cols: cols, F32: closeUp(d.Points.F32, cols, d.rows), F64: closeUp(d.Points.F64, cols, d.rows)}
}

func closeUp[T float32 | float64](values []T, cols int, rows []int32) []T {
	if values == nil {
		return nil
	}
	for point, row := range rows {
		copy(values[point*cols:], values[int(row)*cols:][:cols])
	}
	return values[:len(rows)*cols]
}
