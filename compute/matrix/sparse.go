package matrix

import (
	"cmp"
	"context"

	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
)

// Sparse is a square matrix in compressed rows. Row i holds what leaves point
// i, so the same three arrays are the compressed columns that `knnrank graph`
// writes. A stored zero is an entry: it is how a duplicate's distance is kept.
//
// Neighbour lists are a Sparse of squared distances with each row nearest first.
type Sparse struct {
	Start []int // row i is Start[i]:Start[i+1]
	Index []int32
	Value []float64
}

// Uniform wraps lists that have k entries in every row.
func Uniform(k int, index []int32, value []float64) Sparse {
	start := make([]int, len(index)/k+1)
	for i := range start {
		start[i] = i * k
	}
	return Sparse{Start: start, Index: index, Value: value}
}

// Len is the number of points.
func (s Sparse) Len() int { return max(len(s.Start)-1, 0) }

// Row returns the points that i leads to, and the value of each step.
func (s Sparse) Row(i int) ([]int32, []float64) {
	lo, hi := s.Start[i], s.Start[i+1]
	return s.Index[lo:hi], s.Value[lo:hi]
}

// Entry is one step of a row, in a form that can be sorted.
type Entry struct {
	Index int32
	Value float64
}

// ByIndex orders entries by the point that they lead to.
func ByIndex(a, b Entry) int { return cmp.Compare(a.Index, b.Index) }

// ByValue orders entries from the least value, the lower index first on a tie.
func ByValue(a, b Entry) int {
	switch {
	case a.Value < b.Value:
		return -1
	case a.Value > b.Value:
		return 1
	}
	return ByIndex(a, b)
}

// SetRow stores entries at the start of row i, which must have room for them.
func (s Sparse) SetRow(i int, entries []Entry) {
	index, value := s.Row(i)
	for at, e := range entries {
		index[at], value[at] = e.Index, e.Value
	}
}

// Width is the length of the longest row.
func (s Sparse) Width() int {
	width := 0
	for i := range s.Len() {
		width = max(width, s.Start[i+1]-s.Start[i])
	}
	return width
}

// Prefix keeps the first k entries of each row.
func (s Sparse) Prefix(k int) Sparse {
	if s.Width() <= k {
		return s
	}
	cut := Sparse{Start: make([]int, len(s.Start))}
	for i := range s.Len() {
		cut.Start[i+1] = cut.Start[i] + min(k, s.Start[i+1]-s.Start[i])
	}
	cut.Index, cut.Value = memory.Uncleared[int32](cut.Start[s.Len()]), memory.Uncleared[float64](cut.Start[s.Len()])
	_ = parallel.For(context.Background(), s.Len(), 4096, func(_, lo, hi int) { // never cancelled
		for i := lo; i < hi; i++ {
			index, value := cut.Row(i)
			copy(index, s.Index[s.Start[i]:])
			copy(value, s.Value[s.Start[i]:])
		}
	})
	return cut
}

// Bytes is the memory that the three arrays take.
func (s Sparse) Bytes() int64 {
	return 8*int64(len(s.Start)) + 4*int64(len(s.Index)) + 8*int64(len(s.Value))
}
