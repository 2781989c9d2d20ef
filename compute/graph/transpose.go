package graph

import (
	"context"
	"sync/atomic"

	"knnrank/compute/internal/parallel"
	"knnrank/compute/matrix"
)

// transposed holds, for each point, the arcs that reach it, by ascending source.
type transposed struct {
	start    []uint32
	arcs     []incoming
	hasLoops bool
}

type incoming struct {
	source int32
	slot   slot
}

func (t *transposed) row(i int) []incoming { return t.arcs[t.start[i]:t.start[i+1]] }

// transpose is a counting sort by target. Each part of the rows has counters
// of its own, and the result does not depend on how many parts there are.
func transpose(ctx context.Context, lists matrix.Sparse) (*transposed, error) {
	const mostParts, rowsPerCheck = 8, 4096
	n := lists.Len()
	parts := min(parallel.Workers(), mostParts, len(lists.Index)>>17+1)
	next := make([][]uint32, parts)
	eachPart := func(body func(next []uint32, lo, hi int)) error {
		return parallel.For(ctx, parts, 1, func(_, part, _ int) {
			if next[part] == nil {
				next[part] = make([]uint32, n)
			}
			for lo, end := n*part/parts, n*(part+1)/parts; lo < end && ctx.Err() == nil; lo += rowsPerCheck {
				body(next[part], lo, min(lo+rowsPerCheck, end))
			}
		})
	}
	err := eachPart(func(count []uint32, lo, hi int) {
		for _, j := range lists.Index[lists.Start[lo]:lists.Start[hi]] {
			count[j]++
		}
	})
	if err != nil {
		return nil, err
	}
	t := &transposed{start: make([]uint32, n+1), arcs: make([]incoming, len(lists.Index))}
	total := uint32(0)
	for j := range n {
		for _, count := range next {
			count[j], total = total, total+count[j]
		}
		t.start[j+1] = total
	}
	var hasLoops atomic.Bool
	err = eachPart(func(next []uint32, lo, hi int) {
		arcs, loop := t.arcs, false
		for i := lo; i < hi; i++ {
			first := lists.Start[i]
			for e, j := range lists.Index[first:lists.Start[i+1]] {
				arcs[next[j]] = incoming{int32(i), slot(first + e + 1)}
				next[j]++
				loop = loop || int(j) == i
			}
		}
		if loop {
			hasLoops.Store(true)
		}
	})
	t.hasLoops = hasLoops.Load()
	return t, err
}
