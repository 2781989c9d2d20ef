package graph

import (
	"context"
	"slices"

	"knnrank/compute/internal/parallel"
	"knnrank/compute/matrix"
)

// renumberFrom is the size at which a vector of scores no longer stays in a core's
// cache while the matrix streams through it.
const renumberFrom = 1 << 15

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

func (m Numbering) bytes() int64 { return 8 * int64(len(m.point)) }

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

// renumber returns the lists, without their values, in breadth-first order.
func renumber(ctx context.Context, lists matrix.Sparse) (Numbering, matrix.Sparse, error) {
	n := lists.Len()
	if n < renumberFrom {
		return Numbering{}, matrix.Sparse{Start: lists.Start, Index: lists.Index}, nil
	}
	m := Numbering{point: make([]int32, 0, n), place: make([]int32, n)}
	placed := matrix.Sparse{Start: make([]int, 1, n+1), Index: make([]int32, 0, len(lists.Index))}
	seen := make([]uint64, n/64+1)
	visit := func(point int32) {
		if word, bit := point>>6, uint64(1)<<(point&63); seen[word]&bit == 0 {
			seen[word] |= bit
			m.point = append(m.point, point)
		}
	}
	for root, done := int32(0), 0; done < n; {
		if err := ctx.Err(); err != nil {
			return m, placed, err
		}
		for ; done == len(m.point); root++ {
			visit(root)
		}
		batch, from := m.point[done:min(len(m.point), done+256)], len(placed.Index)
		for _, point := range batch {
			m.place[point] = int32(done)
			done++
			placed.Start = append(placed.Start, placed.Start[done-1]+lists.Start[point+1]-lists.Start[point])
		}
		placed.Index = placed.Index[:placed.Start[done]]
		gatherRows(placed.Index[from:], lists.Index, lists.Start, batch)
		for _, point := range placed.Index[from:] {
			visit(point)
		}
	}
	return m, placed, parallel.For(ctx, len(placed.Index), 1<<16, func(_, lo, hi int) {
		for e, point := range placed.Index[lo:hi] {
			placed.Index[lo+e] = m.place[point]
		}
	})
}
