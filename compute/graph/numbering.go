package graph

import (
	"context"
	"slices"

	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/sparse"
	"knnrank/compute/matrix"
)

// renumberFrom is the size at which a vector of scores no longer stays in a core's
// cache while the matrix streams through it.
const renumberFrom = 1 << 15

// NumberingDepth is how many of each point's neighbours a numbering goes by, so
// that one serves every k from there up.
const NumberingDepth = 8

// Numbering gives each point a place in memory near those of its neighbours.
// The zero value leaves every point where it is.
type Numbering struct{ point, place []int32 }

// Place is where a point is stored.
func (m Numbering) Place(point int32) int32 {
	if m.place == nil {
		return point
	}
	return m.place[point]
}

// Point is the point stored at a place.
func (m Numbering) Point(place int32) int32 {
	if m.point == nil {
		return place
	}
	return m.point[place]
}

// ByPoint reorders values held by place. The result may be values itself.
func (m Numbering) ByPoint(values []float64) []float64 {
	if m.place == nil {
		return values
	}
	byPoint := make([]float64, len(values))
	for point, place := range m.place {
		byPoint[point] = values[place]
	}
	return byPoint
}

// Bytes is the memory that the numbering takes.
func (m Numbering) Bytes() int64 { return 8 * int64(len(m.point)) }

// gatherRows copies the rows of the given points end to end. They lie anywhere
// in memory, so it first copies a few values of each in a batch: that loop is
// short enough for its cache misses to overlap.
func gatherRows[T any](to, from []T, start []int, points []int32) {
	for batch := range slices.Chunk(points, 64) {
		at := 0
		for _, point := range batch {
			if row := from[start[point]:start[point+1]]; len(row) > 0 {
				middle, last := len(row)/2, len(row)-1
				to[at], to[at+middle], to[at+last] = row[0], row[middle], row[last]
				at += len(row)
			}
		}
		for _, point := range batch {
			to = to[copy(to, from[start[point]:start[point+1]]):]
		}
	}
}

// Number orders the points breadth first, along the first NumberingDepth entries of each list.
func Number(ctx context.Context, lists matrix.Sparse) (Numbering, error) {
	n := lists.Len()
	if n < renumberFrom {
		return Numbering{}, nil
	}
	m := Numbering{point: make([]int32, 0, n), place: make([]int32, n)}
	seen := make([]uint64, n/64+1)
	visit := func(point int32) {
		if word, bit := point>>6, uint64(1)<<(point&63); seen[word]&bit == 0 {
			seen[word] |= bit
			m.point = append(m.point, point)
		}
	}
	var reached []int32 // by a batch of points: visiting them apart lets the cache misses overlap
	for root, done := int32(0), 0; done < n; {
		if err := ctx.Err(); err != nil {
			return m, err
		}
		for ; done == len(m.point); root++ {
			visit(root)
		}
		reached = reached[:0]
		for _, point := range m.point[done:min(len(m.point), done+256)] {
			own, _ := lists.Row(int(point))
			reached = append(reached, own[:min(len(own), NumberingDepth)]...)
			m.place[point] = int32(done)
			done++
		}
		for _, point := range reached {
			visit(point)
		}
	}
	return m, nil
}

// arrange returns the lists by place, without their values.
func (m Numbering) arrange(ctx context.Context, lists matrix.Sparse) (matrix.Sparse, error) {
	if m.place == nil {
		return matrix.Sparse{Start: lists.Start, Index: lists.Index}, nil
	}
	placed := matrix.Sparse{Start: make([]int, len(lists.Start)), Index: memory.Uncleared[int32](len(lists.Index))}
	for place, point := range m.point {
		placed.Start[place+1] = placed.Start[place] + lists.Start[point+1] - lists.Start[point]
	}
	return placed, parallel.For(ctx, lists.Len(), sparse.BlockRows, func(_, lo, hi int) {
		piece := placed.Index[placed.Start[lo]:placed.Start[hi]]
		gatherRows(piece, lists.Index, lists.Start, m.point[lo:hi])
		for e, point := range piece {
			piece[e] = m.place[point]
		}
	})
}
