package plot

import (
	"cmp"
	"image"
	"slices"
)

// Shows reports whether a point is in view.
func (r *Raster) Shows(point int32) bool {
	s := r.spot(point)
	return s.x >= 0 && s.x < float64(r.Columns*dotsAcross) && s.y >= 0 && s.y < float64(r.Rows*dotsDown)
}

// CellOf is the column and row of a point that is in view.
func (r *Raster) CellOf(point int32) image.Point {
	s := r.spot(point)
	return image.Pt(int(s.x)/dotsAcross, int(s.y)/dotsDown)
}

// PointNear is the point that stands for the occupied cell nearest a column and row, or −1 if none is close.
func (r *Raster) PointNear(column, row int) int32 {
	const reach = 6
	point, least := int32(-1), reach*reach+1
	for at, c := range r.cells {
		if c.count > 0 && r.apart(at, column, row) < least {
			point, least = c.point, r.apart(at, column, row)
		}
	}
	return point
}

// apart is the squared distance from a cell to a column and row, a row being two columns high.
func (r *Raster) apart(at, column, row int) int {
	dx, dy := at%r.Columns-column, 2*(at/r.Columns-row)
	return dx*dx + dy*dy
}

// centre is where a label's name goes.
type centre struct {
	label       int32
	column, row int
	points      int32
}

// findCentres takes, for each label, its cell that is nearest the median of its cells.
func (r *Raster) findCentres(tallies []tally) {
	cellsOf := map[int32][]int{}
	for at, c := range r.cells {
		if label := tallies[at].label; c.count > 0 && label >= 0 {
			cellsOf[label] = append(cellsOf[label], at)
		}
	}
	for label, cells := range cellsOf {
		columns, points := make([]int, len(cells)), int32(0)
		for i, at := range cells {
			columns[i], points = at%r.Columns, points+r.cells[at].count
		}
		slices.Sort(columns)
		column, row := columns[len(cells)/2], cells[len(cells)/2]/r.Columns
		nearest := slices.MinFunc(cells, func(a, b int) int { return cmp.Compare(r.apart(a, column, row), r.apart(b, column, row)) })
		r.centres = append(r.centres, centre{label, nearest % r.Columns, nearest / r.Columns, points})
	}
	slices.SortFunc(r.centres, func(a, b centre) int { return cmp.Or(cmp.Compare(b.points, a.points), cmp.Compare(a.label, b.label)) })
}
