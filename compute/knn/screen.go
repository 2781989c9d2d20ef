package knn

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/simd"
)

// screen finds the median of all pairs from their scores on 16-bit codes, and
// measures only the few pairs that rounding leaves too close to it to order.
type screen struct {
	*Space
	codes *codes
	rows  []int32 // all, in order
	// Rounding changes a pair's length by at most blur, and float32 its score by at most slack.
	blur, slack float64
	// A pair that scores above zero is not at distance 0. The median is sought above low, and up to high.
	zero, low, high float32
}

// catch is what a screen found among some pairs.
type catch struct {
	zeros, under int       // pairs at distance 0, and all that score at most low
	scores       []float64 // above low, and up to high
	pairs        []int32   // of each score: one row times the number of rows, plus the other
}

// screenedMedian is a faster medianWithin for at most exactMedianRows rows. It
// finds nothing if the metric has no such codes, or they are too coarse.
func (s *Space) screenedMedian(ctx context.Context, b bracket) (median float64, found bool, err error) {
	sc, err := s.newScreen(ctx, b)
	if sc == nil {
		return 0, false, err
	}
	const block = 4 * simd.Lanes
	n := s.Len()
	catches, tiles := make([]catch, n/block+1), make([]*simd.Tile, parallel.Workers())
	err = parallel.For(ctx, n, block, func(id, lo, hi int) {
		if tiles[id] == nil {
			tiles[id] = s.tier.NewTile()
		}
		catches[lo/block] = sc.sweep(&scanner{ctx: ctx, tile: tiles[id]}, lo, hi)
	})
	if err != nil {
		return 0, false, err
	}
	median, found = sc.median(joinCatches(catches))
	return median, found, nil
}

func (s *Space) newScreen(ctx context.Context, b bracket) (*screen, error) {
	if s.rule.fold != simd.Squares || s.rule.ratio || b.low == 0 {
		return nil, nil
	}
	rows := sequence(s.Len())
	c, err := s.encode(ctx, simd.ShortDot, false, draw(rand.New(rand.NewPCG(0, 0)), rows, 31), &meter{})
	if err != nil {
		return nil, err
	}
	sc := &screen{Space: s, codes: c, rows: rows, blur: 2 * float64(slices.Max(c.blur)), slack: float64(slices.Max(c.length)) * 0x1p-18}
	if s.rule.prepare == onSphere {
		sc.blur += 2 * chordRounding * c.unit
	}
	low, high := c.inUnits(s.rule.gap(b.low)), c.inUnits(s.rule.gap(b.high))
	inRange := sc.slack < reach && c.unit < 1e30 && c.unit > 1e-30 // nothing is clamped, and nothing underflows
	if !inRange || sc.doubt(low) > low/100 {
		return nil, nil
	}
	sc.zero, sc.low, sc.high = float32(sc.doubt(0)), float32(low-2*sc.doubt(low)), float32(high+2*sc.doubt(high))
	return sc, nil
}

// doubt is how far from a score another must be for their pairs' distances to
// be surely in the same order. Both may be off, so each error counts twice.
func (s *screen) doubt(score float64) float64 {
	return square(math.Sqrt(score+s.slack)*(1+1e-6)+2*s.blur) + s.slack - score
}

// sweep scores each pair of a row from lo to hi and a later row.
func (s *screen) sweep(scan *scanner, lo, hi int) catch {
	g, n := s.borrowGauge(), s.Len()
	defer s.gauges.Put(g)
	scan.load(s.codes.Table, s.rows[lo:hi])
	for q := range hi - lo {
		scan.setLimit(q, simd.NoLimit)
	}
	expected := (hi - lo) * (n - lo) / 20
	c := catch{scores: make([]float64, 0, expected), pairs: make([]int32, 0, expected)}
	var zero, low, high [simd.Batch]uint32
	scan.stage(s.codes.Table, s.rows[lo:], func(batch []int32, _ []float32) {
		for first := lo; first < hi; first += simd.Lanes {
			scan.tile.Score(first - lo)
			scan.tile.Within(&zero, s.zero)
			scan.tile.Within(&low, s.low)
			scan.tile.Within(&high, s.high)
			for at, later := range batch {
				earlier := uint32(uint64(1)<<min(max(min(int(later), hi)-first, 0), simd.Lanes) - 1)
				c.under += bits.OnesCount32(low[at] & earlier)
				for lanes := zero[at] & earlier; lanes != 0; lanes &= lanes - 1 {
					g.from(int(later))
					c.zeros += one(g.to(first+bits.TrailingZeros32(lanes)) == 0)
				}
				for lanes := high[at] &^ low[at] & earlier; lanes != 0; lanes &= lanes - 1 {
					lane := bits.TrailingZeros32(lanes)
					c.scores, c.pairs = append(c.scores, float64(scan.tile.Scores(at)[lane])), append(c.pairs, later*int32(n)+int32(first+lane))
				}
			}
		}
	})
	return c
}

func joinCatches(parts []catch) (all catch) {
	scores, pairs := make([][]float64, len(parts)), make([][]int32, len(parts))
	for at, part := range parts {
		all.zeros, all.under, scores[at], pairs[at] = all.zeros+part.zeros, all.under+part.under, part.scores, part.pairs
	}
	all.scores, all.pairs = slices.Concat(scores...), slices.Concat(pairs...)
	return all
}

// median measures the pairs whose scores are in doubt of the two in the middle.
func (s *screen) median(c catch) (median float64, found bool) {
	n := s.Len()
	ranks := middleRanks(c.zeros, n*(n-1)/2)
	first, last := ranks[0]-c.under, ranks[1]-c.under
	if first < 0 || last >= len(c.scores) {
		return 0, false
	}
	low := nth(c.scores, c.pairs, first)
	high := low
	if last > first {
		high = slices.Min(c.scores[last:])
	}
	low, high = low-s.doubt(low), high+s.doubt(high)
	if low <= float64(s.low) || high > float64(s.high) {
		return 0, false
	}
	var near []int32
	for at, score := range c.scores {
		if c.under += one(score < low); score >= low && score <= high {
			near = append(near, c.pairs[at])
		}
	}
	if len(near) > n*n/64 { // so many ties are measured faster in runs
		return 0, false
	}
	squared := make([]float64, len(near))
	for at, pair := range near {
		squared[at] = s.Squared(int(pair)/n, int(pair)%n)
	}
	return nth(squared, nil, ranks[0]-c.under)/2 + nth(squared, nil, ranks[1]-c.under)/2, true
}
