package rank

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"knnrank/compute/graph"
	"knnrank/compute/internal/sparse"
)

// PowerState is one step of plain power iteration. It never changes.
type PowerState struct {
	Step     int
	Scores   []float64
	Residual float64 // ‖π_t − π_{t−1}‖₁; 0 at step 0

	graph   *graph.Graph
	alpha   float64
	from    []int32
	walk    *walk // made by the first step
	byPlace []float64
}

// StartPower returns step 0, whose scores are the teleport vector.
func StartPower(g *graph.Graph, alpha float64, from []int32) *PowerState {
	v := teleport(g.Len(), g.Store().Numbering, from)
	return &PowerState{Scores: g.Store().ByPoint(v), graph: g, alpha: alpha, from: from, byPlace: v}
}

// After returns the state so many steps later.
func (s *PowerState) After(ctx context.Context, steps int) (_ *PowerState, err error) {
	next, n := *s, len(s.byPlace)
	if next.walk == nil {
		if next.walk, err = newWalk(ctx, s.graph, s.from); err != nil {
			return nil, err
		}
	}
	next.Step, next.byPlace = s.Step+steps, slices.Clone(s.byPlace)
	delta, scratch := make([]float64, n), make([]float64, n)
	for range steps {
		if next.Residual, err = next.walk.change(ctx, s.alpha, delta, next.byPlace, scratch); err != nil {
			return nil, err
		}
		floats.Add(next.byPlace, delta)
	}
	next.Scores = s.graph.Store().ByPoint(next.byPlace)
	return &next, nil
}

// undampedChanges returns ‖(Pᵀ)ᵗv − (Pᵀ)ᵗ⁻¹v‖₁ for t from 1 to steps. It walks
// the difference itself, so small values lose no digits to cancellation.
func (w *walk) undampedChanges(ctx context.Context, steps int) (norms []float64, err error) {
	if steps == 0 {
		return nil, nil
	}
	n, norms := len(w.share), make([]float64, steps)
	delta, shared, nextShared := make([]float64, n), make([]float64, n), make([]float64, n)
	norms[0], err = w.change(ctx, 1, delta, w.teleport, shared)
	floats.MulTo(shared, delta, w.share)
	for t := 1; t < steps && err == nil && norms[t-1] > 1/roomy; t++ {
		jump := w.stranded(delta)
		var sums sparse.Sums
		sums, err = w.into.Reduce(ctx, func(b *sparse.Block) sparse.Sums {
			b.Multiply(delta, shared)
			delta, v, share, next := delta[b.Lo:b.Hi], w.teleport[b.Lo:b.Hi], w.share[b.Lo:b.Hi], nextShared[b.Lo:b.Hi]
			norm := 0.0
			for i, d := range delta {
				d += jump * v[i]
				delta[i], next[i] = d, d*share[i]
				norm += math.Abs(d)
			}
			return sparse.Sums{norm}
		})
		norms[t], shared, nextShared = sums[0], nextShared, shared
	}
	return norms, err
}
