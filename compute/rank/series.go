package rank

import (
	"cmp"
	"context"

	"knnrank/compute/graph"
	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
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
	const vectors = 11 // six for Sinkhorn and five for the walk
	if err := memory.CheckVectors("the convergence chart", vectors, g.Len()); err != nil {
		return nil, err
	}
	s := &Series{}
	var powerErr, sinkhornErr error
	err := parallel.For(ctx, 2, 1, func(_, curve, _ int) {
		if curve == 0 {
			s.Sinkhorn, sinkhornErr = sinkhornErrors(ctx, g, steps)
		} else {
			s.undamped, powerErr = undampedChanges(ctx, g, from, steps)
		}
	})
	if err = cmp.Or(err, powerErr, sinkhornErr); err != nil {
		return nil, err
	}
	return s, nil
}

func sinkhornErrors(ctx context.Context, g *graph.Graph, steps int) ([]float64, error) {
	s, history := newSinkhorn(g), make([]float64, steps)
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
