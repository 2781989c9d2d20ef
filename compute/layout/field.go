package layout

import (
	"context"
	"math"

	"knnrank/compute/internal/parallel"
)

const (
	margin     = 2    // empty cells round a grid, so that no loop meets its edge
	finestCell = 0.75 // the kernel is too smooth for smaller cells to matter
	mostSide   = 2048
)

// field gives the repulsion of all points on any one of them, in time linear in
// their number. It is a fast multipole method on a pyramid of square grids: a
// cell acts as one mass on cells of its size that are near but do not touch it,
// and what a cell feels passes down to its four quarters.
type field struct {
	grids    []grid // coarsest first; grid l has 4·2^l cells a side
	finest   *grid
	mostSide int
	corner   vector
	perUnit  float32 // cells of the finest grid
}

type grid struct {
	side, stride int
	masses       []mass
	effects      []effect
}

// mass is the points in a cell.
type mass struct {
	centre vector
	count  float32
}

// effect is what distant points do at a cell's centre of mass: the sum of
// q = 1/(1 + distance²), the push Σ q²·offset, and the derivatives of that.
type effect struct {
	closeness  float32
	push       vector
	xx, xy, yy float32
}

func newField(n int) *field {
	f := &field{mostSide: 8}
	for f.mostSide < mostSide && f.mostSide*f.mostSide < 2*n {
		f.mostSide *= 2
	}
	return f
}

func (g *grid) cell(x, y int) int { return (y+margin)*g.stride + x + margin }

// cellOf is the cell of the finest grid that holds a position.
func (f *field) cellOf(at vector) int {
	return f.finest.cell(int((at.x-f.corner.x)*f.perUnit), int((at.y-f.corner.y)*f.perUnit))
}

// update takes the points' new positions.
func (f *field) update(ctx context.Context, position []vector) error {
	grids := f.cover(position)
	clear(f.finest.masses)
	for _, at := range position {
		m := &f.finest.masses[f.cellOf(at)]
		m.centre.x, m.centre.y, m.count = m.centre.x+at.x, m.centre.y+at.y, m.count+1
	}
	for l := len(grids) - 1; l > 0; l-- {
		clear(grids[l-1].masses)
		grids[l].average(&grids[l-1])
	}
	grids[0].average(nil)
	var parent *grid
	for l := range grids {
		g := &grids[l]
		err := parallel.For(ctx, g.side, max(2048/g.side, 1), func(_, lo, hi int) {
			for y := lo; y < hi; y++ {
				for x, m := range g.masses[g.cell(0, y):g.cell(g.side, y)] {
					if m.count > 0 {
						g.effects[g.cell(x, y)] = g.feel(x, y, parent)
					}
				}
			}
		})
		if err != nil {
			return err
		}
		parent = g
	}
	return nil
}

// cover lays the pyramid over the points, and returns the grids in use.
func (f *field) cover(position []vector) []grid {
	low, high := position[0], position[0]
	for _, at := range position {
		if at.x < low.x || at.y < low.y || at.x > high.x || at.y > high.y {
			low, high = vector{min(low.x, at.x), min(low.y, at.y)}, vector{max(high.x, at.x), max(high.y, at.y)}
		}
	}
	extent := max(high.x-low.x, high.y-low.y)*1.001 + 1e-3
	levels := 1
	for side := 4; side < f.mostSide && extent > finestCell*float32(side); side *= 2 {
		levels++
	}
	for len(f.grids) < levels {
		side := 4 << len(f.grids)
		stride := side + 2*margin
		f.grids = append(f.grids, grid{side, stride, make([]mass, stride*stride), make([]effect, stride*stride)})
	}
	f.finest, f.corner = &f.grids[levels-1], low
	f.perUnit = float32(math.Min(float64(f.finest.side)/float64(extent), 2/finestCell))
	return f.grids[:levels]
}

// average turns sums of positions into centres, after adding them to the parent's, if any.
func (g *grid) average(parent *grid) {
	for y := range g.side {
		row := g.masses[g.cell(0, y):g.cell(g.side, y)]
		for x := range row {
			m := &row[x]
			if m.count == 0 {
				continue
			}
			if parent != nil {
				p := &parent.masses[parent.cell(x/2, y/2)]
				p.centre.x, p.centre.y, p.count = p.centre.x+m.centre.x, p.centre.y+m.centre.y, p.count+m.count
			}
			m.centre = vector{m.centre.x / m.count, m.centre.y / m.count}
		}
	}
}

// moved is the effect at an offset from where it was measured, to first order.
func (e *effect) moved(from, to vector) effect {
	dx, dy := to.x-from.x, to.y-from.y
	return effect{
		closeness: e.closeness - 2*(e.push.x*dx+e.push.y*dy),
		push:      vector{e.push.x + e.xx*dx + e.xy*dy, e.push.y + e.xy*dx + e.yy*dy},
		xx:        e.xx, xy: e.xy, yy: e.yy,
	}
}

// feel is the effect on a cell of all the cells that do not touch it.
func (g *grid) feel(x, y int, parent *grid) (e effect) {
	at := g.masses[g.cell(x, y)].centre
	if parent != nil {
		above := parent.cell(x/2, y/2)
		e = parent.effects[above].moved(parent.masses[above].centre, at)
	}
	var closeness, pushX, pushY, xx, xy, yy, level float32
	left, top := x&^1-margin, y&^1-margin
	for row := top; row < top+6; row++ {
		touchesRow := uint(row-y+1) < 3
		for column, m := range g.masses[g.cell(left, row):][:6] {
			if m.count == 0 || touchesRow && uint(left+column-x+1) < 3 {
				continue
			}
			dx, dy := at.x-m.centre.x, at.y-m.centre.y
			q := 1 / (1 + dx*dx + dy*dy)
			q1 := m.count * q
			q2 := q1 * q
			q3x, q3y := q2*q*dx, q2*q*dy
			closeness, pushX, pushY, level = closeness+q1, pushX+q2*dx, pushY+q2*dy, level+q2
			xx, xy, yy = xx+q3x*dx, xy+q3x*dy, yy+q3y*dy
		}
	}
	return effect{e.closeness + closeness, vector{e.push.x + pushX, e.push.y + pushY}, e.xx + level - 4*xx, e.xy - 4*xy, e.yy + level - 4*yy}
}

// at returns the push of all other points on the point at a position, and their closeness to it.
func (f *field) at(at vector) (push vector, closeness float32) {
	g, cell := f.finest, f.cellOf(at)
	far := g.effects[cell].moved(g.masses[cell].centre, at)
	push, closeness = far.push, far.closeness-1 // less the point's closeness to itself
	for first := cell - g.stride - 1; first < cell+g.stride; first += g.stride {
		for _, m := range g.masses[first : first+3] {
			dx, dy := at.x-m.centre.x, at.y-m.centre.y
			q := 1 / (1 + dx*dx + dy*dy)
			q1 := m.count * q
			push.x, push.y, closeness = push.x+q1*q*dx, push.y+q1*q*dy, closeness+q1
		}
	}
	return push, closeness
}
