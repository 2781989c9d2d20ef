package graph

import (
	"math"
	"slices"

	"knnrank/compute/matrix"
)

// Groups are sets of two or more points that are copies of each other.
type Groups struct {
	Members [][]int32 // by size descending, each ascending
	Of      []int32   // per point, its group or -1; nil when there are no groups
}

// FindGroups returns the components of the neighbour pairs that are no farther
// apart than within, which is a distance and not its square.
func FindGroups(lists matrix.Sparse, within float64) *Groups {
	var f *forest
	for i := range lists.Len() {
		for e := lists.Start[i]; e < lists.Start[i+1] && math.Sqrt(lists.Value[e]) <= within; e++ {
			if f == nil {
				f = newForest(lists.Len())
			}
			f.join(int32(i), lists.Index[e])
		}
	}
	if f == nil || f.sets == lists.Len() {
		return &Groups{}
	}
	of, sizes := f.label(Numbering{})
	groups := &Groups{Of: of}
	for _, size := range sizes {
		if size > 1 {
			groups.Members = append(groups.Members, make([]int32, 0, size))
		}
	}
	for point, group := range of {
		if int(group) < len(groups.Members) {
			groups.Members[group] = append(groups.Members[group], int32(point))
		} else {
			of[point] = -1
		}
	}
	return groups
}

// Bytes is the memory that the groups take.
func (g *Groups) Bytes() int64 {
	bytes := 4 * int64(len(g.Of))
	for _, members := range g.Members {
		bytes += 24 + 4*int64(len(members))
	}
	return bytes
}

// nearWithin is a distance that two distinct points seldom come within.
//
// In d dimensions the points within r of one another grow as r^d, so the
// distances to the last and the middle neighbour tell d, and d tells how far
// below them a neighbour turns up by chance for one point in 10,000.
func nearWithin(lists matrix.Sparse) float64 {
	const samples, chance, widest = 4096, 1e-4, 0.1
	var reaches, factors []float64
	for i := 0; i < lists.Len(); i += lists.Len()/samples + 1 {
		_, squared := lists.Row(i)
		k := len(squared)
		if k == 0 || squared[k-1] == 0 {
			continue
		}
		inverseDimension := 1.0
		if half := k / 2; half > 0 && squared[half-1] > 0 {
			inverseDimension = math.Log(squared[k-1]/squared[half-1]) / 2 / math.Log(float64(k)/float64(half))
		}
		reaches = append(reaches, math.Sqrt(squared[k-1]))
		factors = append(factors, math.Pow(chance/float64(k), inverseDimension))
	}
	if reaches == nil {
		return 0
	}
	return median(reaches) * min(median(factors), widest)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
