// Package rank scores the points of a graph by degree and by PageRank,
// compares the two rankings, and scales a graph to be doubly stochastic.
package rank

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"knnrank/compute/graph"
	"knnrank/compute/internal/sparse"
)

// Degree is the weight that arrives at each point, as a share of all weight.
func Degree(g *graph.Graph) []float64 {
	s := g.Store()
	scores := slices.Clone(s.Arriving)
	if g.MaxWeight > 0 {
		divide(scores, g.MaxWeight) // so that the total cannot overflow
		divide(scores, sparse.Total(scores))
	}
	return s.ByPoint(scores)
}

func divide(values []float64, by float64) {
	for i := range values {
		values[i] /= by
	}
}

// Bounds are Grolmusz's limits on the L1 distance between PageRank and degree.
type Bounds struct {
	Lower, Distance, Upper float64
	Applies                bool // the theorem needs an undirected graph without dangling points
}

// Grolmusz returns (1 − α)/(1 + α)·‖v − d‖₁, ‖π − d‖₁ and ‖v − d‖₁, where v is the teleport vector.
func Grolmusz(g *graph.Graph, degree, pagerank []float64, alpha float64, from []int32) Bounds {
	upper := floats.Distance(teleport(g.Len(), graph.Numbering{}, from), degree, 1)
	return Bounds{
		Lower:    (1 - alpha) / (1 + alpha) * upper,
		Distance: floats.Distance(pagerank, degree, 1),
		Upper:    upper,
		Applies:  !g.Directed && g.Dangling == 0,
	}
}
