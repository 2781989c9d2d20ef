//go:build !amd64

package simd

// Only amd64 has assembly for these.

func (Tier) foldKernel(Op) foldKernel                         { return nil }
func (Tier) siftKernel() siftKernel                           { return nil }
func (Tier) widen(_ []float64, _ []float32, _, _ float64) int { return 0 }
func (Tier) divide(_, _ []float64, _, _ float64) int          { return 0 }
func (Tier) root([]float64) int                               { return 0 }
func (Tier) exp([]float64, float64) int                       { return 0 }
func (*Lists) merge([]Offer) int                              { return 0 }
func prefetchRows(*byte, int, int, *int32, int)               {}

func (Tier) sumSlices(_ []float64, _ []uint16, _, _ []int32, _ any, _ []float64) bool { return false }

func (Tier) within([]uint32, *[Batch][Lanes]float32, float32) int { return 0 }

func (Tier) occupied(masks *[Batch]uint32, loaded uint32) uint64 {
	return occupiedPortable(masks, loaded)
}
