package simd

import "golang.org/x/sys/cpu"

// Tiers lists the tiers that this processor has, slowest first.
func Tiers() []Tier {
	if cpu.ARM64.HasASIMDDP {
		return []Tier{Portable, NEON}
	}
	return []Tier{Portable}
}

func (t Tier) tileKernel(op Op) tileKernel {
	if t == Portable {
		return nil
	}
	return [...]tileKernel{
		tileSquaresNEON, tileAbsoluteNEON, tileLargestNEON, tileCanberraNEON, tileUnequalNEON, nil,
		tileByteDotNEON, tileShortDotNEON, tileByteAbsoluteNEON, tileByteLargestNEON, tileByteCanberraNEON, tileByteUnequalNEON,
	}[op]
}
