package views

import (
	"image"
	"math"
	"strconv"
	"strings"

	"knnrank/compute"
	"knnrank/compute/words"
	"knnrank/themes"
	"knnrank/views/canvas"
	"knnrank/views/plot"
)

func (d painter) grid(a canvas.Area) {
	b := newBox(a, span(d.Measure.String(), accent).Add(" by k and "+d.scaleName(), strong), true)
	if !d.sweeping(b, func(s *compute.Sweep) []compute.Cell { return s.Grid }) {
		return
	}
	b.note("● now  × falls apart")
	cells, columns := d.Sweep.Grid, len(d.Sweep.OverK)
	rows := len(cells) / columns
	scaleOf := func(row int) string { return words.Short(cells[row*columns].Scale, 2) }
	gutter := widest(a, 0, rows, scaleOf) + 2
	width, height := max((b.W-gutter)/columns, 1), max((b.H-1)/rows, 1)
	page := b.Area.Area(b.Centre(gutter+width*columns, height*rows+1))
	page.WriteRight(gutter-1, height*rows, "k", muted)

	values := make([]float64, len(cells))
	for i, cell := range cells {
		values[i] = d.Measure.of(cell)
	}
	colours, cursor, now := plot.Spanning(values), d.GridCursor(), d.Sweep.CurrentCell()
	for i, cell := range cells {
		column, row := i%columns, i/columns
		top := (rows - 1 - row) * height
		tile := page.Sub(gutter+column*width, top, width, height)
		d.zone(tile, CellZone, GridPanel, i)
		d.gridTile(tile, cell, colours.Share(values[i]), i == now, image.Pt(column, row) == cursor)
		page.WriteRight(gutter-1, top+(height-1)/2, scaleOf(row), faint)
		page.Sub(gutter+column*width, height*rows, width, 1).WriteCentred(0, strconv.Itoa(cell.K), faint)
	}
	b.caption(d.describeCell(cells[cursor.Y*columns+cursor.X]))
}

// gridTile shows the value if there is room, with any mark below it or else beside it.
func (d painter) gridTile(a canvas.Area, cell compute.Cell, level float64, now, picked bool) {
	value, middle := d.Measure.of(cell), (a.H-1)/2
	markX, markY, room := a.W/2, middle+1, a.W-1
	if a.H == 1 {
		markY, room = 0, a.W-2
	}
	label := strconv.FormatFloat(value, 'f', 2, 64)
	if len(label) >= room {
		label = strings.NewReplacer("0.", ".", "1.00", "1").Replace(label)
	}
	style := faint
	switch {
	case math.IsNaN(value):
		a.Set(a.W/2, middle, '·', style)
	case a.W >= 3 && room < len(".99") && !a.Theme.Shaded && !picked: // shades alone are too coarse to read
		markX = a.W - 1
		style = valueTile(a.Sub(0, 0, markX, a.H), label[:min(len(label), markX)], level)
	case room < len(".99") || a.H == 1 && picked && a.W < 7:
		style = valueTile(a, "", level)
	default:
		if style = valueTile(a, label, level); a.H == 1 {
			markX = a.W - 1
		}
	}
	bold := canvas.Bold(style.Ink)
	if picked {
		a.Set(0, middle, '[', bold)
		a.Set(a.W-1, middle, ']', bold)
		markX = min(markX, a.W-2)
	}
	if now {
		a.Set(markX, markY, '●', bold)
	} else if d.fallsApart(cell) {
		a.Set(markX, markY, '×', style)
	}
}

func (d painter) describeCell(cell compute.Cell) canvas.Spans {
	line := span("k "+strconv.Itoa(cell.K)+" "+d.scaleName()+" "+words.Short(cell.Scale, 3)+": ", muted)
	switch value := d.Measure.of(cell); {
	case cell.Outcome == nil:
		return line.Add("…", faint)
	case cell.Failure != nil:
		return line.Add("no graph", canvas.In(themes.Warning)).Add(": "+cell.Failure.Error(), muted)
	case math.IsNaN(value):
		line = line.Add("all tied", canvas.In(themes.Warning))
	default:
		line = line.Add(d.Measure.String()+" ", muted).Add(strconv.FormatFloat(value, 'f', 3, 64), strong)
	}
	return line.Add(" · "+words.Count(cell.Components, "piece"), muted)
}
