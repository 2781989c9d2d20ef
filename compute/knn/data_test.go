package knn

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"knnrank/compute/internal/simd"
	"knnrank/compute/matrix"
)

// shape gives the value in row i and column c of some kind of data.
type shape func(r *rand.Rand, i, c int) float64

func gaussian(r *rand.Rand, _, _ int) float64 { return r.NormFloat64() }

func positive(r *rand.Rand, _, _ int) float64 { return r.Float64() }

// noise is a fixed normal value for each pair of numbers.
func noise(a, b int) float64 { return rand.New(rand.NewPCG(uint64(a), uint64(b))).NormFloat64() }

// curved lies near a surface of four dimensions.
func curved(r *rand.Rand, i, c int) float64 {
	return 2 + math.Sin(noise(i, c%4)+noise(i, c/4%4)*noise(-1, c)) + 0.02*r.NormFloat64()
}

// hostile is data that breaks trees, graph searches or rounding.
func hostile() map[string]shape {
	return map[string]shape{
		"gaussian":      gaussian,
		"all equal":     func(_ *rand.Rand, _, c int) float64 { return float64(c + 1) },
		"few repeated":  func(_ *rand.Rand, i, c int) float64 { return noise(i*i%11, c) },
		"near copies":   func(r *rand.Rand, i, c int) float64 { return noise(i%7, c) + 1e-9*r.NormFloat64() },
		"some clumped":  func(r *rand.Rand, i, c int) float64 { return noise(i*one(i%16 > 0), c) + 1e-5*r.NormFloat64() },
		"parallel":      func(r *rand.Rand, i, c int) float64 { return float64(1+i%5) * (float64(c+1) + 1e-7*r.NormFloat64()) },
		"sparse bits":   func(r *rand.Rand, i, c int) float64 { return float64(one(r.IntN(150) == 0 || c == i%2)) },
		"small grid":    func(r *rand.Rand, _, c int) float64 { return float64(r.IntN(3) + 3*one(c == 0)) },
		"decimal grid":  func(r *rand.Rand, _, c int) float64 { return 0.1 * float64(r.IntN(4)+4*one(c == 0)) },
		"huge outlier":  func(r *rand.Rand, i, _ int) float64 { return r.NormFloat64() * math.Pow(1e30, float64(one(i == 5))) },
		"heavy tails":   func(r *rand.Rand, _, _ int) float64 { return math.Exp(4 * r.NormFloat64()) },
		"one wide":      func(r *rand.Rand, _, c int) float64 { return r.NormFloat64() * math.Pow(1e6, float64(one(c == 1))) },
		"sorted":        func(r *rand.Rand, i, c int) float64 { return float64(i*(c+1)) + r.Float64() },
		"large offset":  func(r *rand.Rand, _, _ int) float64 { return 1.7e9 + r.NormFloat64() },
		"two far apart": func(r *rand.Rand, i, _ int) float64 { return 1.7e9*float64(i%2) + r.NormFloat64() },
		"tiny":          func(r *rand.Rand, _, _ int) float64 { return 1e-30 * r.NormFloat64() },
		"underflowing":  func(r *rand.Rand, _, _ int) float64 { return 1e-161 * r.NormFloat64() },
		"vast":          func(r *rand.Rand, _, _ int) float64 { return 1e150 * r.NormFloat64() },
	}
}

func generate(rows, cols int, value shape) matrix.Dense {
	random, points := rand.New(rand.NewPCG(uint64(rows), uint64(cols))), matrix.Dense{Rows: rows, Cols: cols}
	for at := range rows * cols {
		points.F64 = append(points.F64, value(random, at/cols, at%cols))
	}
	return points
}

func single(points matrix.Dense) matrix.Dense {
	narrow := matrix.Dense{Rows: points.Rows, Cols: points.Cols}
	for _, x := range points.F64 {
		narrow.F32 = append(narrow.F32, float32(x))
	}
	return narrow
}

func mustSpace(t testing.TB, points matrix.Dense, metric Metric) *Space {
	t.Helper()
	s, err := NewSpace(t.Context(), points, metric)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func mustSearch(t testing.TB, s *Space, o Options) *Result {
	t.Helper()
	result, err := Search(t.Context(), s, o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// onEveryTier calls body while new spaces use each tier in turn.
func onEveryTier(t *testing.T, body func(tier simd.Tier)) {
	for _, tier := range simd.Tiers() {
		t.Setenv("KNNRANK_CPU", tier.String())
		body(tier)
	}
}

// bruteForce finds a row's k nearest by sorting.
func bruteForce(s *Space, row, k int) (rows []int32, squared []float64) {
	all := make([]float64, s.Len())
	for j := range all {
		all[j] = s.Squared(row, j)
	}
	radius := slices.Sorted(slices.Values(all))[k]
	for j, d := range all {
		if d <= radius && j != row {
			rows = append(rows, int32(j))
		}
	}
	slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(all[a], all[b]) })
	for _, j := range rows[:k] {
		squared = append(squared, all[j])
	}
	return rows[:k], squared
}

// checkExact compares about so many evenly spaced rows with brute force.
func checkExact(t testing.TB, s *Space, lists matrix.Sparse, rows int) {
	t.Helper()
	for i := 5 % s.Len(); i < s.Len(); i += s.Len()/rows | 1 {
		got, gotSquared := lists.Row(i)
		if want, wantSquared := bruteForce(s, i, len(got)); !slices.Equal(got, want) || !slices.Equal(gotSquared, wantSquared) {
			t.Fatalf("%s on %v, row %d:\n got %v at %v\nwant %v at %v", s.metric, s.tier, i, got, gotSquared, want, wantSquared)
		}
	}
}

// checkRecall checks that every list is in order, and returns the recall of about so many.
func checkRecall(t testing.TB, s *Space, lists matrix.Sparse, rows int) float64 {
	t.Helper()
	right, listed := 0, 0
	for i := range s.Len() {
		got, squared := lists.Row(i)
		for at, j := range got {
			if int(j) == i || at == i%len(got) && squared[at] != s.Squared(i, int(j)) ||
				at > 0 && cmp.Or(cmp.Compare(squared[at-1], squared[at]), cmp.Compare(got[at-1], j)) >= 0 {
				t.Fatalf("%s, row %d lists %v at %v", s.metric, i, got, squared)
			}
		}
		if i%(s.Len()/rows|1) == 0 {
			_, want := bruteForce(s, i, len(got))
			for _, d := range squared {
				right, listed = right+one(d <= want[len(want)-1]), listed+1
			}
		}
	}
	return float64(right) / float64(listed)
}

func sameLists(a, b matrix.Sparse) bool {
	return slices.Equal(a.Start, b.Start) && slices.Equal(a.Index, b.Index) && slices.Equal(a.Value, b.Value)
}
