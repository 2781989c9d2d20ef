package dataset

import (
	"context"
	"encoding/binary"
	"slices"

	"knnrank/compute/dataset/npy"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/matrix"
)

// incompleteRows lists the rows that hold a NaN or an infinity.
func incompleteRows(ctx context.Context, points matrix.Dense) ([]int32, error) {
	piece := rowsPerPiece(points.Cols)
	found := make([][]int32, (points.Rows+piece-1)/piece)
	values, size := npy.Bytes(points.F64), 8
	if points.F32 != nil {
		values, size = npy.Bytes(points.F32), 4
	}
	finite := func(lo, hi int) bool { return allFinite(values[lo*points.Cols*size:hi*points.Cols*size], size == 8) }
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

// allFinite tests a word of floats at a time. The exponent of a NaN or an infinity
// is all ones, and only then does adding one to it carry into the sign.
func allFinite(values []byte, wide bool) bool {
	exponents := uint64(0xff<<55 | 0xff<<23)
	if wide {
		exponents = 0x7ff << 52
	}
	ones, carries := exponents&^(exponents<<1), uint64(0)
	word := binary.LittleEndian.Uint64
	for ; len(values) >= 32; values = values[32:] {
		carries |= (word(values)&exponents + ones) | (word(values[8:])&exponents + ones) |
			(word(values[16:])&exponents + ones) | (word(values[24:])&exponents + ones)
	}
	var tail [32]byte
	for at := range (copy(tail[:], values) + 7) / 8 {
		carries |= word(tail[8*at:])&exponents + ones
	}
	return carries&^exponents == 0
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
