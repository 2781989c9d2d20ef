// Package kernel holds the inner loops of the graph stages: generated amd64
// assembly, and a twin of each in portable Go that gives the same bits.
package kernel

import "knnrank/compute/internal/simd"

//go:generate go run -C _gen . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg kernel

// Tier runs the loops on one set of processor instructions.
type Tier simd.Tier

// Best is the tier that the neighbour search uses too.
func Best() Tier { return Tier(simd.Best()) }
