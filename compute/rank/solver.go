package rank

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"knnrank/compute/graph"
	"knnrank/compute/internal/solve"
	"knnrank/compute/internal/sparse"
)

const (
	tolerance = 1e-9  // on the L1 error
	rounding  = 1e-14 // bounds the rounding error in a residual's L1 norm

	// Multigrid costs about as much as this many products, whatever α is.
	multigridCost = 300
)

// method adds to x a correction for the residual r, which it may overwrite.
type method func(ctx context.Context, x, r []float64) error

// solver finds PageRank by whatever method makes headway. It trusts none of
// them: a result counts only if its true residual is smaller, and is the answer
// only when that residual proves it, by error ≤ ‖residual‖₁/(1 − α).
type solver struct {
	graph     *graph.Graph
	walk      *walk
	system    solve.System
	gauge     gauge
	multigrid *solve.Multigrid

	scores, residual, scratch []float64
	norm                      float64 // of the residual
}

func newSolver(g *graph.Graph, w *walk, alpha float64, progress func(float64)) *solver {
	return &solver{
		graph: g, walk: w, system: solve.System{Into: w.into, Share: w.share, Damping: alpha},
		gauge:  gauge{report: progress, goal: tolerance*(1-alpha) - rounding},
		scores: slices.Clone(w.teleport), residual: make([]float64, g.Len()), scratch: make([]float64, g.Len()),
	}
}

func (s *solver) run(ctx context.Context) (scores []float64, err error) {
	if s.norm, err = s.walk.change(ctx, s.system.Damping, s.residual, s.scores, s.scratch); err != nil {
		return nil, err
	}
	s.gauge.note(s.norm)
	// A Krylov method that was cut short is slow here; one that got near has only lost its last digits.
	if err := s.repeat(ctx, s.krylov, 1e-6); err != nil {
		return nil, err
	}
	for s.norm > s.gauge.goal {
		before := s.norm
		if err := s.repeat(ctx, s.multilevel, 0.1); err != nil {
			return nil, err
		}
		if err := s.repeat(ctx, s.lazyWalk, 0); err != nil {
			return nil, err
		}
		if s.norm >= before {
			return nil, fmt.Errorf("PageRank could not be certified at alpha %g: try a lower alpha", s.system.Damping)
		}
	}
	return s.scores, nil
}

// repeat applies improve for as long as it shrinks the residual by the given factor.
func (s *solver) repeat(ctx context.Context, improve method, factor float64) error {
	for s.norm > s.gauge.goal {
		before := s.norm
		x, r := slices.Clone(s.scores), slices.Clone(s.residual)
		if err := improve(ctx, x, r); err != nil {
			return err
		}
		for i, score := range x {
			if score < 0 {
				x[i] = 0
			}
		}
		divide(x, sparse.Total(x))
		norm, err := s.walk.change(ctx, s.system.Damping, r, x, s.scratch)
		if err != nil {
			return err
		}
		if norm < s.norm {
			s.scores, s.residual, s.norm = x, r, norm
			s.gauge.note(norm)
		}
		if s.norm >= factor*before {
			break
		}
	}
	return nil
}

func (s *solver) goal(patience int) solve.Goal {
	return solve.Goal{Residual: 0.9 * s.gauge.goal, Patience: patience, Report: s.gauge.note}
}

// krylov and multilevel solve (I − αPᵀ)·correction = r with the dangling rows of
// P left empty. What those rows add is a multiple of v, so it only rescales x.
func (s *solver) krylov(ctx context.Context, x, r []float64) error {
	g, system, goal := s.graph, s.system, s.goal(multigridCost)
	// Rounded weights give a correction that is good to seven digits, and the next round mends the rest.
	if rough := g.Store().RoughIn; rough != nil {
		system.Into, goal.Residual = rough, max(goal.Residual, sparse.RoundingError*s.norm)
	}
	if g.Directed || !isRoomy(g) || !solve.Even(g.Store().Leaving) {
		goal.Patience /= 2 // each step takes two products
		return system.Stabilised(ctx, x, r, goal)
	}
	for _, i := range s.walk.dangling { // nothing reaches them either
		x[i], r[i] = x[i]+r[i], 0
	}
	return system.ConjugateGradients(ctx, x, r, goal)
}

func (s *solver) multilevel(ctx context.Context, x, r []float64) (err error) {
	if s.multigrid == nil {
		var rest []float64
		if !s.graph.Directed {
			rest = s.graph.Store().Leaving
		}
		if s.multigrid, err = solve.NewMultigrid(ctx, s.system, rest); err != nil {
			return err
		}
	}
	return s.multigrid.Solve(ctx, x, r, s.goal(1000))
}

// lazyWalk is the last resort: power iteration, which shrinks the residual on
// every graph. Keeping a little of the last step stops rounding errors from
// circling for ever on a periodic one.
func (s *solver) lazyWalk(ctx context.Context, x, r []float64) error {
	const steps, stride = 2000, 0.8
	for range steps {
		floats.AddScaled(x, stride, r)
		if norm, err := s.walk.change(ctx, s.system.Damping, r, x, s.scratch); err != nil || norm < s.gauge.goal/2 {
			return err
		}
	}
	return nil
}
