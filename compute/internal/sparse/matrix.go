package sparse

import (
	"context"
	"iter"
	"unsafe"

	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/simd"
)

// entriesPerPiece is about the least work that repays waking another core.
const entriesPerPiece = 1 << 16

// Matrix is a square matrix, BlockRows rows to a block. It is read-only once built.
type Matrix []Block

// Build makes the blocks of an n×n matrix side by side. Every index must be
// below n, since products do not check them.
func Build(ctx context.Context, n int, block func(worker, lo, hi int) Block) (Matrix, error) {
	m, tier := make(Matrix, (n+BlockRows-1)/BlockRows), simd.Best()
	return m, parallel.For(ctx, n, BlockRows, func(worker, lo, hi int) {
		b := block(worker, lo, hi)
		b.width, b.tier = n, tier
		m[lo/BlockRows] = b
	})
}

// Len is the number of rows.
func (m Matrix) Len() int {
	if len(m) == 0 {
		return 0
	}
	return m[len(m)-1].Hi
}

// Entries counts the stored entries, padding included.
func (m Matrix) Entries() int {
	entries := 0
	for i := range m {
		entries += len(m[i].Index)
	}
	return entries
}

// Bytes is the memory that the matrix takes.
func (m Matrix) Bytes() int64 {
	bytes := 15 * int64(m.Len())
	for i := range m {
		bytes += 4*int64(len(m[i].Index)+len(m[i].rounded)) + 8*int64(len(m[i].Value))
	}
	return bytes
}

// Block returns the block that holds row i.
func (m Matrix) Block(i int) *Block { return &m[uint(i)/BlockRows] }

// Row yields the column and value of each nonzero entry in row i.
func (m Matrix) Row(i int) iter.Seq2[int32, float64] {
	return func(yield func(int32, float64) bool) {
		b := m.Block(i)
		for e, end := b.Span(i); e < end; e += Lanes {
			if b.Value[e] != 0 && !yield(b.Index[e], b.Value[e]) {
				return
			}
		}
	}
}

// Each calls body on every block, on several cores if the matrix is large enough.
func (m Matrix) Each(ctx context.Context, body func(b *Block)) error {
	pieces := max(m.Entries()/entriesPerPiece, 1)
	return parallel.For(ctx, len(m), max((len(m)+pieces-1)/pieces, 1), func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			body(&m[i])
		}
	})
}

// Gather is Each with a result from every block, in order.
func Gather[T any](ctx context.Context, m Matrix, body func(b *Block) T) ([]T, error) {
	results := make([]T, len(m))
	return results, m.Each(ctx, func(b *Block) { results[b.Lo/BlockRows] = body(b) })
}

// Sums are the totals, such as dot products, that one pass over the rows takes.
type Sums [3]float64

// Reduce is Each with totals, which are the same at any thread count.
func (m Matrix) Reduce(ctx context.Context, body func(b *Block) Sums) (Sums, error) {
	parts, err := Gather(ctx, m, body)
	var total Sums
	for _, part := range parts {
		for i := range total {
			total[i] += part[i]
		}
	}
	return total, err
}

// Refill returns a matrix of the same shape, with new values, of which fill must write every one.
func (m Matrix) Refill(ctx context.Context, fill func(b *Block, value []float64)) (Matrix, error) {
	return derive(ctx, m, func(b, filled *Block, value []float64) {
		filled.Value, filled.rounded = value, nil
		fill(b, value)
	})
}

// RoundingError bounds the relative change that Rounded makes to a value.
const RoundingError = 0x1p-24

// Rounded returns the matrix with its values rounded to float32 for products,
// which then read a third less memory. They must lie in that type's normal range.
func (m Matrix) Rounded(ctx context.Context) (Matrix, error) {
	return derive(ctx, m, func(b, rough *Block, rounded []float32) {
		rough.rounded = rounded
		for e, value := range b.Value[:len(rounded)] {
			rounded[e] = float32(value)
		}
	})
}

// derive copies every block, and hands change each copy with room for a value at each entry.
func derive[V float32 | float64](ctx context.Context, m Matrix, change func(b, copied *Block, values []V)) (Matrix, error) {
	if err := memory.Check("a copy of the weights", int64(unsafe.Sizeof(V(0)))*int64(m.Entries())); err != nil {
		return nil, err
	}
	// One array for all blocks can have huge pages, which cost far less to fault in.
	values, rest := make([][]V, len(m)), memory.Uncleared[V](m.Entries())
	for i := range m {
		size := len(m[i].Index)
		values[i], rest = rest[:size:size], rest[size:]
	}
	return Gather(ctx, m, func(b *Block) Block {
		copied := *b
		change(b, &copied, values[b.Lo/BlockRows])
		return copied
	})
}

// Map returns the matrix with every nonzero value replaced.
func (m Matrix) Map(ctx context.Context, replace func(i, j int32, value float64) float64) (Matrix, error) {
	return m.Refill(ctx, func(b *Block, value []float64) {
		clear(value)
		for i := b.Lo; i < b.Hi; i++ {
			for e, end := b.Span(i); e < end; e += Lanes {
				if b.Value[e] != 0 {
					value[e] = replace(int32(i), b.Index[e], b.Value[e])
				}
			}
		}
	})
}

// Rows collects the rows of one block.
type Rows struct {
	index   []int32
	value   []float64
	lengths []int32
}

// Add appends an entry to the current row.
func (r *Rows) Add(column int32, value float64) {
	r.index, r.value = append(r.index, column), append(r.value, value)
}

// FromRows builds an n×n matrix, calling addRow once for each row.
func FromRows(ctx context.Context, n int, addRow func(worker, i int, rows *Rows)) (Matrix, error) {
	buffers := make([]*Rows, parallel.Workers())
	return Build(ctx, n, func(worker, lo, hi int) Block {
		if buffers[worker] == nil {
			buffers[worker] = &Rows{}
		}
		r := buffers[worker]
		*r = Rows{index: r.index[:0], value: r.value[:0], lengths: r.lengths[:0]}
		for i := lo; i < hi; i++ {
			before := len(r.index)
			addRow(worker, i, r)
			r.lengths = append(r.lengths, int32(len(r.index)-before))
		}
		b, taken := NewBlock(lo, r.lengths), 0
		b.Value = make([]float64, len(b.Index))
		for i := lo; i < hi; i++ {
			for e, end := b.Span(i); e < end; e += Lanes {
				b.Index[e], b.Value[e] = r.index[taken], r.value[taken]
				taken++
			}
		}
		return b
	})
}
