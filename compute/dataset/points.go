package dataset

import (
	"context"
	"fmt"

	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/matrix"
)

// checkShape refuses a matrix that is past the limits or would not fit.
func checkShape(rows, cols, bytesEach int) error {
	if rows > MaxPoints {
		return fmt.Errorf("it has %d points, and the limit is %d", rows, MaxPoints)
	}
	if cols > MaxDimensions {
		return fmt.Errorf("it has %d dimensions, and the limit is %d", cols, MaxDimensions)
	}
	return memory.Check(fmt.Sprintf("a table of %d × %d values", rows, cols), int64(rows)*int64(cols)*int64(bytesEach))
}

// allocate makes a matrix of float64 if wide, else of float32.
func allocate(rows, cols int, wide bool) (*matrix.Dense, error) {
	m := &matrix.Dense{Rows: rows, Cols: cols}
	size := 4
	if wide {
		size = 8
	}
	if err := checkShape(rows, cols, size); err != nil {
		return nil, err
	}
	if wide {
		m.F64 = memory.Make[float64](rows * cols)
	} else {
		m.F32 = memory.Make[float32](rows * cols)
	}
	return m, nil
}

// set stores a value at a position of the flattened matrix.
func set(m *matrix.Dense, at int, value float64) {
	if m.F32 != nil {
		m.F32[at] = float32(value)
	} else {
		m.F64[at] = value
	}
}

// rowsPerPiece sizes parallel work on a matrix at about 64,000 values a piece.
func rowsPerPiece(cols int) int { return max(1, 1<<16/max(cols, 1)) }

// gather returns the features as one matrix: the reader's own if they fill it.
func gather(ctx context.Context, features []*column, rows int) (matrix.Dense, error) {
	shared, width, wide := features[0].values, 0, false
	for _, c := range features {
		if c.values != shared || c.first != width || c.rows != nil {
			shared = nil
		}
		width += max(c.width, 1)
		wide = wide || c.values == nil || c.values.F32 == nil
	}
	if shared != nil && shared.Cols == width {
		return *shared, nil
	}
	points, err := allocate(rows, width, wide)
	if err != nil {
		return matrix.Dense{}, err
	}
	return *points, parallel.For(ctx, rows, rowsPerPiece(width), func(_, lo, hi int) {
		for row := lo; row < hi; row++ {
			at := row * width
			for _, c := range features {
				set(points, at, c.number(row))
				for j := 1; j < c.width; j++ {
					set(points, at+j, c.at(row, j))
				}
				at += max(c.width, 1)
			}
		}
	})
}

// share gives columns their places in one new matrix.
func share(columns []*column, rows int, wide bool) (*matrix.Dense, error) {
	width := 0
	for _, c := range columns {
		c.first, c.width = width, max(c.width, 1)
		width += c.width
	}
	values, err := allocate(rows, width, wide)
	for _, c := range columns {
		c.values = values
	}
	return values, err
}

// columnsAtOnce is how many columns are turned into rows together: enough to
// fill a cache line.
const columnsAtOnce = 16

// spread copies rows lo to hi of whole columns, which lie end to end, into rows
// that are stride apart.
func spread[T float32 | float64](columns []T, rows, lo, hi int, into []T, stride int) {
	width := len(columns) / rows
	for row := lo; row < hi; row++ {
		out := into[row*stride:][:width]
		for j := range out {
			out[j] = columns[j*rows+row]
		}
	}
}
