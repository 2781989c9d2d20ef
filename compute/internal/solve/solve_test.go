package solve

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"knnrank/compute/graph"
	"knnrank/compute/internal/testgraph"
)

// problem is the walk on a long thin graph, and a right-hand side.
func problem(ctx context.Context, s graph.Symmetry, sigma, damping float64) (system System, rest, b []float64) {
	random := testgraph.Random(1)
	pattern := testgraph.Must(graph.Link(ctx, testgraph.Strip(random, 5000, 5, 8), s))
	store := testgraph.Must(pattern.Weigh(ctx, graph.Kernel{Sigma: sigma})).Store()
	system = System{Into: store.In, Damping: damping}
	for _, leaving := range store.Leaving {
		system.Share, b = append(system.Share, 1/leaving), append(b, random.Float64()/5000)
	}
	if s != graph.None {
		rest = store.Leaving
	}
	return system, rest, b
}

func residual(s System, x, b []float64) (norm float64) {
	for i := range x {
		r := b[i] - x[i]
		for j, value := range s.Into.Row(i) {
			r += s.Damping * value * s.Share[j] * x[j]
		}
		norm += math.Abs(r)
	}
	return norm
}

// Step counts are what make each solver worth having, and do not depend on the machine.
func TestSolversReachTheGoalInFewSteps(t *testing.T) {
	for _, c := range []struct {
		solver         string
		symmetry       graph.Symmetry
		sigma, damping float64
		mostSteps      int
	}{
		{"gradients", graph.Union, 5, 0.85, 40},
		{"gradients", graph.Union, 5, -1, 25},
		{"stabilised", graph.None, 5, 0.85, 30},
		{"multigrid", graph.Union, 5, 0.9999, 30},
		{"multigrid", graph.Union, 0.08, 0.9999, 30},
		{"multigrid", graph.None, 5, 0.9999, 40},
		{"multigrid", graph.None, 0.15, 0.9999, 60},
	} {
		system, rest, b := problem(t.Context(), c.symmetry, c.sigma, c.damping)
		run := map[string]func(context.Context, []float64, []float64, Goal) error{
			"gradients": system.ConjugateGradients, "stabilised": system.Stabilised,
		}[c.solver]
		if run == nil {
			run = testgraph.Must(NewMultigrid(t.Context(), system, rest)).Solve
		}
		x, steps := make([]float64, len(b)), 1
		err := run(t.Context(), x, slices.Clone(b), Goal{1e-8, 1000, func(float64) { steps++ }})
		if left := residual(system, x, b); err != nil || !(left < 2e-8) || steps > c.mostSteps {
			t.Errorf("%+v: residual %g after %d steps, error %v", c, left, steps, err)
		}
	}
}

func TestASlowSolverGivesUpEarly(t *testing.T) {
	system, _, b := problem(t.Context(), graph.Union, 5, 0.9999)
	steps, r := 0, slices.Clone(b)
	err := system.ConjugateGradients(t.Context(), make([]float64, len(b)), r, Goal{1e-10, 100, func(float64) { steps++ }})
	if err != nil || steps > 50 || floats.Norm(r, 1) < 1e-10 {
		t.Errorf("%d steps, residual %g, error %v", steps, floats.Norm(r, 1), err)
	}
}
