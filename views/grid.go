package views

import (
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"knnrank/compute"
	"knnrank/compute/words"
	"knnrank/themes"
	"knnrank/views/canvas"
	"knnrank/views/plot"
)

func (d painter) grid(a canvas.Area) {
	title := span(d.Measure.String(), accent).Add(" by k and "+d.scaleName(), strong)
	b := newBox(a, title, true)
	if !d.sweeping(b, func(s *compute.Sweep) []compute.Cell { return s.Grid }) {
		return
	}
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
	if known := slices.DeleteFunc(slices.Clone(values), math.IsNaN); d.colourStandsIn(width, height) && len(known) > 0 {
		ends := func(value float64) string { return tileLabel(value, len("0.99")) }
		b = newBox(a, slices.Concat(title, span(" ", text), rampLegend(ends(slices.Min(known)), "▂▄▆█", ends(slices.Max(known)))), true)
	}
	if !b.note("● now  × falls apart") {
		b.note("× falls apart")
	}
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

// colourStandsIn reports that tiles are too small for two digits, and that their colour can tell more than one digit does.
func (d painter) colourStandsIn(width, height int) bool {
	return d.Theme.Shaded && (width < len(".99 ") || height == 1 && width < len(".99x "))
}

// tileLabel writes a value from −1 to 1 in so many cells: 0.97, .97 or, cut short, .9.
func tileLabel(value float64, room int) string {
	label := strconv.FormatFloat(value, 'f', 2, 64)
	if len(label) >= room {
		label = strings.NewReplacer("0.", ".", "1.00", "1").Replace(label)
	}
	switch {
	case len(label) <= room:
		return label
	case room < len(".9"):
		return ""
	case value < 0 && room < len("-.9"):
		return "<0"
	}
	return label[:room]
}

// gridTile shows the value, with any mark below it or, on a tile of one row, beside it.
func (d painter) gridTile(a canvas.Area, cell compute.Cell, level float64, now, picked bool) {
	value, middle := d.Measure.of(cell), (a.H-1)/2
	markX, markY, room := a.W/2, middle+1, a.W-1
	if a.H == 1 {
		markX, markY, room = a.W-1, 0, max(a.W-2, min(a.W-1, len(".9")))
	}
	// Where brackets leave no room for the picked cell's value, the caption still has it.
	crowded := a.W < len("[.99]") || a.H == 1 && a.W < len("[.99x ]")
	if picked && crowded || d.colourStandsIn(a.W, a.H) {
		markX, room = a.W/2, 0
	} else if picked {
		markX = min(markX, a.W-2)
	}
	style := faint
	if math.IsNaN(value) {
		a.Set(a.W/2, middle, '·', style)
	} else {
		style = valueTile(a, tileLabel(value, room), level)
	}
	bold := canvas.Bold(style.Ink)
	if picked {
		a.Set(0, middle, '[', bold)
		a.Set(a.W-1, middle, ']', bold)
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
