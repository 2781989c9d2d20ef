//go:build !amd64 && !arm64

package simd

// Tiers lists the tiers that this processor has, slowest first.
func Tiers() []Tier { return []Tier{Portable} }

func (Tier) tileKernel(Op) tileKernel { return nil }
