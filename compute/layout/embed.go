package layout

import (
	"context"
	"errors"
	"math"
	"time"

	"gonum.org/v1/gonum/floats"

	"knnrank/compute/graph"
	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/radix"
	"knnrank/compute/internal/sparse"
	"knnrank/compute/matrix"
)

const (
	widestList    = 24 // further neighbours cost time and add nothing that shows
	frameInterval = 60 * time.Millisecond
)

// Options steer Embed.
type Options struct {
	HasDistances bool // the lists hold squared distances, nearest first; otherwise weights, in any order
	Start        *Map // nil to start from the graph alone
	Seed         uint64
	Frame        func(m *Map, fraction float64) // may be nil; each map is the callee's to keep
}

// Embed lays out neighbour lists by t-SNE (van der Maaten and Hinton 2008):
// neighbours attract, and all points repel. Attraction starts strong, which
// sorts out the clusters, and eases so that they open up.
func Embed(ctx context.Context, lists matrix.Sparse, o Options) (*Map, error) {
	// The graph checks its own part. This is the shortened lists, the springs, the sketch and the field.
	const bytesPerArc, bytesPerPoint = 12 + 16, 256
	arcs := min(len(lists.Index), widestList*lists.Len())
	if err := memory.Check("the graph map", bytesPerArc*int64(arcs)+bytesPerPoint*int64(lists.Len())); err != nil {
		return nil, err
	}
	g, err := affinities(ctx, lists, o.HasDistances)
	if errors.Is(err, graph.ErrNoEdges) {
		return spiral(lists.Len()), nil
	}
	if err != nil {
		return nil, err
	}
	start := o.Start
	if start == nil {
		if start, err = sketch(ctx, g, o.Seed); err != nil {
			return nil, err
		}
	}
	s, err := newSimulation(ctx, g, start, o.Seed)
	if err != nil {
		return nil, err
	}
	plan, shown := newSchedule(g.Len()), time.Now()
	for epoch := range plan.epochs {
		fraction := float64(epoch+1) / float64(plan.epochs)
		if err := s.advance(ctx, plan.attraction(fraction), plan.momentum(fraction)); err != nil {
			return nil, err
		}
		if o.Frame != nil && fraction < 1 && time.Since(shown) >= frameInterval {
			o.Frame(s.snapshot(), fraction)
			shown = time.Now()
		}
	}
	return s.snapshot(), nil
}

// affinities is the undirected graph in which each point's list counts for 1 in all.
func affinities(ctx context.Context, lists matrix.Sparse, hasDistances bool) (*graph.Graph, error) {
	var kernel graph.Kernel
	if hasDistances {
		lists = lists.Prefix(widestList)
		kernel.Perplexity = max(0.75*float64(lists.Width()), 2)
	} else {
		if lists = heaviest(ctx, lists); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for i := range lists.Len() {
			if _, weights := lists.Row(i); len(weights) > 0 && floats.Max(weights) >= sparse.LeastWeight {
				floats.Scale(1/floats.Max(weights), weights) // first, so that the sum cannot overflow
				floats.Scale(1/floats.Sum(weights), weights)
			}
		}
	}
	pattern, err := graph.Link(ctx, lists, graph.Mean)
	if err != nil {
		return nil, err
	}
	return pattern.Weigh(ctx, kernel)
}

// heaviest copies lists of weights, cutting long rows down to their heaviest arcs.
func heaviest(ctx context.Context, lists matrix.Sparse) matrix.Sparse {
	size := min(len(lists.Index), widestList*lists.Len())
	kept := matrix.Sparse{Start: make([]int, 1, len(lists.Start)), Index: make([]int32, 0, size), Value: make([]float64, 0, size)}
	for i := 0; i < lists.Len() && (i%sparse.BlockRows > 0 || ctx.Err() == nil); i++ {
		if targets, weights := lists.Row(i); len(targets) <= widestList {
			kept.Index, kept.Value = append(kept.Index, targets...), append(kept.Value, weights...)
		} else {
			for _, e := range radix.Descending(weights)[:widestList] {
				kept.Index, kept.Value = append(kept.Index, targets[e]), append(kept.Value, weights[e])
			}
		}
		kept.Start = append(kept.Start, len(kept.Index))
	}
	return kept
}

// schedule says how the forces change over a run.
type schedule struct {
	epochs      int
	first, last float64 // how far attraction is exaggerated
}

// newSchedule keeps more attraction on more points, whose clusters would
// otherwise fill the gaps between them.
func newSchedule(n int) schedule {
	size := math.Log10(float64(n))
	between := func(from, to, low, high float64) float64 {
		return low + (high-low)*min(max((size-from)/(to-from), 0), 1)
	}
	return schedule{
		epochs: int(between(5, 6, 250, 150)),
		first:  between(2, 4, 2, 12),
		last:   between(2, 6, 1, 3),
	}
}

func (s schedule) attraction(fraction float64) float32 {
	eased := min(max((fraction-0.15)/0.45, 0), 1)
	return float32(s.first * math.Pow(s.last/s.first, eased))
}

// momentum fades at the end, so that the points come to rest.
func (s schedule) momentum(fraction float64) float32 {
	return float32(0.95 * min((1-fraction)/0.08, 1))
}
