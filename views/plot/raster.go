package plot

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"knnrank/compute/graph"
	"knnrank/themes"
)

// Scatter is points to be drawn. Turning it into a Raster takes a pass over all
// of them; drawing that raster then costs the same for any number.
type Scatter struct {
	X, Y          []float64
	Columns, Rows int
	XAxis, YAxis  Axis

	// At most one of Values and Labels colours the points. Scale fixes the range
	// of the values; by default it is that of the points in view.
	Values []float64
	Scale  *Axis
	Labels []int32

	Rank    []int32 // per point; the lowest in a cell stands for that cell. May be nil.
	Include []bool  // points that are not included recede. May be nil.
	Edges   *graph.Graph
	// Precise keeps to dots, whose places are exact, unless there is ample room for discs.
	Precise bool
}

// Raster is a Scatter reduced to its cells.
type Raster struct {
	Scatter
	cells []cell
	// Visible counts the included points in view, and Hidden all those out of view.
	Visible, Hidden int
	// Colours is the range that the ramp stands for.
	Colours Axis
	// EdgesDrawn is fewer than EdgesInView where the rest would bury the points.
	EdgesDrawn, EdgesInView int
	// Best is the best-ranked points of the cells, best first: the ones to name.
	Best []int32

	sparse  bool
	centres []centre
}

type cell struct {
	point int32 // −1 for none
	count int32
	dots  uint8
	ink   themes.Ink
	level float32 // from 0 to 1, for a mark's size
	edge  uint8   // dots of the edges that cross it
	shade themes.Ink
}

// tally is what the points of one cell add up to.
type tally struct {
	perDot   [8]int32 // by bit
	sum      float64
	excluded uint8 // dots of the points that recede
	// Boyer and Moore's vote: label has the majority, if any label does.
	label, lead int32
}

const (
	namesKept = 120
	// ampleCells is the cells per point that leave room to draw each as a disc.
	ampleCells = 9
)

// Rasterise reduces the points to cells.
func (s Scatter) Rasterise() *Raster {
	r := &Raster{Scatter: s, cells: make([]cell, s.Columns*s.Rows)}
	for i := range r.cells {
		r.cells[i].point = -1
	}
	tallies, visible := r.count()
	occupied := 0
	for _, c := range r.cells {
		occupied += min(int(c.count), 1)
	}
	r.sparse = r.Visible*ampleCells <= len(r.cells) || (r.Visible <= 150 || occupied <= 12) && !s.Precise
	r.colour(tallies)
	r.stipple(tallies)
	if s.Edges != nil && r.Visible <= r.edgeLimit() {
		r.traceEdges(visible)
	}
	r.findBest()
	return r
}

func (r *Raster) spot(point int32) spot {
	return spot{
		0.5 + r.XAxis.Share(r.X[point])*float64(r.Columns*dotsAcross-1),
		0.5 + (1-r.YAxis.Share(r.Y[point]))*float64(r.Rows*dotsDown-1),
	}
}

// count is the one pass over all points. It also lists those in view, if they are few enough for edges.
func (r *Raster) count() (tallies []tally, visible []int32) {
	tallies = make([]tally, len(r.cells))
	width, height := float64(r.Columns*dotsAcross), float64(r.Rows*dotsDown)
	perX, perY := (width-1)/(r.XAxis.Max-r.XAxis.Min), (height-1)/(r.YAxis.Max-r.YAxis.Min)
	limit := r.edgeLimit()
	for i, x := range r.X {
		across, down := 0.5+(x-r.XAxis.Min)*perX, 0.5+(r.YAxis.Max-r.Y[i])*perY
		if !(across >= 0 && across < width && down >= 0 && down < height) {
			r.Hidden++
			continue
		}
		dotX, dotY := int(across), int(down)
		at, bit := dotY/dotsDown*r.Columns+dotX/dotsAcross, dotBit(dotX, dotY)
		c, t := &r.cells[at], &tallies[at]
		if r.Include != nil && !r.Include[i] {
			t.excluded |= bit
			continue
		}
		if r.Visible++; r.Visible <= limit {
			visible = append(visible, int32(i))
		}
		c.count++
		t.perDot[bits.TrailingZeros8(bit)]++
		if c.point < 0 || r.Rank != nil && r.Rank[i] < r.Rank[c.point] {
			c.point = int32(i)
		}
		switch {
		case r.Values != nil:
			t.sum += r.Values[i]
		case r.Labels == nil:
		case t.lead == 0 || t.label == r.Labels[i]:
			t.label, t.lead = r.Labels[i], t.lead+1
		default:
			t.lead--
		}
	}
	return tallies, visible
}

