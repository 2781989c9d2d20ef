package rank

import (
	"context"
	"errors"
	"fmt"

	"knnrank/compute/graph"
	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/sparse"
)

// MaxAlpha is the largest α below 1 at which a float64 can certify PageRank.
const MaxAlpha = 0.9999

// ErrDirectedLimit refuses α = 1 on a directed graph.
var ErrDirectedLimit = errors.New("alpha 1 needs an undirected graph: lower alpha, or symmetrize the graph")

// PageRank solves π = αPᵀπ + (1 − α)v to within 1e-9 in L1, where v is uniform
// over from, or over all points if from is empty. α = 1 gives the limit.
// progress, if not nil, is told the share of the work done.
func PageRank(ctx context.Context, g *graph.Graph, alpha float64, from []int32, progress func(float64)) ([]float64, error) {
	switch {
	case alpha == 1 && g.Directed:
		return nil, ErrDirectedLimit
	case alpha == 1:
		return limit(g, from), nil
	case !(alpha >= 0 && alpha <= MaxAlpha):
		return nil, fmt.Errorf("alpha must lie between 0 and %g, or be 1, not %g", MaxAlpha, alpha)
	}
	const vectors = 13 // of the walk, the solver and BiCGSTAB
	if err := memory.CheckVectors("PageRank", vectors, g.Len()); err != nil {
		return nil, err
	}
	w, err := newWalk(ctx, g, from)
	if err != nil {
		return nil, err
	}
	scores, err := newSolver(g, w, alpha, progress).run(ctx)
	if err != nil {
		return nil, err
	}
	return g.Store().ByPoint(scores), nil
}

// limit is PageRank as α → 1 on an undirected graph: each component keeps its
// share of the teleport vector, spread in proportion to degree.
func limit(g *graph.Graph, from []int32) []float64 {
	v, degree := teleport(g.Len(), graph.Numbering{}, from), g.Store().ByPoint(g.Store().Leaving)
	parts := make([]struct {
		heaviest      float64
		share, volume sparse.Sum // the volume in units of the heaviest, so that it cannot overflow
	}, g.Components)
	for i, c := range g.Component {
		parts[c].heaviest = max(parts[c].heaviest, degree[i])
	}
	for i, c := range g.Component {
		if degree[i] > 0 {
			parts[c].share.Add(v[i])
			parts[c].volume.Add(degree[i] / parts[c].heaviest)
		}
	}
	scores := make([]float64, g.Len())
	for i, c := range g.Component {
		if part := &parts[c]; degree[i] > 0 {
			scores[i] = part.share.Value() * (degree[i] / part.heaviest) / part.volume.Value()
		}
	}
	total := sparse.Total(scores)
	if total == 0 {
		return v
	}
	divide(scores, total)
	return scores
}
