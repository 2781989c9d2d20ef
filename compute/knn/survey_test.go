package knn

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"testing"
)

// twoClusters has so many rows in the first. Each is moved along a column of its own.
func twoClusters(first int, apart float64, value shape) shape {
	return func(r *rand.Rand, i, c int) float64 { return apart*float64(one(c == one(i < first))) + value(r, i, c) }
}

// Of 1,600 rows, 820 in one cluster put exactly half of the pairs on each side of the gap.
func TestMedianBesideAGapIsClose(t *testing.T) {
	const n = 1600
	heavy := func(r *rand.Rand, _, _ int) float64 { return math.Exp(r.NormFloat64()) }
	whole := func(r *rand.Rand, _, _ int) float64 { return math.Round(4 * r.NormFloat64()) }
	for name, c := range map[string]struct {
		metric Metric
		cols   int
		value  shape
	}{
		"equal":          {Euclidean, 2, twoClusters(800, 12, gaussian)},
		"far edge":       {Euclidean, 10, twoClusters(819, 12, gaussian)},
		"both edges":     {Euclidean, 3, twoClusters(820, 30, gaussian)},
		"near edge":      {Euclidean, 48, twoClusters(821, 30, gaussian)},
		"heavy tails":    {Manhattan, 3, twoClusters(830, 300, heavy)},
		"with copies":    {Chebyshev, 3, twoClusters(800, 60, whole)},
		"directions":     {Cosine, 16, twoClusters(825, 30, gaussian)},
		"shares":         {BrayCurtis, 4, twoClusters(825, 30, positive)},
		"places":         {Haversine, 2, func(r *rand.Rand, i, _ int) float64 { return float64(i%2) + 0.05*r.NormFloat64() }},
		"three clusters": {Euclidean, 2, func(r *rand.Rand, i, c int) float64 { return 40*float64(one(i%6 == c)) + r.NormFloat64() }},
	} {
		s := mustSpace(t, generate(n, c.cols, c.value), c.metric)
		sample, _, _ := s.drawPairs(t.Context(), 7, 1<<15, nil)
		b := bracketOf(sample)
		want, found, _ := s.medianWithin(t.Context(), b)
		if !found || b.settled() {
			t.Fatalf("%s: the median %v is not beside a gap in %v", name, want, b)
		}
		if got, err := s.surveyedMedian(t.Context(), 1, b, n*n/4); err != nil || math.Abs(math.Sqrt(got/want)-1) > 0.01 {
			t.Errorf("%s: %v (%v), want %v", name, got, err, want)
		}
	}
}

// Rows of bits fall into no clusters, and here almost half of their pairs differ in up to three.
func TestMedianAtAStepIsOnTheRightSide(t *testing.T) {
	const n, cols = 20_000, 10
	for _, ones := range []float64{0.2262, 0.2274} {
		points := generate(n, cols, func(r *rand.Rand, _, _ int) float64 { return float64(one(r.Float64() < ones)) })
		var copies [1 << cols]int
		for row := range n {
			pattern := 0
			for _, bit := range points.Row(row, nil) {
				pattern = 2*pattern + int(bit)
			}
			copies[pattern]++
		}
		lead := 0
		for a := range copies {
			for b := range a {
				lead += copies[a] * copies[b] * (2*one(bits.OnesCount(uint(a^b)) <= 3) - 1)
			}
		}
		want := float64(3 + one(lead < 0))
		if got, err := mustSpace(t, points, Euclidean).surveyedMedian(t.Context(), 1, bracket{3, 3, 4}, 1e7); err != nil || got != want {
			t.Errorf("with a lead of %d: %v (%v), want %v", lead, got, err, want)
		}
	}
}

func TestTooManyPairsToCountAreSurveyed(t *testing.T) {
	s := mustSpace(t, generate(2500, 2, twoClusters(1250, 12, gaussian)), Euclidean)
	want, _ := s.MedianDistance(t.Context(), 1)
	got, err := s.medianDistance(t.Context(), 1, 1e6)
	if err != nil || got == want || math.Abs(got/want-1) > 0.01 {
		t.Errorf("%v (%v), want an estimate of %v", got, err, want)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	if again, _ := s.medianDistance(t.Context(), 1, 1e6); again != got {
		t.Errorf("%v on five threads, and %v before", again, got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.surveyedMedian(ctx, 1, bracket{1, 2, 3}, 1e6); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled survey gave %v", err)
	}
}

func BenchmarkMedianBesideAGap(b *testing.B) {
	s := mustSpace(b, generate(1_000_000, 10, twoClusters(500_000, 12, gaussian)), Euclidean)
	for b.Loop() {
		if _, err := s.MedianDistance(b.Context(), 1); err != nil {
			b.Fatal(err)
		}
	}
}
