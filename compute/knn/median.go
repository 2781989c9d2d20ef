package knn

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
)

const (
	exactMedianRows = 2000
	firstDraws      = 1 << 13
	// Limits on work, in values read, with a pair's overhead counted as more of them.
	drawBudget, pairsBudget = 1 << 30, 3e10
)

// MedianDistance is the square root of the median nonzero squared distance
// over all pairs, or 1 if there is none. It is exact up to 2,000 points.
//
// Beyond that it draws pairs until it is confident to 1%. Where the median falls
// in a gap, as between two equal and distant clusters, no sample can be: it then
// counts every pair, or if they are too many, makes a survey.
func (s *Space) MedianDistance(ctx context.Context, seed uint64) (float64, error) {
	return s.medianDistance(ctx, seed, pairsBudget)
}

// medianDistance counts every pair only if that takes no more work than the budget.
func (s *Space) medianDistance(ctx context.Context, seed uint64, budget float64) (float64, error) {
	n := s.Len()
	pairs := float64(n) * float64(n-1) / 2
	everything := bracket{0, 1, math.Inf(1)}
	b, small := everything, n <= exactMedianRows
	var odd []int32
	for draws := firstDraws; pairs > 4*float64(draws) && (draws == firstDraws || draws*(s.dims+200) <= drawBudget); draws *= 4 {
		sample, zero, err := s.drawPairs(ctx, seed, draws, odd)
		if err == nil && odd == nil && len(sample) < draws/4 && !small {
			if odd, err = s.unlike(ctx, zero); err == nil && len(odd) == 0 {
				return 1, nil
			}
			sample, _, err = s.drawPairs(ctx, seed, draws, odd)
		}
		if err != nil {
			return 0, err
		}
		if b = everything; len(sample) >= 100 {
			b = bracketOf(sample)
		}
		if small {
			break
		}
		if b.settled() {
			return math.Sqrt(b.middle), nil
		}
	}
	if affordable := budget / float64(s.dims+24); !small && pairs > affordable {
		median, err := s.surveyedMedian(ctx, seed, b, affordable)
		return math.Sqrt(median), err
	}
	if small {
		if median, found, err := s.screenedMedian(ctx, b); found || err != nil {
			return math.Sqrt(median), err
		}
	}
	median, found, err := s.medianWithin(ctx, b)
	if err == nil && !found {
		if median = b.middle; small {
			median, _, err = s.medianWithin(ctx, everything)
		}
	}
	return math.Sqrt(median), err
}

// middleRanks are the places, among all pairs in order, of the two whose mean is the median of the nonzero ones.
func middleRanks(zeros, all int) [2]int { return [2]int{(zeros + all - 1) / 2, (zeros + all) / 2} }

// bracket is an estimate of the median, and bounds that all but surely hold it.
type bracket struct{ low, middle, high float64 }

// settled reports whether the estimate's root is within 1% of the root of anything in the bracket.
func (b bracket) settled() bool {
	return b.low >= b.middle/square(1.01) && b.high <= b.middle/square(0.99)
}

func bracketOf(sample []float64) bracket {
	doubt := 2 / math.Sqrt(float64(len(sample))) // four standard errors of a share of ½
	return bracket{quantile(sample, 0.5-doubt), quantile(sample, 0.5), quantile(sample, 0.5+doubt)}
}

