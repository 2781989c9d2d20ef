package rank

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"knnrank/compute/graph"
	"knnrank/compute/internal/sparse"
	"knnrank/compute/internal/testgraph"
	"knnrank/compute/matrix"
)

func build(lists matrix.Sparse, s graph.Symmetry, k graph.Kernel) *graph.Graph {
	return testgraph.Must(testgraph.Must(graph.Link(context.Background(), lists, s)).Weigh(context.Background(), k))
}

func pageRank(g *graph.Graph, alpha float64, from ...int32) []float64 {
	return testgraph.Must(PageRank(context.Background(), g, alpha, from, nil))
}

// awkward is a small graph with loops and dangling points, and weights of every size.
func awkward(seed int, s graph.Symmetry) *graph.Graph {
	random := testgraph.Random(seed)
	ranges := [][2]float64{{0, 0}, {-1, 1}, {-12, 0}, {-274, 0}, {-299, -297}, {298, 301}, {-299, 300}}
	span := ranges[random.IntN(len(ranges))]
	for {
		lists := testgraph.Ragged(random, 2+random.IntN(60), 1+random.IntN(12), func() float64 {
			return math.Pow(10, span[0]+(span[1]-span[0])*random.Float64())
		})
		if g, err := testgraph.Must(graph.Link(context.Background(), lists, s)).Weigh(context.Background(), graph.Kernel{}); err == nil {
			return g
		}
	}
}

func anySymmetry(seed int) graph.Symmetry {
	return []graph.Symmetry{graph.Union, graph.None, graph.Mutual, graph.None, graph.Mean}[seed%5]
}

func uniformOver(n int, from []int32) []float64 {
	if from == nil {
		return sparse.Filled(n, 1/float64(n))
	}
	v := make([]float64, n)
	for _, i := range from {
		v[i] = 1 / float64(len(from))
	}
	return v
}

// transposedWalk is Pᵀ, written out.
func transposedWalk(g *graph.Graph, v []float64) *mat.Dense {
	p := mat.NewDense(g.Len(), g.Len(), nil)
	for i, row := range testgraph.Table(g.Matrix()) {
		if total := floats.Sum(row); total > 0 {
			divide(row, total)
		} else {
			row = v
		}
		p.SetCol(i, row)
	}
	return p
}

func solveDensely(g *graph.Graph, alpha float64, from []int32) []float64 {
	n, v := g.Len(), uniformOver(g.Len(), from)
	a := transposedWalk(g, v)
	a.Scale(-alpha, a)
	a.Add(a, mat.NewDiagDense(n, sparse.Filled(n, 1)))
	var x mat.VecDense
	testgraph.Must(0, x.SolveVec(a, mat.NewVecDense(n, v)))
	x.ScaleVec(1-alpha, &x)
	return x.RawVector().Data
}

func TestPageRankMatchesADenseSolve(t *testing.T) {
	for seed := range 500 {
		g := awkward(seed, anySymmetry(seed))
		for _, alpha := range []float64{0, 0.3, 0.85, 0.999, MaxAlpha} {
			from := [][]int32{nil, {1}, {1, 0}}[seed%3]
			got, err := PageRank(t.Context(), g, alpha, from, nil)
			if err != nil {
				t.Fatalf("seed %d, alpha %v: %v", seed, alpha, err)
			}
			if off := floats.Distance(got, solveDensely(g, alpha, from), 1); !(off <= 1e-9) || slices.Min(got) < 0 {
				t.Fatalf("seed %d, alpha %v: off by %g, least score %g", seed, alpha, off, slices.Min(got))
			}
		}
	}
}

// errorBound is ‖residual‖₁/(1 − α), from the exported matrix.
func errorBound(g *graph.Graph, alpha float64, from []int32, x []float64) float64 {
	w, arriving := g.Matrix(), make([]sparse.Sum, len(x))
	var stranded sparse.Sum
	for i := range x {
		index, value := w.Row(i)
		if len(index) == 0 {
			stranded.Add(x[i])
		}
		total := sparse.Total(value)
		for e, j := range index {
			arriving[j].Add(value[e] / total * x[i])
		}
	}
	norm := 0.0
	for i, v := range uniformOver(len(x), from) {
		norm += math.Abs(alpha*arriving[i].Value() + (1-alpha+alpha*stranded.Value())*v - x[i])
	}
	return norm / (1 - alpha)
}

