package plot

import (
	"cmp"
	"slices"

	"knnrank/themes"
)

const (
	// edgeCover is the share of the dots that edges may take.
	edgeCover = 0.3
	// faintestEdge is the share of the heaviest weight below which an edge would not be seen.
	faintestEdge = 0.01
	// meshShade is the shade of the heaviest edge among many, and of points that recede.
	meshShade = 0.6
	// mostEdges bounds the work: past it only each point's first few are considered.
	mostEdges = 20_000
)

// edgeLimit is the most points in view that still leave room for edges.
func (r *Raster) edgeLimit() int { return max(len(r.cells)/4, 100) }

// traceEdges draws the heaviest edges first, until they cover their share of the map.
func (r *Raster) traceEdges(visible []int32) {
	type edge struct {
		from, to int32
		weight   float64
	}
	var edges []edge
	for _, from := range visible {
		considered := 0
		for to, weight := range r.Edges.Arcs(int(from)) {
			if considered++; considered > mostEdges/len(visible) {
				break
			}
			if (r.Edges.Directed || from < to) && r.Shows(to) && (r.Include == nil || r.Include[to]) {
				edges = append(edges, edge{from, to, weight / r.Edges.MaxWeight})
			}
		}
	}
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(b.weight, a.weight) })

	width, height := float64(r.Columns*dotsAcross), float64(r.Rows*dotsDown)
	room, work := int(edgeCover*width*height), int(4*width*height)
	// A few edges can afford to be bright; a mesh of them would outshine the points.
	brightest := 1.0
	if len(edges) > 2*len(visible) {
		brightest = meshShade
	}
	r.EdgesInView, r.EdgesDrawn = len(edges), len(edges)
	for drawn, e := range edges {
		if e.weight < faintestEdge {
			return
		}
		if room <= 0 || work <= 0 {
			r.EdgesDrawn = drawn
			return
		}
		for _, p := range lineDots(r.spot(e.from), r.spot(e.to), width, height) {
			c, bit := &r.cells[p.Y/dotsDown*r.Columns+p.X/dotsAcross], dotBit(p.X, p.Y)
			if work--; c.edge == 0 {
				c.shade = themes.Edge(e.weight * brightest)
			}
			if c.edge&bit == 0 {
				c.edge, room = c.edge|bit, room-1
			}
		}
	}
}
