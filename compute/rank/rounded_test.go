package rank

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"knnrank/compute/graph"
	"knnrank/compute/internal/testgraph"
)

// largeGraphs have enough edges for products with rounded weights.
func largeGraphs(t *testing.T) map[string]*graph.Graph {
	strip := testgraph.Strip(testgraph.Random(1), 24_000, 100, 14)
	graphs := map[string]*graph.Graph{
		"undirected": build(strip, graph.Union, graph.Kernel{Sigma: 1}),
		"directed":   build(strip, graph.None, graph.Kernel{Perplexity: 5}),
		// Its curves fall below the rounding error within a few steps.
		"complete": build(testgraph.Nearest(testgraph.Blobs(testgraph.Random(1), 520, 3, 1, 0), 519), graph.Union, graph.Kernel{Sigma: 4}),
	}
	for name, g := range graphs {
		if g.Store().RoughIn == nil {
			t.Fatalf("%s is too small to be rounded", name)
		}
	}
	return graphs
}

func TestRoundedWeightsLeavePageRankAsPrecise(t *testing.T) {
	for name, g := range largeGraphs(t) {
		for _, alpha := range []float64{0.85, 0.99} {
			for _, from := range [][]int32{nil, {80}} {
				if bound := errorBound(g, alpha, from, pageRank(g, alpha, from...)); !(bound <= 1e-9) {
					t.Errorf("%s, alpha %v, from %v: the error may be %g", name, alpha, from, bound)
				}
			}
		}
	}
}

func TestAGlanceIsRightToThreeDigits(t *testing.T) {
	for name, g := range largeGraphs(t) {
		glance, exact := testgraph.Must(Glance(t.Context(), g, nil, 10)), testgraph.Must(Converge(t.Context(), g, nil, 10))
		got, want := slices.Concat(glance.Sinkhorn, glance.Power(1)), slices.Concat(exact.Sinkhorn, exact.Power(1))
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-3*b }) {
			t.Errorf("%s: %v, want %v", name, got, want)
		}
	}
}

func TestWhatMemoryHeldBeforeChangesNoResult(t *testing.T) {
	lists := testgraph.Strip(testgraph.Random(1), 40_000, 100, 16)
	job := func(before float64) (all []float64) {
		for _, s := range []graph.Symmetry{graph.Mutual, graph.None} {
			litter := make([][]float64, 8)
			for i := range litter {
				litter[i] = slices.Repeat([]float64{before}, 1<<20)
			}
			runtime.GC()
			g := build(lists.Prefix(14), s, graph.Kernel{Sigma: 1})
			halved := testgraph.Must(g.Reweigh(t.Context(), func(_, _ int32, weight float64) float64 { return weight / 2 }))
			all = slices.Concat(all, pageRank(g, 0.5), Degree(halved))
		}
		return all
	}
	if !slices.Equal(job(0), job(-1e30)) {
		t.Error("the results differ")
	}
}
