package graph

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"knnrank/compute/matrix"
)

// DominantColumn returns the column with the largest share of the squared
// Euclidean distance between two points, and that share.
//
// It averages over a sample of pairs far apart in the file, each counting the
// same, so that one wild value does not make its column dominant. Neighbours
// would be the wrong pairs: they are chosen for being close in that very column.
func DominantColumn(points matrix.Dense) (column int, share float64) {
	const mostPairs, mostValues, goldenRatio = 2048, 1 << 20, 0.6180339887498949
	n := points.Rows
	if n < 2 || points.Cols == 0 {
		return 0, 0
	}
	shares, gaps := make([]float64, points.Cols), make([]float64, points.Cols)
	a, b := make([]float64, points.Cols), make([]float64, points.Cols)
	pairs, counted := min(mostPairs, max(mostValues/points.Cols, 32)), 0.0
	for pair := range pairs {
		_, turn := math.Modf(float64(pair+1) * goldenRatio)
		i := pair * n / pairs
		floats.SubTo(gaps, points.Row(i, a), points.Row((i+1+int(turn*float64(n-1)))%n, b))
		distance := floats.Norm(gaps, 2)
		if distance == 0 || math.IsInf(distance, 0) {
			continue
		}
		for j, gap := range gaps {
			shares[j] += (gap / distance) * (gap / distance)
		}
		counted++
	}
	column = slices.Index(shares, slices.Max(shares))
	return column, shares[column] / max(counted, 1)
}
