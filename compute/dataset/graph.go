package dataset

import (
	"errors"
	"slices"

	"knnrank/compute/matrix"
)

// GraphValues says what the numbers in a graph file are.
type GraphValues string

// What a graph's values can be. The zero value leaves it to the file.
const (
	Weights   GraphValues = "weights"
	Distances GraphValues = "distances"
	Squared   GraphValues = "squared"
)

// ErrGraphValues means that a graph does not say what its values are. A wrong
// guess would reverse the answer, so the user has to.
var ErrGraphValues = errors.New("its values could be similarities or distances: say which with --graph weights, distances or squared")

// Imported is a graph that was built elsewhere.
type Imported struct {
	// Row i holds what leaves point i: weights in order of target, or squared
	// distances nearest first, the lower row on a tie.
	Arcs   matrix.Sparse
	Values GraphValues // Weights or Squared

	// What an exported graph records of its making; zero for other files.
	Sigma    float64
	Metric   string
	Directed bool
	leftOut  []int32
}

// induced keeps the arcs between the given points, which are in rising order.
func (g *Imported) induced(points []int32) *Imported {
	part := *g
	part.Arcs = matrix.Sparse{Start: make([]int, 1, len(points)+1)}
	for _, point := range points {
		targets, values := g.Arcs.Row(int(point))
		for i, target := range targets {
			if at, kept := slices.BinarySearch(points, target); kept {
				part.Arcs.Index = append(part.Arcs.Index, int32(at))
				part.Arcs.Value = append(part.Arcs.Value, values[i])
			}
		}
		part.Arcs.Start = append(part.Arcs.Start, len(part.Arcs.Index))
	}
	return &part
}
