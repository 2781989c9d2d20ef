package dataset

import (
	"math"

	"gonum.org/v1/gonum/mathext/prng"
)

// legacyRandom is numpy.random.RandomState: the same seed gives the same draws.
// Products are converted explicitly so that no processor fuses them into a sum.
type legacyRandom struct {
	twister  *prng.MT19937
	spare    float64
	hasSpare bool
}

func newLegacyRandom(seed uint64) *legacyRandom {
	twister := prng.NewMT19937()
	if seed <= math.MaxUint32 {
		twister.Seed(seed)
	} else {
		twister.SeedFromKeys([]uint32{uint32(seed), uint32(seed >> 32)})
	}
	return &legacyRandom{twister: twister}
}

// uniform draws 53 bits in [0, 1).
func (r *legacyRandom) uniform() float64 {
	high, low := uint64(r.twister.Uint32()>>5), uint64(r.twister.Uint32()>>6)
	return float64(high<<26|low) / (1 << 53)
}

// normal draws by Marsaglia's polar method, which yields two values at a time.
func (r *legacyRandom) normal(mean, deviation float64) float64 {
	if r.hasSpare {
		r.hasSpare = false
		return mean + float64(deviation*r.spare)
	}
	for {
		x, y := 2*r.uniform()-1, 2*r.uniform()-1
		if square := float64(x*x) + float64(y*y); square < 1 && square != 0 {
			scale := math.Sqrt(-2 * math.Log(square) / square)
			r.spare, r.hasSpare = scale*x, true
			return mean + float64(deviation*float64(scale*y))
		}
	}
}
