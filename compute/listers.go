package compute

import (
	"cmp"
	"slices"

	"knnrank/compute/graph"
)

// Listed is the value at which one point lists another, if it does.
func (n *Neighbours) Listed(from, to int32) (value float64, found bool) {
	index, values := n.Lists.Row(int(from))
	if at := slices.Index(index, to); at >= 0 {
		return values[at], true
	}
	return 0, false
}

// Listers is the points that list a point, the closest tie first.
func (n *Neighbours) Listers(point int32) []int32 {
	listers := graph.Listers(*n.Lists, int(point))
	away := make(map[int32]float64, len(listers))
	for _, lister := range listers {
		if away[lister], _ = n.Listed(lister, point); !n.HasDistances() {
			away[lister] = -away[lister]
		}
	}
	slices.SortStableFunc(listers, func(a, b int32) int { return cmp.Compare(away[a], away[b]) })
	return listers
}
