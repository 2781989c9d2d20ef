//go:build !amd64

package kernel

func (Tier) sumSlices(_ []float64, _, _ []int32, _, _ []float64) bool { return false }
func (Tier) exp([]float64, float64) int                               { return 0 }