// chain has one arc from each point.
func chain(n int, arc func(i int) (target int, weight float64)) matrix.Sparse {
	index, value := make([]int32, n), make([]float64, n)
	for i := range n {
		target, weight := arc(i)
		index[i], value[i] = int32(target), weight
	}
	return matrix.Uniform(1, index, value)
}

func TestPageRankOnGraphsThatMixSlowly(t *testing.T) {
	random := testgraph.Random(1)
	strip, line := testgraph.Strip(random, 3000, 10, 8), testgraph.Strip(random, 3000, 1, 4)
	for name, c := range map[string]struct {
		lists matrix.Sparse
		sigma float64
	}{
		"strip":        {strip, 10},
		"broken strip": {strip, 0.05},
		"line":         {line, 10},
		"broken line":  {line, 0.2},
		"cycle":        {lists: chain(3000, func(i int) (int, float64) { return (i + 1) % 3000, 1 })},
		"slope":        {lists: chain(900, func(i int) (int, float64) { return max(i-1, 0), math.Ldexp(1, -i) })},
		"star":         {lists: chain(140_000, func(i int) (int, float64) { return max(1-i, 0), 0.1 })},
	} {
		for _, s := range []graph.Symmetry{graph.Union, graph.None} {
			g := build(c.lists, s, graph.Kernel{Sigma: c.sigma})
			for _, from := range [][]int32{nil, {800}} {
				if bound := errorBound(g, MaxAlpha, from, pageRank(g, MaxAlpha, from...)); !(bound <= 1e-9) {
					t.Errorf("%s, %s, from %v: the error may be %g", name, s, from, bound)
				}
			}
		}
	}
}

func TestTheLastResortConvergesOnAPeriodicGraph(t *testing.T) {
	g := build(chain(5, func(i int) (int, float64) { return (i + 1) % 4, 1 }), graph.None, graph.Kernel{})
	s := newSolver(g, testgraph.Must(newWalk(t.Context(), g, nil)), MaxAlpha, nil)
	s.norm = testgraph.Must(s.walk.change(t.Context(), MaxAlpha, s.residual, s.scores, s.scratch))
	if err := s.repeat(t.Context(), s.lazyWalk, 1); err != nil || floats.Distance(s.scores, solveDensely(g, MaxAlpha, nil), 1) > 1e-9 {
		t.Errorf("scores %v, error %v", s.scores, err)
	}
}

func TestGrolmuszBoundsHold(t *testing.T) {
	for seed := range 200 {
		random := testgraph.Random(seed)
		g := build(testgraph.Nearest(testgraph.Blobs(random, 50, 3, 2, 2), 1+random.IntN(9)), graph.Union, graph.Kernel{Sigma: 0.3 + random.Float64()})
		alpha, from := MaxAlpha*random.Float64(), [][]int32{nil, {3, 7}}[seed%2]
		b := Grolmusz(g, Degree(g), pageRank(g, alpha, from...), alpha, from)
		if !b.Applies || !(b.Lower <= b.Distance+1e-9 && b.Distance <= b.Upper+1e-9) {
			t.Errorf("seed %d: %+v", seed, b)
		}
	}
}

func TestDegreeIsTheLimitOnAConnectedGraph(t *testing.T) {
	for seed := range 50 {
		g := build(testgraph.Nearest(testgraph.Blobs(testgraph.Random(seed), 60, 4, 1, 0), 8), graph.Union, graph.Kernel{Sigma: 2})
		for _, alpha := range []float64{0.99, 0.999, MaxAlpha, 1} {
			if off := floats.Distance(pageRank(g, alpha), Degree(g), 1); !(off <= 2*(1-alpha)+1e-15) {
				t.Errorf("seed %d, alpha %v: %g from degree", seed, alpha, off)
			}
		}
	}
}

