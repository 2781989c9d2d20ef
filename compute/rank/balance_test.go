package rank

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"knnrank/compute/graph"
	"knnrank/compute/internal/testgraph"
	"knnrank/compute/matrix"
)

// hasTotalSupport tries every permutation.
func hasTotalSupport(n int, w []float64) bool {
	idle := slices.Clone(w)
	matched := false
	for _, columns := range combin.Permutations(n, n) {
		product := 1.0
		for i, j := range columns {
			product *= w[i*n+j]
		}
		for i := 0; product > 0 && i < n; i++ {
			idle[i*n+columns[i]], matched = 0, true
		}
	}
	return matched && slices.Max(idle) == 0
}

func TestBalanceRefusesJustTheGraphsWithoutTotalSupport(t *testing.T) {
	reasons := map[string]int{}
	for seed := range 2000 {
		random := testgraph.Random(seed)
		n, density := 1+random.IntN(6), 0.2+0.4*random.Float64()
		w := make([]float64, n*n)
		for e := range w {
			if i, j := e/n, e%n; seed%2 == 0 && j < i {
				w[e] = w[j*n+i]
			} else if random.Float64() < density {
				w[e] = 0.1 + random.Float64()
			}
		}
		g := graph.FromDense(n, w)
		balanced, err := Balance(t.Context(), g, nil)
		var refusal *NoScalingError
		switch {
		case hasTotalSupport(n, w) && err == nil:
			checkBalanced(t, g, balanced)
		case !hasTotalSupport(n, w) && errors.As(err, &refusal) && strings.Contains(err.Error(), "balance") && int(refusal.Point) < n:
			reasons[refusal.reason]++
		default:
			t.Fatalf("seed %d: %v gave %v", seed, w, err)
		}
	}
	if len(reasons) != 4 {
		t.Errorf("not every reason was met: %v", reasons)
	}
}

func checkBalanced(t *testing.T, g *graph.Graph, b *Balanced) {
	t.Helper()
	n := g.Len()
	sums := make([]float64, 2*n)
	inRange := func(scale float64) bool { return math.Abs(math.Log(scale)) < 700 }
	for i := range n {
		for j, value := range b.Graph.Arcs(i) {
			sums[i], sums[n+int(j)] = sums[i]+value, sums[n+int(j)]+value
			want := math.Exp(math.Log(b.RowScale[i]) + math.Log(g.Weight(i, int(j))) + math.Log(b.ColumnScale[j]))
			if inRange(b.RowScale[i]) && inRange(b.ColumnScale[j]) && math.Abs(value-want) > 1e-10 {
				t.Fatalf("entry %d, %d is %v, but its scales give %v", i, j, value, want)
			}
		}
	}
	if !(slices.Max(sums) < 1+1e-9 && slices.Min(sums) > 1-1e-9) || b.Graph.Directed != g.Directed {
		t.Fatalf("sums from %v to %v", slices.Min(sums), slices.Max(sums))
	}
	for _, scores := range [][]float64{Degree(b.Graph), pageRank(b.Graph, 0.85), pageRank(b.Graph, MaxAlpha)} {
		if !NewRanking(scores).Flat {
			t.Fatalf("scores from %v to %v", slices.Min(scores), slices.Max(scores))
		}
	}
}

func TestBalanceOnWeightsOfEverySize(t *testing.T) {
	balanced := 0
	for seed := range 1500 {
		g := awkward(seed, anySymmetry(seed))
		b, err := Balance(t.Context(), g, nil)
		if errors.As(err, new(*NoScalingError)) {
			continue
		}
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		checkBalanced(t, g, b)
		balanced++
	}
	if balanced < 200 {
		t.Errorf("only %d graphs had a scaling", balanced)
	}
}

func TestBalanceOnLongAndNearlyBrokenGraphs(t *testing.T) {
	random := testgraph.Random(1)
	for _, width := range []int{1, 10} {
		lists := testgraph.Strip(random, 1500, width, 8)
		for _, sigma := range []float64{5, 0.5, 0.15} {
			g := build(lists, graph.Union, graph.Kernel{Sigma: sigma})
			uneven := g.Matrix()
			for e := range uneven.Value {
				uneven.Value[e] *= 1 + random.Float64()
			}
			for _, g := range []*graph.Graph{g, build(uneven, graph.None, graph.Kernel{})} {
				b, err := Balance(t.Context(), g, nil)
				if err != nil {
					t.Fatalf("width %d, sigma %v, directed %v: %v", width, sigma, g.Directed, err)
				}
				checkBalanced(t, g, b)
			}
		}
	}
}

// Here the scales must drift by a large factor from one end of the ring to the other.
func TestBalanceOnARingThatLeansOneWay(t *testing.T) {
	const n = 2600
	random, ring := testgraph.Random(1), matrix.Uniform(3, make([]int32, 3*n), make([]float64, 3*n))
	for e := range ring.Index {
		ring.Index[e], ring.Value[e] = int32((e/3+e%3+n-1)%n), []float64{1, 1, 20}[e%3]*math.Exp(random.NormFloat64())
	}
	g := build(ring, graph.None, graph.Kernel{})
	checkBalanced(t, g, testgraph.Must(Balance(t.Context(), g, nil)))
}
