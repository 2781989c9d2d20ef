package graph

import (
	"context"
	"slices"

	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/sparse"
	"knnrank/compute/matrix"
)

// transposed holds the arcs grouped by the block that they reach. Sorting them
// by block first and by row later keeps both sorts within the cache.
type transposed struct {
	start  []int // per block
	arcs   []incoming
	target []uint16 // per arc, its row within the block
}

type incoming struct {
	source int32
	slot   slot
}

// transpose is a counting sort. Each part of the rows has counters of its own,
// and the result does not depend on how many parts there are.
func transpose(ctx context.Context, lists matrix.Sparse) (*transposed, error) {
	const rowsPerCheck = 4096
	n := lists.Len()
	blocks, parts := n/sparse.BlockRows+1, min(parallel.Workers(), len(lists.Index)>>17+1)
	next := make([][]int, parts)
	eachPart := func(body func(next []int, lo, hi int)) error {
		return parallel.For(ctx, parts, 1, func(_, part, _ int) {
			if next[part] == nil {
				next[part] = make([]int, blocks, blocks+16) // no cache line is shared
			}
			for lo, end := n*part/parts, n*(part+1)/parts; lo < end && ctx.Err() == nil; lo += rowsPerCheck {
				body(next[part], lo, min(lo+rowsPerCheck, end))
			}
		})
	}
	err := eachPart(func(count []int, lo, hi int) {
		for _, j := range lists.Index[lists.Start[lo]:lists.Start[hi]] {
			count[uint32(j)/sparse.BlockRows]++
		}
	})
	if err != nil {
		return nil, err
	}
	t := &transposed{make([]int, blocks+1), memory.Uncleared[incoming](len(lists.Index)), memory.Uncleared[uint16](len(lists.Index))}
	for block, total := 0, 0; block < blocks; block++ {
		for _, count := range next {
			count[block], total = total, total+count[block]
		}
		t.start[block+1] = total
	}
	return t, eachPart(func(next []int, lo, hi int) {
		arcs, target := t.arcs, t.target
		for i := lo; i < hi; i++ {
			first := lists.Start[i]
			for e, j := range lists.Index[first:lists.Start[i+1]] {
				at := next[uint32(j)/sparse.BlockRows]
				next[uint32(j)/sparse.BlockRows]++
				arcs[at], target[at] = incoming{int32(i), slot(first + e + 1)}, uint16(uint32(j)%sparse.BlockRows)
			}
		}
	})
}

// listers holds the arcs that reach each row of one block, by ascending source.
type listers struct {
	start [sparse.BlockRows + 2]int
	arcs  []incoming
}

// load sorts out the block that holds row i.
func (l *listers) load(t *transposed, i int) {
	lo, hi := t.start[i/sparse.BlockRows], t.start[i/sparse.BlockRows+1]
	arcs, target, sorted := t.arcs[lo:hi], t.target[lo:hi], slices.Grow(l.arcs[:0], hi-lo)[:hi-lo]
	clear(l.start[:])
	for _, row := range target {
		l.start[row+2]++
	}
	for row := range sparse.BlockRows {
		l.start[row+2] += l.start[row+1]
	}
	for e, row := range target {
		sorted[l.start[row+1]] = arcs[e]
		l.start[row+1]++
	}
	l.arcs = sorted
}

func (l *listers) row(i int) []incoming {
	return l.arcs[l.start[i%sparse.BlockRows]:l.start[i%sparse.BlockRows+1]]
}