func (r *Raster) colour(tallies []tally) {
	value := func(at int) float64 {
		if r.sparse {
			return r.Values[r.cells[at].point]
		}
		return tallies[at].sum / float64(r.cells[at].count)
	}
	if r.Scale != nil {
		r.Colours = *r.Scale
	} else if r.Values != nil {
		var values []float64
		for at, c := range r.cells {
			if c.count > 0 {
				values = append(values, value(at))
			}
		}
		r.Colours = ColourRange(values)
	}
	for at := range r.cells {
		switch c := &r.cells[at]; {
		case c.count == 0:
		case r.Values != nil:
			level := r.Colours.Share(max(value(at), r.Colours.Min))
			c.ink, c.level = themes.Ramp(level), float32(level)
		case r.Labels != nil && tallies[at].label >= 0:
			c.ink, c.level = themes.Category(int(tallies[at].label)), 0.5
		default:
			c.ink, c.level = themes.Muted, 0.5
		}
	}
	if r.Labels != nil {
		r.findCentres(tallies)
	}
}

// ColourRange picks the range of a ramp for some values, which it sorts. A few
// extremes do not get the ramp to themselves, and values that span orders of
// magnitude, as personalised PageRank does, get a log scale.
func ColourRange(values []float64) Axis {
	if len(values) == 0 {
		return Axis{}
	}
	slices.Sort(values)
	trim, top := len(values)/100, values[len(values)-1]
	low, middle, high := values[trim], values[len(values)/2], values[len(values)-1-trim]
	switch {
	case top-values[0] <= 1e-6*top:
		return Axis{Min: top, Max: top}
	case top > 30*middle:
		return Axis{Min: max(low, top*1e-6), Max: top, Log: true}
	case high == low:
		return Axis{Min: values[0], Max: top}
	}
	return Axis{Min: low, Max: high}
}

// stipple chooses each cell's dots. Where nearly every dot holds a point, lighting
// them all would make a blot: a cell then lights its fullest dots, more of them
// the denser it is.
func (r *Raster) stipple(tallies []tally) {
	var counts []int32
	for _, c := range r.cells {
		if c.count > 0 {
			counts = append(counts, c.count)
		}
	}
	slices.Sort(counts)
	for at := range r.cells {
		c, t := &r.cells[at], &tallies[at]
		if c.count == 0 {
			const chequer = 0x95 // every other dot, so that a receding crowd stays faint
			c.dots, c.ink = cmp.Or(t.excluded&chequer, t.excluded), themes.Edge(meshShade)
			continue
		}
		density := min(float64(c.count)/float64(max(counts[len(counts)*97/100], 8)), 1)
		if r.Values == nil && !r.sparse {
			c.level = float32(density)
		}
		for range int(math.Ceil(8 * math.Pow(density, 0.75))) {
			fullest := at % 8 // ties must not favour one corner in every cell
			for bit, count := range t.perDot {
				if count > t.perDot[fullest] {
					fullest = bit
				}
			}
			if t.perDot[fullest] > 0 {
				c.dots, t.perDot[fullest] = c.dots|1<<fullest, 0
			}
		}
	}
}

func (r *Raster) findBest() {
	if r.Rank == nil {
		return
	}
	for _, c := range r.cells {
		if c.count > 0 {
			r.Best = append(r.Best, c.point)
		}
	}
	slices.SortFunc(r.Best, func(a, b int32) int { return cmp.Compare(r.Rank[a], r.Rank[b]) })
	r.Best = slices.Clip(r.Best[:min(len(r.Best), namesKept)])
}
