package compute

import (
	"cmp"
	"math"
	"slices"

	"knnrank/compute/dataset"
	"knnrank/compute/graph"
	"knnrank/compute/rank"
)

// Heat is a scaled matrix made small enough to draw. Past maxHeatSize points,
// each cell adds up a block of entries.
type Heat struct {
	Size  int
	Cells []float64 // row-major
	// RowSums and ColumnSums hold, for each block, the sum farthest from 1.
	RowSums, ColumnSums []float64
}

const (
	maxHeatSize = 128
	heatSample  = 30_000 // rows enough for a picture
)

// bandOrder lists the points so that neighbours are close, which gathers the
// entries near the diagonal: breadth first, and then by label.
func bandOrder(g *graph.Graph, labels *dataset.Labels) []int32 {
	order, seen := make([]int32, 0, g.Len()), make([]bool, g.Len())
	visit := func(point int32) {
		if !seen[point] {
			seen[point], order = true, append(order, point)
		}
	}
	for root, next := int32(0), 0; len(order) < g.Len(); root++ {
		for visit(root); next < len(order); next++ {
			for other := range g.Arcs(int(order[next])) {
				visit(other)
			}
		}
	}
	if labels != nil {
		slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(labels.Of[a], labels.Of[b]) })
	}
	return order
}

func heatOf(g *graph.Graph, state *rank.SinkhornState, order []int32) *Heat {
	n := g.Len()
	size := min(n, maxHeatSize)
	heat := &Heat{size, make([]float64, size*size), slices.Repeat([]float64{1}, size), slices.Repeat([]float64{1}, size)}
	block := make([]uint8, n)
	for place, point := range order {
		b := place * size / n
		block[point] = uint8(b)
		heat.RowSums[b] = FartherFromOne(heat.RowSums[b], state.RowSums[point])
		heat.ColumnSums[b] = FartherFromOne(heat.ColumnSums[b], state.ColumnSums[point])
	}
	for place := 0; place < n; place += 1 + n/heatSample {
		i := order[place]
		for j, entry := range state.Arcs(int(i)) {
			heat.Cells[int(block[i])*size+int(block[j])] += entry
		}
	}
	return heat
}

// FartherFromOne is the less balanced of two sums.
func FartherFromOne(a, b float64) float64 {
	if math.Abs(b-1) > math.Abs(a-1) {
		return b
	}
	return a
}
