// Package matrix holds the two containers that every stage shares: dense
// points and sparse rows. Both are read-only once built.
package matrix

// Dense is a row-major table of points. Exactly one of F32 and F64 is set, so
// that points keep the precision, and the size, of their source.
type Dense struct {
	Rows, Cols int
	F32        []float32
	F64        []float64
}

// At returns the value in row i and column j.
func (m Dense) At(i, j int) float64 {
	if m.F32 != nil {
		return float64(m.F32[i*m.Cols+j])
	}
	return m.F64[i*m.Cols+j]
}

// Row returns row i in float64. The result is either the matrix's own storage
// or scratch, which must hold Cols values, and must not be changed.
func (m Dense) Row(i int, scratch []float64) []float64 {
	if m.F32 == nil {
		return m.F64[i*m.Cols : (i+1)*m.Cols]
	}
	scratch = scratch[:m.Cols]
	for j, value := range m.F32[i*m.Cols : (i+1)*m.Cols] {
		scratch[j] = float64(value)
	}
	return scratch
}

// Select returns a copy of the given rows, in the given order.
func (m Dense) Select(rows []int32) Dense {
	return Dense{Rows: len(rows), Cols: m.Cols, F32: gather(m.F32, m.Cols, rows), F64: gather(m.F64, m.Cols, rows)}
}

// Bytes is the memory that the values take.
func (m Dense) Bytes() int64 { return 4*int64(len(m.F32)) + 8*int64(len(m.F64)) }

func gather[T float32 | float64](values []T, cols int, rows []int32) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, 0, len(rows)*cols)
	for _, row := range rows {
		picked = append(picked, values[int(row)*cols:(int(row)+1)*cols]...)
	}
	return picked
}
