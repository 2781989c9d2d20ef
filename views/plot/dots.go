package plot

import (
	"cmp"
	"math"
	"slices"

	ntcanvas "github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"knnrank/themes"
	"knnrank/views/canvas"
)

// A braille cell is two dots wide and four high, which makes a dot about square.
const dotsAcross, dotsDown = 2, 4

// spot is a position in dots from the top left. It may be far outside, or not finite.
type spot struct{ x, y float64 }

// layer is dots that will be drawn in one ink.
type layer struct {
	grid          *graph.BrailleGrid
	width, height float64 // in dots
	symbol        rune    // if not 0, drawn in place of any dots
}

func newLayer(columns, rows int) layer {
	return layer{grid: graph.NewBrailleGrid(columns, rows, 0, 1, 0, 1), width: float64(columns * dotsAcross), height: float64(rows * dotsDown)}
}

func (l layer) dot(s spot) {
	if s.x >= 0 && s.x < l.width && s.y >= 0 && s.y < l.height {
		l.grid.Set(ntcanvas.Point{X: int(s.x), Y: int(s.y)})
	}
}

// path joins the spots, leaving a gap at any that is not finite.
func (l layer) path(stroke Stroke, spots ...spot) {
	along, last := 0, ntcanvas.Point{X: -1}
	for i, to := range spots {
		dots := lineDots(spots[max(i-1, 0)], to, l.width, l.height)
		if len(dots) == 0 {
			dots = lineDots(to, to, l.width, l.height)
		} else if dots[len(dots)-1] == last {
			slices.Reverse(dots) // ntcharts draws every line from the same side
		}
		for _, p := range dots {
			if p != last {
				if stroke>>(along%8)&1 == 1 {
					l.grid.Set(p)
				}
				along, last = along+1, p
			}
		}
	}
}

// lineDots is the part of a line that lies in a box (Liang and Barsky's clipping).
func lineDots(a, b spot, width, height float64) []ntcanvas.Point {
	dx, dy := b.x-a.x, b.y-a.y
	if !finite(dx) || !finite(dy) {
		return nil
	}
	enter, leave := 0.0, 1.0
	for _, side := range [...][2]float64{{-dx, a.x}, {dx, width - a.x}, {-dy, a.y}, {dy, height - a.y}} {
		switch outward, room := side[0], side[1]; {
		case outward == 0 && room < 0:
			return nil
		case outward < 0:
			enter = math.Max(enter, room/outward)
		case outward > 0:
			leave = math.Min(leave, room/outward)
		}
	}
	if enter > leave || width < 1 || height < 1 {
		return nil
	}
	at := func(t float64) ntcanvas.Point {
		return ntcanvas.Point{X: int(min(max(a.x+t*dx, 0), width-1)), Y: int(min(max(a.y+t*dy, 0), height-1))}
	}
	return graph.GetLinePoints(at(enter), at(leave))
}

// drawOn puts the layer over an area, except in the cells that spare keeps. A
// cell has one colour, so dots that were there are merged, or else give way.
func (l layer) drawOn(a canvas.Area, ink themes.Ink, merge bool, spare func(x, y int) bool) {
	for y, row := range l.grid.BraillePatterns() {
		for x, pattern := range row {
			if pattern == runes.BrailleBlockOffset || spare != nil && spare(x, y) {
				continue
			}
			if under := a.At(x, y); merge && runes.IsBraillePattern(under.Rune) {
				pattern = runes.CombineBraillePatterns(pattern, under.Rune)
			}
			a.Set(x, y, cmp.Or(l.symbol, pattern), canvas.In(ink))
		}
	}
}

// dotBit is the bit of a braille pattern for the dot at x, y of any cell.
func dotBit(x, y int) uint8 {
	return [dotsDown][dotsAcross]uint8{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}[y%dotsDown][x%dotsAcross]
}
