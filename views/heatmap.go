package views

import (
	"fmt"
	"math"

	"knnrank/compute"
	"knnrank/themes"
	"knnrank/views/canvas"
)

// heatmap has two pixels to a cell where backgrounds can be coloured, and shaded cells elsewhere.
func heatmap(a canvas.Area, heat *compute.Heat) {
	halves := 1
	if a.Theme.Shaded && a.Theme.Glyphs.HasBlocks() {
		halves = 2
	}
	pixels, brightest := make([]float64, a.W*a.H*halves), 0.0
	for at := range pixels {
		top, bottom := stretch(at/a.W, a.H*halves, heat.Size)
		left, right := stretch(at%a.W, a.W, heat.Size)
		for row := top; row < bottom; row++ {
			pixels[at] += mean(heat.Cells[row*heat.Size+left:row*heat.Size+right]) / float64(bottom-top)
		}
		if !math.IsNaN(pixels[at]) {
			brightest = max(brightest, pixels[at])
		}
	}
	ink := func(at int) themes.Ink {
		if !(pixels[at] > 0) {
			return themes.Edge(0)
		}
		return themes.Ramp(pixels[at] / brightest)
	}
	for y := range a.H {
		for x := range a.W {
			if at := y*halves*a.W + x; halves == 2 {
				a.Set(x, y, '▀', canvas.Style{Ink: ink(at), Paper: ink(at + a.W)})
			} else if pixels[at] > 0 {
				a.Set(x, y, shadeOf(pixels[at]/brightest), canvas.In(ink(at)))
			}
		}
	}
	if n := heat.Size; a.W >= 5*n && a.H >= n {
		for at, value := range heat.Cells {
			valueTile(a.Sub(at%n*a.W/n, at/n*a.H/n, a.W/n, a.H/n), fmt.Sprintf("%.2f", value), value/brightest)
		}
	}
}

func shadeOf(level float64) rune {
	if !(level > 0) {
		return '░'
	}
	return []rune("░▒▓█")[int(min(level, 0.99)*4)]
}

// valueTile is a block of a heatmap that shows its value, if given, as well as
// its colour. It returns the style for writing on it.
func valueTile(a canvas.Area, value string, level float64) canvas.Style {
	ink := themes.Ramp(level)
	style := canvas.In(ink)
	if a.Clear(themes.Paper); a.Theme.Shaded {
		a.Clear(ink)
		style = canvas.In(a.Theme.Over(ink))
	}
	for y := 0; y < a.H && value == "" && !a.Theme.Shaded; y++ {
		a.Repeat(0, y, a.W, shadeOf(level), style)
	}
	a.WriteCentred((a.H-1)/2, value, style)
	return style
}
