package simd

import "math"

type siftKernel func(least, scores *float32, depth, eights int)

// Sieve finds each query's depth-th least score among some rows, without the
// cost of listing them. Starting from that limit, a list takes far fewer offers.
//
// It has no portable twin: without vectors it would cost more than it saves, and
// lists end the same without it.
type Sieve struct {
	kernel siftKernel
	depth  int
	least  []uint32 // for each panel, depth lines of float32
}

// NewSieve returns a sieve, or nil if the tier has none.
func (t Tier) NewSieve() *Sieve {
	if t.siftKernel() == nil {
		return nil
	}
	return &Sieve{kernel: t.siftKernel()}
}

// Reset empties the sieve, for so many queries.
func (s *Sieve) Reset(queries, depth int) {
	s.depth, s.least = depth, aligned(s.least, (queries+Lanes-1)/Lanes*Lanes*depth)
	for at := range s.least {
		s.least[at] = infinity
	}
}

// Sift scores the tile's staged rows against the Lanes queries from first, and keeps the least.
func (s *Sieve) Sift(t *Tile, first int) {
	t.score(first)
	eights := (t.staged + 7) / 8
	for r := t.staged; r < 8*eights; r++ {
		for lane := range Lanes {
			t.sheet.scores[r][lane] = math.Float32frombits(infinity)
		}
	}
	s.kernel(&view[float32](s.least)[first*s.depth], &t.sheet.scores[0][0], s.depth, eights)
}

// Limit is a query's depth-th least score.
func (s *Sieve) Limit(query int) float32 {
	return math.Float32frombits(s.least[(query/Lanes*s.depth+s.depth-1)*Lanes+query%Lanes])
}
