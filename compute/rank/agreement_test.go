package rank

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"knnrank/compute/internal/testgraph"
)

func TestAgreementMatchesAllPairs(t *testing.T) {
	for seed := range 200 {
		random := testgraph.Random(seed)
		n, levels := 3+random.IntN(60), []int{3, 10, 1 << 30}[seed%3]
		x, y := make([]float64, n), make([]float64, n)
		for i := range n {
			x[i] = float64(random.IntN(levels))
			y[i] = x[i] + float64(random.IntN(levels))
		}
		a, b := NewRanking(x), NewRanking(y)
		if a.Flat || b.Flat {
			continue
		}
		var surplus, untiedX, untiedY float64
		rankX, rankY := make([]float64, n), make([]float64, n)
		for e := range n * n {
			i, j := e/n, e%n
			sx, sy := float64(cmp.Compare(x[i], x[j])), float64(cmp.Compare(y[i], y[j]))
			surplus, untiedX, untiedY, rankX[i], rankY[i] = surplus+sx*sy, untiedX+sx*sx, untiedY+sy*sy, rankX[i]+sx, rankY[i]+sy
		}
		got := Agree(a, b)
		if tau := surplus / math.Sqrt(untiedX*untiedY); math.Abs(Kendall(a, b)-tau) > 1e-14 || math.Abs(got.Spearman-stat.Correlation(rankX, rankY, nil)) > 1e-14 {
			t.Fatalf("seed %d: tau %v, want %v; rho %v", seed, Kendall(a, b), tau, got.Spearman)
		}
		curve := OverlapCurve(a, b, 20)
		for i, o := range curve {
			if len(curve) != min(n, 20) || curve[0].M != 1 || curve[len(curve)-1].M != n || i > 0 && o.M <= curve[i-1].M {
				t.Fatalf("seed %d: curve %v for %d points", seed, curve, n)
			}
		}
		for _, o := range append(curve, got.Overlap...) {
			either := slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.Order[:o.M], b.Order[:o.M]))))
			if want := float64(2*o.M-len(either)) / float64(o.M); o.Share != want {
				t.Fatalf("seed %d: %+v, want %v", seed, o, want)
			}
		}
		move := func(p int32) int { return int(math.Abs(float64(a.Position[p] - b.Position[p]))) }
		movers := slices.DeleteFunc(slices.Clone(b.Order), func(p int32) bool { return move(p) == 0 })
		slices.SortStableFunc(movers, func(p, q int32) int { return move(q) - move(p) })
		if want := movers[:min(7, len(movers))]; !slices.Equal(Movers(a, b, 7), want) {
			t.Fatalf("seed %d: movers %v, want %v", seed, Movers(a, b, 7), want)
		}
	}
}

func TestFlatScoresHaveNoAgreement(t *testing.T) {
	flat, sloped := NewRanking([]float64{1, 1, 1 + 9e-7, 1, 1}), NewRanking([]float64{1, 1, 1 + 2e-6, 1, 1})
	got := Agree(sloped, flat)
	if sloped.Flat || !got.Tied || !slices.Equal(got.Overlap, []Overlap{{M: 5}}) {
		t.Errorf("got %+v", got)
	}
	if !math.IsNaN(Kendall(sloped, flat)) || OverlapCurve(sloped, flat, 9) != nil || Movers(sloped, flat, 9) != nil {
		t.Error("a figure measures tie-breaking")
	}
}
