// Package sparse stores a square matrix so that multiplying a vector by it is
// as fast as memory allows.
//
// The format is sliced ELLPACK (Kreutzer et al. 2014). The rows of a block are
// sorted by length and interleaved eight at a time, so a product runs eight
// independent sums and no branch depends on a row's length. Each row is still
// added up in the order given, so two rows that hold the same numbers give the
// same bits wherever they lie.
package sparse

import (
	"math"
	"slices"

	"knnrank/compute/internal/simd"
)

const (
	// Lanes is the distance between successive entries of one row.
	Lanes = simd.SliceRows
	// BlockRows is the number of rows in every block but the last.
	BlockRows = 1024
	// LeastWeight is the smallest weight that still is an edge.
	LeastWeight = 1e-300
	// shortRow is the longest row whose plain sum is within 1e-14 of the true one.
	shortRow = 64
)

// Block is the rows from Lo up to Hi. An entry of value 0 is no entry: the
// padding is such entries, in column 0.
type Block struct {
	Lo, Hi int
	Index  []int32
	Value  []float64

	rounded []float32 // Value as Multiply reads it, in a matrix from Rounded

	depth  []int32  // per slice of Lanes rows, the length of its longest
	row    []uint16 // per lane, counted from Lo, longest first
	offset []int    // per row, the place of its first entry
	length []int32
	width  int // of the whole matrix
	tier   simd.Tier
}

// NewBlock makes room in Index for rows of the given lengths, the first being row lo.
func NewBlock(lo int, lengths []int32) Block {
	rows := len(lengths)
	b := Block{
		Lo: lo, Hi: lo + rows,
		depth:  make([]int32, (rows+Lanes-1)/Lanes),
		row:    longestFirst(lengths),
		offset: make([]int, rows),
		length: slices.Clone(lengths),
	}
	size := 0
	for slice := range b.depth {
		members := b.row[slice*Lanes : min((slice+1)*Lanes, rows)]
		for lane, row := range members {
			b.offset[row] = size + lane
		}
		b.depth[slice] = lengths[members[0]]
		size += Lanes * int(b.depth[slice])
	}
	for len(b.row)%Lanes > 0 { // a spare lane repeats the last row, whose own sum stands
		b.row = append(b.row, b.row[rows-1])
	}
	b.Index = make([]int32, size)
	return b
}

// longestFirst is a counting sort, but for the few rows too long to count.
func longestFirst(lengths []int32) []uint16 {
	const counted = 255
	var next [counted + 2]int
	for _, length := range lengths {
		next[counted-min(length, counted)+1]++
	}
	for i := range counted {
		next[i+1] += next[i]
	}
	order := make([]uint16, len(lengths))
	for row, length := range lengths {
		bucket := counted - min(length, counted)
		order[next[bucket]] = uint16(row)
		next[bucket]++
	}
	slices.SortStableFunc(order[:next[0]], func(a, b uint16) int { return int(lengths[b] - lengths[a]) })
	return order
}

// Span says where row i lies: at first, first+Lanes and so on, below end.
func (b *Block) Span(i int) (first, end int) {
	first = b.offset[i-b.Lo]
	return first, first + Lanes*int(b.length[i-b.Lo])
}

// Multiply sets the block's rows of y to those of the product with x, which must be finite.
func (b *Block) Multiply(y, x []float64) {
	y, x = y[b.Lo:b.Hi], x[:b.width]
	if b.rounded != nil {
		simd.SumSlices(b.tier, y, b.row, b.depth, b.Index, b.rounded, x)
	} else {
		simd.SumSlices(b.tier, y, b.row, b.depth, b.Index, b.Value, x)
	}
}

// MultiplyPrecisely is Multiply with a rounding error that does not grow with
// the length of a row: long rows are added again by Neumaier's method.
func (b *Block) MultiplyPrecisely(y, x []float64) {
	b.Multiply(y, x)
	for _, row := range b.row {
		if b.length[row] <= shortRow {
			return
		}
		var sum Sum
		for e, end := b.Span(b.Lo + int(row)); e < end; e += Lanes {
			sum.Add(b.Value[e] * x[b.Index[e]])
		}
		y[b.Lo+int(row)] = sum.Value()
	}
}

// Sum is a running total that keeps what rounding drops.
type Sum struct{ total, dropped float64 }

// Add adds one term.
func (s *Sum) Add(term float64) {
	total := s.total + term
	taken := total - s.total
	s.dropped += (s.total - (total - taken)) + (term - taken)
	s.total = total
}

// Value is the total so far.
func (s *Sum) Value() float64 {
	if math.IsInf(s.total, 0) {
		return s.total
	}
	return s.total + s.dropped
}

// Total adds up values, right to the last bit or two.
func Total(values []float64) float64 {
	var sum Sum
	for _, value := range values {
		sum.Add(value)
	}
	return sum.Value()
}

// Filled returns n copies of value.
func Filled(n int, value float64) []float64 { return slices.Repeat([]float64{value}, n) }
