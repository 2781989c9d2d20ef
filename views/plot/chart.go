package plot

import (
	"math"

	"knnrank/themes"
	"knnrank/views/canvas"
)

// Chart is a plotting area with labelled axes.
type Chart struct {
	canvas.Area // inside the axes
	XAxis       Axis
	YAxis       Axis
}

// Gutter is the columns that the y axis of a scatter takes. It is fixed, so
// that a raster can be made before its labels are known.
const Gutter = 7

// NewChart draws axes in an area, with a gutter as wide as the labels need.
func NewChart(a canvas.Area, x, y Axis) Chart {
	gutter := 0
	for _, tick := range y.Ticks(yTickCount(a.H)) {
		gutter = max(gutter, len(tick.Label))
	}
	return WithAxes(a, gutter+1, x, y)
}

func xTickCount(columns int) int { return min(max(columns/6, 3), 4+columns/16) }
func yTickCount(rows int) int    { return min(max(rows/2, 3), 4+rows/6) }

// WithAxes draws axes in the left gutter and the last row of an area.
func WithAxes(a canvas.Area, gutter int, x, y Axis) Chart {
	c := Chart{a.Sub(gutter, 0, a.W-gutter, a.H-1), x, y}
	rule, label := canvas.In(themes.Border), canvas.In(themes.Faint)
	for row := range c.H {
		a.Set(gutter-1, row, '│', rule)
	}
	for _, tick := range y.Ticks(yTickCount(a.H)) {
		if _, row := c.Cell(x.Min, tick.Value); len(tick.Label) < gutter && row < c.H && a.At(gutter-2, row).Rune == ' ' {
			a.WriteRight(gutter-1, row, tick.Label, label)
			a.Set(gutter-1, row, '┤', rule)
		}
	}
	a.Set(gutter-1, c.H, '└', rule)
	a.Repeat(gutter, c.H, c.W, '─', rule)
	end := a.W
	if x.Title != "" {
		end = a.WriteRight(a.W, c.H, " "+x.Title, canvas.In(themes.Muted))
	}
	free := gutter - 1
	for _, tick := range x.Ticks(xTickCount(c.W)) {
		column, _ := c.Cell(tick.Value, y.Min)
		left := max(gutter+column-len(tick.Label)/2, gutter)
		if left > free && left+len(tick.Label) <= end {
			free = a.Write(left, c.H, tick.Label, label)
		}
	}
	if y.Title != "" {
		c.Write(1, 0, y.Title, canvas.In(themes.Muted))
	}
	return c
}

// TickBorder marks the axes on the border around the chart, with the labels just
// inside it, which leaves a map all of its room. A label gives way to whatever is drawn already.
func (c Chart) TickBorder(border canvas.Area) {
	label := func(left, row int, text string) {
		for column := range len(text) {
			if c.At(left+column, row).Rune != ' ' {
				return
			}
		}
		c.Write(left, row, text, canvas.In(themes.Faint))
	}
	for _, tick := range c.YAxis.Ticks(yTickCount(c.H)) {
		if _, row := c.Cell(c.XAxis.Min, tick.Value); row >= 0 && row < c.H-1 {
			if c.Theme.Glyphs.HasBlocks() { // it points outward, and ASCII has none, lest it read as a sign
				border.Set(0, row+1, '┤', border.At(0, row+1).Style)
			}
			label(0, row, tick.Label)
		}
	}
	free := -1
	for _, tick := range c.XAxis.Ticks(xTickCount(c.W)) {
		column, _ := c.Cell(tick.Value, c.YAxis.Min)
		if left := column - len(tick.Label)/2; left > free && left+len(tick.Label) <= c.W {
			border.Set(column+1, border.H-1, '┴', border.At(column+1, border.H-1).Style)
			label(left, c.H-1, tick.Label)
			free = left + len(tick.Label)
		}
	}
}

func (c Chart) spot(x, y float64) spot {
	return spot{0.5 + c.XAxis.Share(x)*float64(c.W*dotsAcross-1), 0.5 + (1-c.YAxis.Share(y))*float64(c.H*dotsDown-1)}
}

// Cell is the column and row of a point; outside the chart if the point is.
func (c Chart) Cell(x, y float64) (column, row int) {
	s := c.spot(x, y)
	if !finite(s.x) || !finite(s.y) {
		return -1, -1
	}
	const far = 1 << 20
	return int(math.Floor(min(max(s.x, -far), far) / dotsAcross)), int(math.Floor(min(max(s.y, -far), far) / dotsDown))
}

// Stroke is which of every eight dots of a line are drawn.
type Stroke uint8

// The strokes.
const (
	Solid  Stroke = 0b11111111
	Dashed Stroke = 0b00011111
	Dotted Stroke = 0b01010101
)

// Symbol stands for the stroke in a legend, and draws it in ASCII.
func (s Stroke) Symbol() string {
	return map[Stroke]string{Solid: "━", Dashed: "╌", Dotted: "┈"}[s]
}

func (c Chart) traced(xs, ys []float64, stroke Stroke) layer {
	l, spots := newLayer(c.W, c.H), make([]spot, len(xs))
	for i := range xs {
		spots[i] = c.spot(xs[i], ys[i])
	}
	if c.Theme.Glyphs == themes.ASCII {
		l.symbol, stroke = []rune(stroke.Symbol())[0], Solid
	}
	l.path(stroke, spots...)
	return l
}

// Line joins the points, leaving a gap at any that is not finite.
func (c Chart) Line(xs, ys []float64, ink themes.Ink, stroke Stroke) {
	c.traced(xs, ys, stroke).drawOn(c.Area, ink, true, nil)
}

// Guide is a faint line that stays behind whatever is drawn already.
func (c Chart) Guide(xs, ys []float64) {
	c.traced(xs, ys, Dotted).drawOn(c.Area, themes.Faint, false, func(x, y int) bool { return c.At(x, y).Rune != ' ' })
}

// Dots marks each point with one dot.
func (c Chart) Dots(xs, ys []float64, ink themes.Ink) {
	l := newLayer(c.W, c.H)
	for i := range xs {
		l.dot(c.spot(xs[i], ys[i]))
	}
	l.drawOn(c.Area, ink, true, nil)
}

// Mark puts a symbol on a point.
func (c Chart) Mark(x, y float64, symbol rune, ink themes.Ink) {
	column, row := c.Cell(x, y)
	c.Set(column, row, symbol, canvas.Bold(ink))
}

// Rule draws a vertical line at x, behind whatever is drawn already.
func (c Chart) Rule(x float64, ink themes.Ink) {
	column, _ := c.Cell(x, c.YAxis.Max)
	for row := range c.H {
		if c.At(column, row).Rune == ' ' {
			c.Set(column, row, '┊', canvas.In(ink))
		}
	}
}
