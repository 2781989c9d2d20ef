package rank

import (
	"runtime/debug"
	"strings"
	"testing"

	"knnrank/compute/graph"
	"knnrank/compute/internal/solve"
	"knnrank/compute/internal/sparse"
	"knnrank/compute/internal/testgraph"
	"knnrank/compute/layout"
	"knnrank/compute/matrix"
)

// At k = 1 a stage's cost for each point is far more than its cost for each arc.
func TestEveryStageRefusesWhatCannotFit(t *testing.T) {
	const n = 200_000
	next := make([]int32, n)
	for i := range next {
		next[i] = int32((i + 1) % n)
	}
	ctx, ring := t.Context(), matrix.Uniform(1, next, sparse.Filled(n, 1))
	pattern := testgraph.Must(graph.Link(ctx, ring, graph.Union))
	g := testgraph.Must(pattern.Weigh(ctx, graph.Kernel{}))
	system := solve.System{Into: g.Store().In, Share: sparse.Filled(n, 0.5), Damping: 0.99}
	start := StartSinkhorn(g)

	defer debug.SetMemoryLimit(debug.SetMemoryLimit(8 << 20))
	refused := func(_ any, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), "needs about") {
			t.Errorf("got %v", err)
		}
	}
	refused(graph.Link(ctx, ring, graph.Union))
	refused(pattern.Weigh(ctx, graph.Kernel{}))
	refused(graph.Diagnose(ctx, ring, graph.HealthOptions{}))
	refused(PageRank(ctx, g, 0.85, nil, nil))
	refused(solve.NewMultigrid(ctx, system, nil))
	refused(Balance(ctx, g, nil))
	refused(Converge(ctx, g, nil, 1))
	refused(start.After(ctx, 1))
	refused(layout.Embed(ctx, ring, layout.Options{}))
}
