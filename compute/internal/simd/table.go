package simd

import (
	"slices"
	"unsafe"
)

// Terms are what a row adds to a score beside its codes. Rows i and j score
//
//	fold(codes) + Bias(i) + Bias(j)
//
// which a table of ratios then divides by Weight(i) + Weight(j). The arithmetic
// is float32, and gives the same bits with the rows either way round.
type Terms struct {
	Bias, Scale, Weight float32
	offset              int32 // −128 × the sum of the bytes, which undoes their shift to unsigned
}

const termWords = 4

// Table holds rows in the form that tiles score: bytes, 16-bit numbers or float32, by its Op.
type Table struct {
	op            Op
	ratio         bool
	cols, words   int
	data          []uint32
	order, places []int32 // after Arrange: the row in each place, and the place of each row
}

// NewTable returns a table of zeros.
func NewTable(op Op, ratio bool, rows, cols int) *Table {
	t := &Table{op: op, ratio: ratio, cols: cols, words: cols}
	switch op {
	case ByteDot, ByteLargest, ByteCanberra, ByteUnequal:
		t.words = (cols + 3) / 4
	case ShortDot:
		t.words = (cols + 1) / 2
	case ByteAbsolute:
		t.words = (cols + 7) / 8 * 2
	}
	t.data = make([]uint32, rows*(termWords+t.words))
	return t
}

// RowBytes is the memory that each row takes.
func (t *Table) RowBytes() int { return 4 * (termWords + t.words) }

// prefetch starts to fetch at most a Batch of rows.
func (t *Table) prefetch(rows []int32) {
	if t.places != nil {
		var places [Batch]int32
		for at, row := range rows {
			places[at] = t.places[row]
		}
		rows = places[:len(rows)]
	}
	Prefetch(t.data, termWords+t.words, rows)
}

func (t *Table) record(i int) []uint32 {
	if t.places != nil {
		i = int(t.places[i])
	}
	stride := termWords + t.words
	return t.data[i*stride : (i+1)*stride]
}

// Terms returns row i's terms, to read or set.
func (t *Table) Terms(i int) *Terms { return (*Terms)(unsafe.Pointer(&t.record(i)[0])) }

// Floats returns row i's codes in a table of float32, to read or set.
func (t *Table) Floats(i int) []float32 { return view[float32](t.record(i)[termWords:]) }

// Shorts returns row i's codes under ShortDot, to read or set.
func (t *Table) Shorts(i int) []int16 { return view[int16](t.record(i)[termWords:])[:t.cols] }

// Bytes returns row i's codes in a table of bytes. Call SetSum after setting them.
func (t *Table) Bytes(i int) []byte { return view[byte](t.record(i)[termWords:])[:t.cols] }

// SetSum records the sum of row i's bytes, which are signed under ByteDot.
func (t *Table) SetSum(i, sum int) { t.Terms(i).offset = int32(-128 * sum) }

// Arrange stores the rows in the given order, and drops any others. Rows that are
// used together then share pages, and a tile scores a slice of order where it lies.
func (t *Table) Arrange(order []int32) {
	const overrun = 8 // kernels read whole groups of rows
	stride, rows := termWords+t.words, len(t.places)
	if t.places == nil {
		rows = len(t.data) / stride
	}
	data, places := make([]uint32, (len(order)+overrun)*stride), slices.Repeat([]int32{int32(len(order))}, rows)
	for at, row := range order {
		copy(data[at*stride:], t.record(int(row)))
		places[row] = int32(at)
	}
	t.data, t.order, t.places = data, order[:cap(order)], places
}

// lying returns the arranged rows from the first of rows on, or nil unless that is a slice of their order.
func (t *Table) lying(rows []int32) []uint32 {
	if at := len(t.order) - cap(rows); at >= 0 && &t.order[at] == &rows[0] {
		return t.data[at*(termWords+t.words):]
	}
	return nil
}
