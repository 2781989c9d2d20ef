package knn

import (
	"context"
	"math"
	"math/rand/v2"

	"knnrank/compute/internal/parallel"
)

// surveyedMedian finds a median that lies in or beside a gap between distances,
// and within the bracket, in linear time. It has leave to count so many pairs.
//
// Between two equal clusters, the median is decided by about n pairs of n², at
// the gap's very edge. So a survey sorts the rows into clusters, whose sizes it
// then knows exactly, and lets a row stand for fewer others the nearer it is to
// an edge. It grows finer until it is confident to 1%.
func (s *Space) surveyedMedian(ctx context.Context, seed uint64, b bracket, pairs float64) (float64, error) {
	const partnersPerRow, mostRows = 32, 1 << 13
	random := rand.New(rand.NewPCG(seed, 0))
	queues, err := s.queues(ctx, random, math.Sqrt(b.low)*math.Sqrt(b.high))
	if err != nil {
		return 0, err
	}
	for fineness := 4; ; fineness *= 2 {
		rows, partners := delegate(random, queues, fineness), delegate(random, queues, fineness*partnersPerRow)
		v, err := s.survey(ctx, rows, partners, b)
		if err != nil {
			return 0, err
		}
		found, progress := bracket{v.median(-4), v.median(0), v.median(4)}, float64(len(rows.rows))/mostRows
		switch {
		case found.settled():
			return found.middle, nil
		case v.doubt(s.Len())*progress > 1/math.Sqrt(pairs):
			// Even the finest survey would know less than random pairs, as when the gap is a step between whole numbers.
			median, inside, err := s.medianAmong(ctx, b, draw(random, sequence(s.Len()), s.Len()), int(pairs)/s.Len())
			if !inside {
				median = b.middle
			}
			return median, err
		case progress > 0.5:
			return found.middle, nil
		}
	}
}

// survey holds, for each bin of squared distances, an estimate of how many more
// nonzero ordered pairs lie up to there than beyond.
type survey struct {
	first          int // the number of the first bin; it and the last also take all that lies outside
	lead, variance []float64
}

// Bins go by a number's leading bits, 256 to an octave.
const binShift = 52 - 8

func binOf(squared float64) int { return int(math.Float64bits(squared) >> binShift) }

// crossing is the first bin at which the lead is least or more, by so many standard errors.
func (v survey) crossing(least, errors float64) (bin int) {
	for bin < len(v.lead)-1 && v.lead[bin] < least+float64(errors*math.Sqrt(v.variance[bin])) {
		bin++
	}
	return bin
}

// median is the mean of the two middle pairs, if the lead is too high by so many standard errors.
func (v survey) median(errors float64) float64 {
	centre := func(bin int) float64 { return math.Float64frombits(uint64(v.first+bin)<<binShift | 1<<(binShift-1)) }
	return centre(v.crossing(0, errors))/2 + centre(v.crossing(1, errors))/2
}

// doubt is the standard error of the lead where the median may begin, as a share of the pairs of n rows.
func (v survey) doubt(n int) float64 {
	return math.Sqrt(v.variance[v.crossing(0, -4)]) / square(float64(n))
}

// survey measures every one of rows against every partner, in bins that reach an octave beyond the bracket.
func (s *Space) survey(ctx context.Context, rows, partners delegates, b bracket) (survey, error) {
	const block = 32
	first := binOf(b.low / 2)
	bins := binOf(min(2*b.high, math.MaxFloat64)) - first + 1
	v := survey{first, make([]float64, bins), make([]float64, bins)}
	counts := make([][]int32, parallel.Workers())
	for worker := range counts {
		counts[worker] = make([]int32, block*bins)
	}
	asPartner := make(map[int32]int32, len(partners.rows))
	for at, row := range partners.rows {
		asPartner[row] = partners.weights[at]
	}
	upTo, previous := make([]int32, bins), make([]float64, bins)
	for lo := 0; lo < len(rows.rows); lo += block {
		some := rows.rows[lo:min(lo+block, len(rows.rows))]
		err := s.against(ctx, some, partners.rows, func(worker, partner int, squared []float64) {
			counts, weight := counts[worker], partners.weights[partner]
			for at, d := range squared {
				counts[at*bins+min(max(binOf(d)-first, 0), bins-1)] += weight * int32(one(d != 0))
			}
		})
		if err != nil {
			return v, err
		}
		for at, row := range some {
			// The partner that stands for this row counts as near it, even if it is the row itself, but for one row fewer.
			all := asPartner[row] - 1
			for bin := range bins {
				for _, counts := range counts {
					all, counts[at*bins+bin] = all+counts[at*bins+bin], 0
				}
				upTo[bin] = all
			}
			weight := float64(rows.weights[lo+at])
			for bin, count := range upTo {
				lead := float64(2*count - all)
				v.lead[bin] += float64(weight * lead)
				// Rows in one run differ about as much as those in successive runs.
				v.variance[bin] += float64(weight * (weight - 1) / 2 * square(lead-previous[bin]))
				previous[bin] = lead
			}
		}
	}
	return v, nil
}

// against visits each of many rows, by its place among them, with its squared distances to a few.
func (s *Space) against(ctx context.Context, few, many []int32, visit func(worker, at int, squared []float64)) error {
	prepared := s.gatherPrepared(few)
	return parallel.For(ctx, len(many), s.chunk()/8+1, func(worker, lo, hi int) {
		g, out, totals := s.borrowGauge(), make([]float64, len(few)), make([]float64, len(few))
		defer s.gauges.Put(g)
		for at := lo; at < hi; at++ {
			s.fetch(many[min(at+2, hi):min(at+3, hi)])
			g.from(int(many[at]))
			g.toRun(out, totals, few, prepared)
			visit(worker, at, out)
		}
	})
}
