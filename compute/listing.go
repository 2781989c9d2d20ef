package compute

import (
	"knnrank/compute/graph"
	"knnrank/compute/rank"
)

// Listing is a ranking as a table shows it: some of its points, in its order.
type Listing struct {
	Points []int32
	line   []int32 // per point, where it or its group of copies is listed; −1 if nowhere
}

// Line is where a point is listed, or −1.
func (l Listing) Line(point int32) int { return int(l.line[point]) }

// ListOnce lists every point, but a group of copies only once, at its best.
func ListOnce(ranking *rank.Ranking, copies *graph.Groups) Listing {
	if copies.Of == nil && !ranking.Flat {
		return Listing{ranking.Order, ranking.Position}
	}
	listed := make([]bool, len(copies.Members))
	listing := ListSome(ranking, func(point int32) bool {
		if copies.Of == nil || copies.Of[point] < 0 {
			return true
		}
		group := copies.Of[point]
		first := !listed[group]
		listed[group] = true
		return first
	})
	for _, members := range copies.Members {
		line := int32(-1)
		for _, point := range members {
			line = max(line, listing.line[point])
		}
		for _, point := range members {
			listing.line[point] = line
		}
	}
	return listing
}

// ListSome lists the points that keep accepts. It asks about them best first
// or, where all are tied and only rounding orders them, by row.
func ListSome(ranking *rank.Ranking, keep func(point int32) bool) Listing {
	listing := Listing{line: make([]int32, len(ranking.Order))}
	for place, point := range ranking.Order {
		if ranking.Flat {
			point = int32(place)
		}
		listing.line[point] = -1
		if keep(point) {
			listing.line[point] = int32(len(listing.Points))
			listing.Points = append(listing.Points, point)
		}
	}
	return listing
}

// CopiesOf is how many points equal this one, itself included.
func (r *Result) CopiesOf(point int32) int {
	if r.Copies.Of == nil || r.Copies.Of[point] < 0 {
		return 1
	}
	return len(r.Copies.Members[r.Copies.Of[point]])
}
