package solve

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/sparse"
)

const (
	strongShare = 0.5  // of a point's largest inflow, for a neighbour to be worth joining
	leaky       = 0.25 // a point that loses this share of its mass needs no coarse level
	settling    = 50   // sweeps on each level
	unplaced    = -1
	leftOut     = -2
)

// settle moves rest towards where the walk spends its time, putting back what leaks.
func (l *level) settle(ctx context.Context, rest, leak []float64) {
	source := floats.MulTo(make([]float64, len(rest)), rest, leak)
	floats.MulTo(l.shared, rest, l.Share)
	for range settling {
		l.smooth(ctx, rest, source)
	}
	for i := range rest {
		rest[i] = max(rest[i], leastRest)
	}
}

// group gathers points into aggregates, each a seed and the points that draw
// much of their inflow from it. A slowly fading error is then nearly a multiple
// of rest within each aggregate, however unequal the weights are.
func (l *level) group(ctx context.Context, rest, leak []float64) (groups int, err error) {
	n := len(rest)
	flow, seed, size := make([]float64, n), make([]int32, n), make([]int32, n)
	for i := range n {
		flow[i], seed[i] = rest[i]*l.Share[i], unplaced
	}
	strongest, threshold := make([]int32, n), make([]float64, n)
	err = l.Into.Each(ctx, func(b *sparse.Block) {
		for i := b.Lo; i < b.Hi; i++ {
			most, inflow, loop := 0.0, 0.0, 0.0
			for j, value := range l.Into.Row(i) {
				if int(j) == i {
					loop = value * l.Share[i] * l.Damping
					continue
				}
				if inflow += value * flow[j]; value*flow[j] > most {
					most, strongest[i] = value*flow[j], j
				}
			}
			diagonal := max(1-loop, leak[i])
			threshold[i], l.relax[i] = strongShare*most, smoothing/diagonal
			if inflow <= leaky*diagonal*rest[i] || leak[i] >= leaky*diagonal {
				seed[i], l.relax[i] = leftOut, 1/diagonal
			}
		}
	})
	for i := 0; i < n && err == nil; i++ {
		if i%sparse.BlockRows == 0 {
			err = ctx.Err()
		}
		if seed[i] == leftOut {
			continue
		}
		best, most := int32(i), threshold[i]
		for j, value := range l.Into.Row(i) {
			if seed[j] == j && value*flow[j] >= most {
				best, most = j, value*flow[j]
			}
		}
		seed[i] = best
		size[best]++
	}
	if err != nil {
		return 0, err
	}
	for i, j := range strongest { // a seed that nobody joined follows its strongest neighbour
		if size[i] == 1 && seed[j] >= 0 {
			seed[i], size[i] = seed[j], 0
			size[seed[j]]++
		}
	}
	number := strongest
	for i := range n {
		if number[i] = int32(groups); size[i] > 0 {
			groups++
		}
	}
	for i, s := range seed {
		if s >= 0 {
			seed[i] = number[s]
		}
	}
	l.groupOf = seed
	return groups, nil
}

// coarsen returns the system among the aggregates, scaled to a diagonal of 1,
// with its own rest and leak. A diagonal is found as the sum of what leaves,
// since subtracting what stays would lose every digit of a nearly closed group.
func (l *level) coarsen(ctx context.Context, groups int, rest, leak []float64) (coarse System, coarseRest, coarseLeak []float64, err error) {
	vectors(groups, &coarseRest, &coarseLeak, &coarse.Share)
	first, next := make([]int32, groups), make([]int32, len(rest)) // members as linked lists, counted from 1
	for i := len(rest) - 1; i >= 0; i-- {
		if g := l.groupOf[i]; g >= 0 {
			coarseRest[g] += rest[i]
			next[i], first[g] = first[g], int32(i+1)
		}
	}
	sent := make([]float64, len(rest))
	l.spread = make([]float64, len(rest))
	for i, g := range l.groupOf {
		if g >= 0 {
			l.spread[i] = rest[i] / coarseRest[g]
			sent[i] = l.spread[i] * l.Share[i] * l.Damping
			coarseLeak[g] += l.spread[i] * leak[i]
		}
	}
	type accumulator struct {
		sums    []float64
		touched []int32
	}
	accumulators := make([]accumulator, parallel.Workers())
	coarse.Into, err = sparse.FromRows(ctx, groups, func(worker, g int, rows *sparse.Rows) {
		a := &accumulators[worker]
		if a.sums == nil {
			a.sums = make([]float64, groups)
		}
		touched := a.touched[:0]
		for member := first[g]; member > 0; member = next[member-1] {
			for j, value := range l.Into.Row(int(member - 1)) {
				if from, amount := l.groupOf[j], value*sent[j]; int(from) != g && amount > negligible {
					if a.sums[from] == 0 {
						touched = append(touched, from)
					}
					a.sums[from] += amount
				}
			}
		}
		for _, from := range touched {
			rows.Add(from, a.sums[from])
			a.sums[from] = 0
		}
		a.touched = touched
	})
	if err != nil {
		return coarse, nil, nil, err
	}
	for i, g := range l.groupOf {
		if g == leftOut {
			for j, value := range l.Into.Row(i) {
				if from := l.groupOf[j]; from >= 0 {
					coarseLeak[from] += value * sent[j]
				}
			}
		}
	}
	diagonal := append([]float64(nil), coarseLeak...)
	for b := range coarse.Into {
		for e, from := range coarse.Into[b].Index {
			diagonal[from] += coarse.Into[b].Value[e]
		}
	}
	for g, d := range diagonal {
		coarse.Share[g], coarseLeak[g], coarseRest[g] = 1/d, coarseLeak[g]/d, max(coarseRest[g]*d, leastRest)
	}
	coarse.Damping = 1
	return coarse, coarseRest, coarseLeak, ctx.Err()
}
