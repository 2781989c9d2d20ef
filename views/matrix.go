package views

import (
	"fmt"
	"math"
	"slices"

	"knnrank/compute"
	"knnrank/compute/words"
	"knnrank/themes"
	"knnrank/views/canvas"
	"knnrank/views/plot"
)

// matrix draws the scaled matrix as a square, with its row sums beside it and its column sums below.
func (d painter) matrix(a canvas.Area) {
	title := span("Sinkhorn", canvas.Bold(themes.Sinkhorn))
	p := d.Playback
	if p == nil {
		d.waiting(newBox(a, title, false))
		return
	}
	b := newBox(a, title.Add(fmt.Sprintf(" · step %d", p.Sinkhorn.Step), strong), false)
	b.note("error " + words.Number(p.Sinkhorn.Error, 2))
	heat, sumRows := p.Heat, clamp(b.H/7, 1, 4)
	rows := min(b.H-sumRows, (b.W-10)/2)
	columns := 2 * rows
	if n := heat.Size; n <= rows {
		rows = rows / n * n
		if columns = max(2*rows, min(5*n, (b.W-6)/n*n)); columns < 5*n {
			columns = 2 * rows
		}
	}
	if rows < 1 {
		return
	}
	sumColumns := min(b.W-columns-2, 16)
	block := b.Area.Area(b.Centre(columns+1+sumColumns, rows+sumRows))
	heatmap(block.Sub(0, 0, columns, rows), heat)

	// Sums are drawn against twice their mean, so even ones reach half way.
	rowSums, columnSums := p.Sinkhorn.RowSums, p.Sinkhorn.ColumnSums
	rowFull, columnFull := 2*mean(heat.RowSums), 2*mean(heat.ColumnSums)
	for y := range rows {
		if low, high := share(y, rows, heat.Size); y == 0 || heat.Size > rows || y%(rows/heat.Size) == 0 {
			plot.Bar(block.Sub(columns+1, y+max(rows/heat.Size-1, 0)/2, sumColumns, 1), worst(heat.RowSums[low:high])/rowFull, themes.Sinkhorn)
		}
	}
	for x := range columns {
		if low, high := share(x, columns, heat.Size); columns < 3*heat.Size || (x+1)%(columns/heat.Size) != 0 {
			plot.Column(block.Sub(x, rows, 1, sumRows), worst(heat.ColumnSums[low:high])/columnFull, themes.Sinkhorn)
		}
	}
	block.Write(columns+1, rows+sumRows-1, "sums", faint)
	b.caption(span("rows "+spanOf(rowSums, heat.RowSums), muted).Add(" · columns "+spanOf(columnSums, heat.ColumnSums), muted))
}

// spanOf is the range of the sums, or on a large graph that of the blocks' worst.
func spanOf(sums, blocks []float64) string {
	if len(sums) > 4096 {
		sums = blocks
	}
	low, high := words.Short(slices.Min(sums), 3), words.Short(slices.Max(sums), 3)
	if low == high {
		return low
	}
	return low + "–" + high
}

// share is the stretch of size entries that falls to the i-th of n places; never empty.
func share(i, n, size int) (low, high int) {
	low = i * size / n
	return low, max((i+1)*size/n, low+1)
}

func mean(values []float64) (total float64) {
	for _, value := range values {
		total += value / float64(len(values))
	}
	return total
}

func worst(sums []float64) float64 {
	farthest := 1.0
	for _, sum := range sums {
		farthest = compute.FartherFromOne(farthest, sum)
	}
	return farthest
}

// heatmap has two pixels to a cell where backgrounds can be coloured, and shaded cells elsewhere.
func heatmap(a canvas.Area, heat *compute.Heat) {
	halves := 1
	if a.Theme.Shaded && a.Theme.Glyphs.HasBlocks() {
		halves = 2
	}
	pixels, brightest := make([]float64, a.W*a.H*halves), 0.0
	for at := range pixels {
		top, bottom := share(at/a.W, a.H*halves, heat.Size)
		left, right := share(at%a.W, a.W, heat.Size)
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
