package views

import (
	"fmt"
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
		if low, high := stretch(y, rows, heat.Size); y == 0 || heat.Size > rows || y%(rows/heat.Size) == 0 {
			plot.Bar(block.Sub(columns+1, y+max(rows/heat.Size-1, 0)/2, sumColumns, 1), worst(heat.RowSums[low:high])/rowFull, themes.Sinkhorn)
		}
	}
	for x := range columns {
		if low, high := stretch(x, columns, heat.Size); columns < 3*heat.Size || (x+1)%(columns/heat.Size) != 0 {
			plot.Column(block.Sub(x, rows, 1, sumRows), worst(heat.ColumnSums[low:high])/columnFull, themes.Sinkhorn)
		}
	}
	block.Write(columns+1, rows+sumRows-1, "sums", faint)
	b.caption(span("rows "+rangeOf(rowSums, heat.RowSums), muted).Add(" · columns "+rangeOf(columnSums, heat.ColumnSums), muted))
}

// rangeOf is the range of the sums, or on a large graph that of the blocks' worst.
func rangeOf(sums, blocks []float64) string {
	if len(sums) > 4096 {
		sums = blocks
	}
	low, high := words.Short(slices.Min(sums), 3), words.Short(slices.Max(sums), 3)
	if low == high {
		return low
	}
	return low + "–" + high
}

// stretch is the part of size entries that falls to the i-th of n places; never empty.
func stretch(i, n, size int) (low, high int) {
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
