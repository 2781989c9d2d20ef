package views

import (
	"image"
	"slices"

	"knnrank/compute"
	"knnrank/compute/dataset"
	"knnrank/compute/layout"
	"knnrank/compute/rank"
	"knnrank/views/plot"
)

// Content is what the user has chosen, and what has been computed for it. It says
// where each cursor is, to drawing and to the keys alike. Whatever is not ready is
// nil, and whatever is ready belongs to Data.
type Content struct {
	State
	Data *dataset.Data

	Result      *Ranked
	Map, Versus *Plotted
	Series      *rank.Series
	Comparison  *compute.Comparison
	Playback    *compute.Playback
	Sweep       *compute.Sweep
	Trials      *compute.Trials
	Health      *compute.Health
	Listers     *Listers
}

// Ranked is a result with its tables.
type Ranked struct {
	*compute.Result
	DegreeTable, PageRankTable compute.Listing
	Nearest                    *compute.Nearest // with personalised PageRank
	WeightCounts               []int            // edges in WeightBins equal bins, from 0 to the heaviest
}

// WeightBins is fine enough for a histogram of any width that is drawn.
const WeightBins = 240

// Plotted is a raster, and what it is a picture of.
type Plotted struct {
	*plot.Raster
	Colouring Colouring

	// A map has these too.
	Placed   *layout.Map
	Extent   plot.Extent
	Viewport plot.Viewport
}

// Listers is the points whose neighbour lists hold Point.
type Listers struct {
	Point  int32
	Points []int32
}

// Lines is the points of a list, and the line that its cursor is on, or −1.
func (c Content) Lines(panel Panel) (points []int32, cursor int) {
	switch r := c.Result; {
	case r == nil:
	case panel == DegreeTable && r.Nearest != nil:
		return c.atSelected(r.Nearest.Points)
	case panel == DegreeTable:
		return c.ranked(r.DegreeTable)
	case panel == PageRankTable:
		return c.ranked(r.PageRankTable)
	case panel == MoversList && c.Comparison != nil:
		return c.atSelected(c.Comparison.Movers)
	case panel == NeighboursList:
		return c.whileFocused(panel, c.Neighbours(), c.Line)
	case panel == ListersList && c.Listers != nil && c.Listers.Point == c.Selected:
		return c.whileFocused(panel, c.Listers.Points, c.Line)
	case panel == ItemsList && c.Health != nil:
		finding, _ := c.CurrentFinding()
		return c.whileFocused(panel, finding.Points, c.Item)
	}
	return nil, -1
}

// ranked asks the listing for the selected point's line, since it may hold millions.
func (c Content) ranked(listing compute.Listing) ([]int32, int) {
	if c.Selected == NoPoint {
		return listing.Points, -1
	}
	return listing.Points, listing.Line(c.Selected)
}

func (c Content) atSelected(points []int32) ([]int32, int) {
	return points, slices.Index(points, c.Selected)
}

// whileFocused keeps the cursor on a list that has become shorter.
func (c Content) whileFocused(panel Panel, points []int32, line int) ([]int32, int) {
	if c.Focus != panel {
		return points, -1
	}
	return points, min(line, len(points)-1)
}

// Neighbours is the selected point's list, nearest first.
func (c Content) Neighbours() []int32 {
	if c.Result == nil || c.Selected == NoPoint {
		return nil
	}
	points, _ := c.Result.Lists.Row(int(c.Selected))
	return points
}

// Pointed is the point under the inspector's cursor, or NoPoint.
func (c Content) Pointed() int32 {
	if points, cursor := c.Lines(c.Focus); c.Inspecting && cursor >= 0 {
		return points[cursor]
	}
	return NoPoint
}

// CurrentFinding is the finding under the cursor, and its place; nil before the health report arrives.
func (c Content) CurrentFinding() (*compute.Finding, int) {
	if c.Health == nil {
		return nil, 0
	}
	at := min(c.Finding, len(c.Health.Findings)-1)
	return &c.Health.Findings[at], at
}

// GridCursor is the picked cell of the sweep's grid or, if none is, that of the current settings.
func (c Content) GridCursor() image.Point {
	columns := len(c.Sweep.OverK)
	if c.CellPicked {
		return image.Pt(clamp(c.Cell.X, 0, columns-1), clamp(c.Cell.Y, 0, len(c.Sweep.Grid)/columns-1))
	}
	at := c.Sweep.CurrentCell()
	return image.Pt(at%columns, at/columns)
}
