package rank

import (
	"context"
	"slices"

	"knnrank/compute/graph"
	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/sparse"
)

// Series holds the two convergence curves. Element t−1 belongs to step t.
type Series struct {
	// Sinkhorn is the largest distance of a row or column sum from 1. An empty
	// row or column cannot be scaled, and so holds it at 1 or more.
	Sinkhorn []float64

	undamped []float64
}

// Converge runs plain power iteration and Sinkhorn's iteration for so many steps.
func Converge(ctx context.Context, g *graph.Graph, from []int32, steps int) (*Series, error) {
	return trace(ctx, g, from, steps, false)
}

// Glance is Converge for a chart: faster on a large graph, and right to three digits.
func Glance(ctx context.Context, g *graph.Graph, from []int32, steps int) (*Series, error) {
	// Rounded weights put a floor of about RoundingError under both curves.
	const clearOfRounding = 1e4 * sparse.RoundingError
	if g.Store().RoughIn != nil {
		s, err := trace(ctx, g, from, steps, true)
		if err != nil || slices.Min(slices.Concat(s.Sinkhorn, s.undamped)) > clearOfRounding {
			return s, err
		}
	}
	return Converge(ctx, g, from, steps)
}

func trace(ctx context.Context, g *graph.Graph, from []int32, steps int, rough bool) (*Series, error) {
	const vectors = 11 // six for Sinkhorn and five for the walk
	if err := memory.CheckVectors("the convergence chart", vectors, g.Len()); err != nil {
		return nil, err
	}
	s := &Series{}
	curves := []func() error{
		func() (err error) {
			iteration := newSinkhorn(g)
			if rough {
				iteration.rows.lines, iteration.columns.lines = g.Store().RoughOut, g.Store().RoughIn
			}
			s.Sinkhorn, err = iteration.errors(ctx, steps)
			return err
		},
		func() error {
			w, err := newWalk(ctx, g, from)
			if err != nil {
				return err
			}
			if rough {
				w.into = g.Store().RoughIn
			}
			s.undamped, err = w.undampedChanges(ctx, steps)
			return err
		},
	}
	return s, parallel.Do(ctx, curves...)
}

func (s *sinkhorn) errors(ctx context.Context, steps int) ([]float64, error) {
	history := make([]float64, steps)
	for t := range history {
		if err := s.step(ctx); err != nil {
			return nil, err
		}
		history[t] = s.error()
	}
	return history, nil
}

// Power returns ‖π_t − π_{t−1}‖₁ for each step, which is αᵗ times its value at α = 1.
func (s *Series) Power(alpha float64) []float64 {
	residuals, damping := make([]float64, len(s.undamped)), 1.0
	for t, change := range s.undamped {
		damping *= alpha
		residuals[t] = damping * change
	}
	return residuals
}

// Bytes is the memory that the curves take.
func (s *Series) Bytes() int64 { return 8 * int64(len(s.Sinkhorn)+len(s.undamped)) }