func TestTheLimitKeepsEachComponentsShare(t *testing.T) {
	w := make([]float64, 36) // a path of three, a far heavier pair, and a lone point
	w[1], w[6], w[8], w[13], w[22], w[27] = 1e-290, 1e-290, 3e-290, 3e-290, 1e308, 1e308
	g := graph.FromDense(6, w)
	for _, c := range []struct {
		from []int32
		want []float64
	}{
		{nil, []float64{0.075, 0.3, 0.225, 0.2, 0.2, 0}},
		{[]int32{3, 5}, []float64{0, 0, 0, 0.5, 0.5, 0}},
		{[]int32{5}, []float64{0, 0, 0, 0, 0, 1}},
	} {
		if got := pageRank(g, 1, c.from...); !floats.EqualApprox(got, c.want, 1e-15) {
			t.Errorf("from %v: got %v, want %v", c.from, got, c.want)
		}
	}
	if got := Degree(g); !slices.Equal(got, []float64{0, 0, 0, 0.5, 0.5, 0}) {
		t.Errorf("degree %v", got)
	}
}

func TestTwinsGetEqualScores(t *testing.T) {
	points := testgraph.Blobs(testgraph.Random(1), 200, 3, 1, 0)
	for i := 100; i < 200; i++ {
		copy(points.F64[3*i:], points.F64[3*(i-100):3*(i-99)])
	}
	for _, s := range []graph.Symmetry{graph.Union, graph.Mutual} {
		g := build(testgraph.Nearest(points, 7), s, graph.Kernel{Sigma: 1}) // an odd k never parts a pair
		for _, scores := range [][]float64{Degree(g), pageRank(g, 0.85), pageRank(g, 0.99)} {
			if !slices.Equal(scores[:100], scores[100:]) {
				t.Errorf("%s: twins differ by %g", s, floats.Distance(scores[:100], scores[100:], 1))
			}
		}
	}
}

func TestResultsDoNotDependOnThreads(t *testing.T) {
	lists := testgraph.Strip(testgraph.Random(1), 22_000, 60, 12)
	job := func() []float64 {
		g, directed := build(lists, graph.Union, graph.Kernel{Sigma: 2}), build(lists, graph.None, graph.Kernel{Perplexity: 6})
		series := testgraph.Must(Converge(t.Context(), g, nil, 5))
		return slices.Concat(pageRank(g, 0.85), pageRank(g, MaxAlpha), pageRank(directed, 0.85), series.Sinkhorn, series.Power(1),
			testgraph.Must(Balance(t.Context(), g, nil)).RowScale)
	}
	if !slices.Equal(testgraph.OnThreads(1, job), testgraph.OnThreads(7, job)) {
		t.Error("1 and 7 threads differ")
	}
}

func TestRefusalsProgressAndCancellation(t *testing.T) {
	g := build(testgraph.Strip(testgraph.Random(1), 2000, 5, 8), graph.None, graph.Kernel{Sigma: 2})
	if _, err := PageRank(t.Context(), g, 1, nil, nil); !errors.Is(err, ErrDirectedLimit) {
		t.Errorf("alpha 1: %v", err)
	}
	for _, alpha := range []float64{-0.1, 0.99999, 1.5, math.NaN()} {
		if _, err := PageRank(t.Context(), g, alpha, nil, nil); err == nil {
			t.Errorf("alpha %v was accepted", alpha)
		}
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var shares []float64
	_, err := PageRank(ctx, g, MaxAlpha, nil, func(share float64) {
		if shares = append(shares, share); share > 0.5 {
			stop()
		}
	})
	if !errors.Is(err, context.Canceled) || !slices.IsSorted(shares) {
		t.Errorf("error %v after progress %v", err, shares)
	}
}

func BenchmarkStages(b *testing.B) {
	for _, n := range []int{70, 2000, 100_000} {
		g := build(testgraph.Strip(testgraph.Random(1), n, int(math.Sqrt(float64(n))), 15), graph.Union, graph.Kernel{Sigma: 5})
		degree, scores := NewRanking(Degree(g)), NewRanking(pageRank(g, 0.85))
		for name, stage := range map[string]func(){
			"PageRank85":   func() { pageRank(g, 0.85) },
			"PageRank9999": func() { pageRank(g, MaxAlpha) },
			"Agree":        func() { Agree(degree, NewRanking(scores.Scores)) },
			"Kendall":      func() { Kendall(degree, scores) },
			"Converge":     func() { testgraph.Must(Converge(b.Context(), g, nil, 60)) },
			"Balance":      func() { testgraph.Must(Balance(b.Context(), g, nil)) },
		} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					stage()
				}
			})
		}
	}
}
