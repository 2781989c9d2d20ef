package rank

import (
	"context"
	"math"

	"knnrank/compute/graph"
	"knnrank/compute/internal/sparse"
)

const (
	// Numbers between 1/roomy and roomy can be multiplied and divided without care.
	roomy = 1e100
	// A step less likely than this changes no score by more than 1e-16.
	leastChance = 1e-30
)

// walk is the random walk on a graph. Vectors are by place. The chance of the
// step from i to j is into[j][i]·share[i], and a dangling point steps to teleport.
type walk struct {
	into     sparse.Matrix
	share    []float64
	dangling []int32
	teleport []float64
}

// newWalk reads the weights as they are unless they are extreme. Then it
// divides them out first, since score/weight could underflow.
func newWalk(ctx context.Context, g *graph.Graph, from []int32) (*walk, error) {
	s := g.Store()
	w := &walk{into: s.In, share: make([]float64, g.Len()), teleport: teleport(g.Len(), s.Numbering, from)}
	asGiven := isRoomy(g)
	for i, leaving := range s.Leaving {
		switch {
		case leaving == 0:
			w.dangling = append(w.dangling, int32(i))
		case asGiven:
			w.share[i] = 1 / leaving
		default:
			w.share[i] = 1
		}
	}
	if asGiven {
		return w, nil
	}
	var err error
	w.into, err = s.In.Map(ctx, func(_, i int32, weight float64) float64 {
		if chance := weight / s.Leaving[i]; chance >= leastChance {
			return chance
		}
		return 0
	})
	return w, err
}

func isRoomy(g *graph.Graph) bool { return g.MinWeight > 1/roomy && g.MaxWeight < roomy }

// teleport is uniform over from, or over all points if there are none.
func teleport(n int, numbering graph.Numbering, from []int32) []float64 {
	if len(from) == 0 {
		return sparse.Filled(n, 1/float64(n))
	}
	v := make([]float64, n)
	for _, point := range from {
		v[numbering.Place(point)] = 1
	}
	divide(v, sparse.Total(v))
	return v
}

// change sets delta to what one step of power iteration adds to x, which is
// αPᵀx + (1 − α)v − x, and returns its L1 norm. It overwrites scratch.
func (w *walk) change(ctx context.Context, alpha float64, delta, x, scratch []float64) (float64, error) {
	for i, share := range w.share {
		scratch[i] = x[i] * share
	}
	jump := 1 - alpha + alpha*w.stranded(x)
	sums, err := w.into.Reduce(ctx, func(b *sparse.Block) sparse.Sums {
		b.MultiplyPrecisely(delta, scratch)
		norm := 0.0
		for i := b.Lo; i < b.Hi; i++ {
			delta[i] = alpha*delta[i] + jump*w.teleport[i] - x[i]
			norm += math.Abs(delta[i])
		}
		return sparse.Sums{norm}
	})
	return sums[0], err
}

// stranded is the part of x that lies on dangling points.
func (w *walk) stranded(x []float64) float64 {
	var sum sparse.Sum
	for _, i := range w.dangling {
		sum.Add(x[i])
	}
	return sum.Value()
}
