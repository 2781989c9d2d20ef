package graph

import (
	"context"
	"math"

	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/sparse"
)

// summarise derives every other field from the weights.
func (g *Graph) summarise(ctx context.Context) error {
	s, n := &g.store, g.store.Out.Len()
	ones := sparse.Filled(n, 1)
	s.Leaving = make([]float64, n)
	ranges, err := sparse.Gather(ctx, s.Out, func(b *sparse.Block) weightRange {
		b.MultiplyPrecisely(s.Leaving, ones)
		return rangeOf(b.Value)
	})
	if err != nil {
		return err
	}
	if g.Directed {
		s.Arriving = make([]float64, n)
		if err := s.In.Each(ctx, func(b *sparse.Block) { b.MultiplyPrecisely(s.Arriving, ones) }); err != nil {
			return err
		}
	} else {
		s.In, s.Arriving = s.Out, s.Leaving
	}
	for i, leaving := range s.Leaving {
		if leaving > math.MaxFloat64 || s.Arriving[i] > math.MaxFloat64 {
			return ErrOverflow
		}
		if leaving == 0 {
			g.Dangling++
		}
	}
	for _, r := range ranges {
		if r.count > 0 && (g.Edges == 0 || r.least < g.MinWeight) {
			g.MinWeight = r.least
		}
		g.MaxWeight = max(g.MaxWeight, r.most)
		g.Edges += r.count
	}
	if !g.Directed {
		g.Edges = (g.Edges + g.loops()) / 2
	}
	if s.Out.Entries() < roundFrom {
		return g.findComponents(ctx)
	}
	return parallel.Do(ctx, func() error { return g.findComponents(ctx) }, func() error { return g.round(ctx) })
}

// roundFrom is the number of entries at which a product starts to wait for memory.
const roundFrom = 1 << 18

func (g *Graph) round(ctx context.Context) (err error) {
	s := &g.store
	if g.MinWeight < 1e-37 || g.MaxWeight > 1e37 {
		return nil
	}
	s.RoughOut, err = s.Out.Rounded(ctx)
	if s.RoughIn = s.RoughOut; err == nil && g.Directed {
		s.RoughIn, err = s.In.Rounded(ctx)
	}
	return err
}

// weightRange describes the nonzero values of a block.
type weightRange struct {
	count       int
	least, most float64
}

// rangeOf compares bit patterns, which order as the values do and need no
// branch. Taking 1 from them sends zero to the far end.
func rangeOf(values []float64) weightRange {
	var count, most uint64
	least := uint64(math.MaxUint64)
	for _, value := range values {
		bits := math.Float64bits(value)
		count += -bits >> 63
		least, most = min(least, bits-1), max(most, bits)
	}
	return weightRange{int(count), math.Float64frombits(least + 1), math.Float64frombits(most)}
}

func (g *Graph) loops() int {
	loops := 0
	for i := 0; g.hasLoops && i < g.Len(); i++ {
		if g.Weight(i, i) > 0 {
			loops++
		}
	}
	return loops
}
