package graph

import (
	"context"
	"math"

	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/simd"
	"knnrank/compute/internal/sparse"
)

// Kernel turns squared distances into weights. At most one field is set; with
// neither, the values of the lists already are weights.
type Kernel struct{ Sigma, Perplexity float64 }

// Weigh applies the kernel and the pattern's symmetry.
func (p *Pattern) Weigh(ctx context.Context, k Kernel) (*Graph, error) {
	g, err := p.weigh(ctx, k)
	if err != nil {
		return nil, err
	}
	if g.Edges == 0 {
		return nil, ErrNoEdges
	}
	return g, nil
}

func (p *Pattern) weigh(ctx context.Context, k Kernel) (*Graph, error) {
	const bytesPerPoint = 48 // its sums and its component
	if err := memory.Check("weighing the graph", 8*int64(len(p.lists.Index))+bytesPerPoint*int64(p.lists.Len())); err != nil {
		return nil, err
	}
	weights := memory.Uncleared[float64](len(p.lists.Index) + 1)
	weights[0] = 0
	tier := simd.Best()
	rowsPerPiece := max(8192*p.lists.Len()/len(weights), 1)
	err := parallel.For(ctx, p.lists.Len(), rowsPerPiece, func(_, lo, hi int) {
		bySlot := weights[1:]
		piece := bySlot[p.start[lo]:p.start[hi]]
		if points := p.numbering.point; points != nil {
			gatherRows(piece, p.lists.Value, p.lists.Start, points[lo:hi])
		} else {
			copy(piece, p.lists.Value[p.start[lo]:])
		}
		switch {
		case k.Perplexity > 0:
			for place := lo; place < hi; place++ {
				equalise(bySlot[p.start[place]:p.start[place+1]], k.Perplexity, tier)
			}
		case k.Sigma > 0:
			gaussian(piece, k.Sigma, tier)
		}
		for e, weight := range piece {
			piece[e] = edgeOrZero(weight)
		}
	})
	if err != nil {
		return nil, err
	}
	g := &Graph{Directed: p.symmetry == None, hasLoops: p.out.hasLoops, store: Store{Numbering: p.numbering}}
	if g.store.Out, err = p.out.fill(ctx, weights, p.symmetry); err == nil && g.Directed {
		g.store.In, err = p.in.fill(ctx, weights, p.symmetry)
	}
	if err != nil {
		return nil, err
	}
	return g, g.summarise(ctx)
}

func edgeOrZero(weight float64) float64 {
	if weight >= sparse.LeastWeight {
		return weight
	}
	return 0
}

// gaussian replaces each squared distance D with exp(−D/2σ²). It never forms
// σ², which may be too small or too large for a float64 when the quotient is not.
func gaussian(values []float64, sigma float64, tier simd.Tier) {
	inverse := min(1/sigma, math.MaxFloat64)
	for e, squared := range values {
		values[e] = squared * inverse
	}
	tier.Exp(values, -inverse/2)
}

// fill combines the weights of each entry's two arcs. Weights are not negative,
// so their bits order as they do, and comparing those needs no branch.
func (w wiring) fill(ctx context.Context, weights []float64, s Symmetry) (sparse.Matrix, error) {
	return w.shape.Refill(ctx, func(b *sparse.Block, value []float64) {
		forward, backward := w.forward[b.Lo/sparse.BlockRows][:len(value)], w.backward[b.Lo/sparse.BlockRows][:len(value)]
		switch s {
		case Union:
			for e := range value {
				value[e] = math.Float64frombits(max(math.Float64bits(weights[forward[e]]), math.Float64bits(weights[backward[e]])))
			}
		case Mutual:
			for e := range value {
				value[e] = math.Float64frombits(min(math.Float64bits(weights[forward[e]]), math.Float64bits(weights[backward[e]])))
			}
		case Mean:
			for e := range value {
				value[e] = weights[forward[e]]/2 + weights[backward[e]]/2
			}
		case None:
			for e := range value {
				value[e] = weights[forward[e]]
			}
		}
	})
}
