package knn

import (
	"context"
	"math/bits"
	"math/rand/v2"

	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/radix"
)

// queues lists each cluster's rows in two queues, the most extreme first: those
// whose squared distances come nearest to gap from below, and from above.
func (s *Space) queues(ctx context.Context, random *rand.Rand, gap float64) ([][]int32, error) {
	n := s.Len()
	all := sequence(n)
	probes, near := draw(random, all, 64), make([]uint64, n)
	closeness := [2][]float64{make([]float64, n), make([]float64, n)}
	err := s.against(ctx, probes, all, func(_, row int, squared []float64) {
		for p, d := range squared {
			near[row] |= uint64(one(d <= gap)) << p
			closeness[0][row] += min(d/gap, 1)
			closeness[1][row] += min(gap/d, 1)
		}
	})
	if err != nil {
		return nil, err
	}
	homes, clusters := clusterBy(near, probes)
	var orders [2][]int32
	err = parallel.For(ctx, len(orders), 1, func(_, side, _ int) {
		order, labels := radix.Descending(closeness[side]), make([]int32, n)
		for at, row := range order {
			labels[at] = homes[row]
		}
		orders[side] = groupBy(clusters, order, labels).rows
	})
	if err != nil {
		return nil, err
	}
	queues, queued := make([][]int32, 2*clusters), make([]bool, n)
	for at := range n {
		for side, order := range orders {
			if row := order[at]; !queued[row] {
				queue := &queues[2*int(homes[row])+side]
				*queue, queued[row] = append(*queue, row), true
			}
		}
	}
	return queues, nil
}

// clusterBy puts together rows that are near much the same probes, given a bit for each probe.
func clusterBy(near []uint64, probes []int32) (homes []int32, clusters int) {
	const mostClusters, alike = 8, 6
	var leaders []uint64
	closest := func(pattern uint64) (home int32, differences int) {
		differences = 65
		for at, leader := range leaders {
			if d := bits.OnesCount64(leader ^ pattern); d < differences {
				home, differences = int32(at), d
			}
		}
		return home, differences
	}
	for _, probe := range probes {
		if _, differences := closest(near[probe]); differences > alike && len(leaders) < mostClusters {
			leaders = append(leaders, near[probe])
		}
	}
	homes = make([]int32, len(near))
	for row, pattern := range near {
		homes[row], _ = closest(pattern)
	}
	return homes, len(leaders)
}

// delegates are rows that each stand for a number of rows, themselves included.
type delegates struct{ rows, weights []int32 }

// delegate cuts each queue into runs, and draws a row from each. A run holds
// one row, and one more for every fineness rows that come before it.
func delegate(random *rand.Rand, queues [][]int32, fineness int) (d delegates) {
	for _, queue := range queues {
		for at := 0; at < len(queue); {
			run := min(1+at/fineness, len(queue)-at)
			d.rows, d.weights = append(d.rows, queue[at+random.IntN(run)]), append(d.weights, int32(run))
			at += run
		}
	}
	return d
}