// drawPairs returns the nonzero squared distances of random pairs, and the row
// most often in a pair at distance 0. Unless odd is nil, it lists in order the
// rows of which each pair must have one.
func (s *Space) drawPairs(ctx context.Context, seed uint64, draws int, odd []int32) (sample []float64, common int, err error) {
	sample, firsts := make([]float64, draws), make([]int32, draws)
	err = s.measure(ctx, draws, s.chunk()/4+1, func(g *gauge, lo, hi int) {
		random := rand.New(rand.NewPCG(seed, uint64(draws+lo)))
		for at := lo; at < hi; at++ {
			i, j := random.IntN(s.Len()), random.IntN(s.Len())
			if odd != nil {
				i = int(odd[random.IntN(len(odd))])
				// A pair of two odd rows can be drawn in two ways, so one is refused.
				if _, both := slices.BinarySearch(odd, int32(j)); both && j < i {
					continue
				}
			}
			g.from(i)
			sample[at], firsts[at] = g.to(j), int32(i)
		}
	})
	// A majority vote among the rows that met a copy.
	g, votes := s.newGauge(), 0
	for at := 0; at < 256 && err == nil; at++ {
		if sample[at] != 0 {
			continue
		}
		if votes == 0 {
			common = int(firsts[at])
			g.from(common)
		}
		votes += 2*one(g.to(int(firsts[at])) == 0) - 1
	}
	return slices.DeleteFunc(sample, func(d float64) bool { return d == 0 }), common, err
}

// unlike lists the rows that are not copies of the given one.
func (s *Space) unlike(ctx context.Context, row int) ([]int32, error) {
	squared, err := s.squaredFrom(ctx, row)
	return slices.DeleteFunc(sequence(s.Len()), func(j int32) bool { return squared[j] == 0 }), err
}

// tally counts squared distances against a bracket, and keeps those strictly inside.
type tally struct {
	zero, belowLow, toLow, toHigh, all int
	inside                             []float64
}

func (t *tally) add(b bracket, squared []float64) {
	// Numbers that are not negative order as their bits do.
	low, high := math.Float64bits(b.low), math.Float64bits(b.high)
	var zero, below, inside uint64
	t.all += len(squared)
	for _, d := range squared {
		bits := math.Float64bits(d)
		zero, below = zero+(bits-1)>>63, below+(bits-low)>>63
		squared[inside] = d
		inside += uint64(one(bits-low <= high-low))
	}
	t.zero, t.belowLow = t.zero+int(zero), t.belowLow+int(below)
	t.toLow, t.toHigh = t.toLow+int(below), t.toHigh+int(below+inside)
	for _, d := range squared[:inside] {
		if d == b.low {
			t.toLow++
		} else if d < b.high {
			t.inside = append(t.inside, d)
		}
	}
}

// medianWithin visits every pair, and finds their median if it is in the bracket.
func (s *Space) medianWithin(ctx context.Context, b bracket) (median float64, found bool, err error) {
	return s.medianAmong(ctx, b, sequence(s.Len()), s.Len())
}

// medianAmong is medianWithin for the pairs up to about reach apart in an order
// of the rows. Each row is then in as many pairs as the next.
func (s *Space) medianAmong(ctx context.Context, b bracket, order []int32, reach int) (median float64, found bool, err error) {
	var sum tally
	var lock sync.Mutex
	n, block := s.Len(), min(max(1<<12/s.dims, 32), 256)
	err = s.measure(ctx, n, block, func(g *gauge, lo, hi int) {
		var part tally
		rows, out, totals := s.gatherPrepared(order[lo:hi]), make([]float64, block), make([]float64, block)
		for i := lo + 1; i < min(hi+reach, n) && ctx.Err() == nil; i++ {
			run := out[:min(i, hi)-lo]
			g.from(int(order[i]))
			g.toRun(run, totals, order[lo:hi], rows)
			part.add(b, run)
		}
		lock.Lock()
		defer lock.Unlock()
		sum = tally{
			sum.zero + part.zero, sum.belowLow + part.belowLow, sum.toLow + part.toLow, sum.toHigh + part.toHigh,
			sum.all + part.all, append(sum.inside, part.inside...),
		}
	})
	if err != nil || sum.zero == sum.all {
		return 1, true, err
	}
	for _, rank := range middleRanks(sum.zero, sum.all) {
		switch {
		case rank < sum.belowLow || rank >= sum.toHigh:
			return 0, false, nil
		case rank < sum.toLow:
			median += b.low / 2
		case rank < sum.toLow+len(sum.inside):
			median += nth(sum.inside, nil, rank-sum.toLow) / 2
		default:
			median += b.high / 2
		}
	}
	return median, true, nil
}
