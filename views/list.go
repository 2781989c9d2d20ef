package views

import (
	"strconv"

	"knnrank/compute"
	"knnrank/compute/words"
	"knnrank/themes"
	"knnrank/views/canvas"
	"knnrank/views/plot"
)

// list is lines to choose from. It shows the page that holds the cursor, so it
// needs no scroll state, and a move within a page changes only two lines.
type list struct {
	kind          ZoneKind
	panel         Panel
	count, cursor int // the cursor is −1 if there is none
	focused       bool
}

func (d painter) listIn(panel Panel, count, cursor int) list {
	return list{LineZone, panel, count, cursor, d.Focus == panel}
}

// page is the lines that show in so many rows.
func (l list) page(rows int) (first, end int) {
	if rows > 0 && l.cursor < l.count {
		first = max(l.cursor, 0) / rows * rows
	}
	return first, min(first+rows, l.count)
}

// list calls draw for each line on the page, with the room after the cursor's mark.
func (d painter) list(b box, l list, draw func(i int, line canvas.Area)) {
	first, end := l.page(b.H)
	for i := first; i < end; i++ {
		line := b.Sub(0, i-first, b.W, 1)
		if i == l.cursor {
			line.Clear(themes.Highlight)
			if l.focused {
				line.Set(0, 0, '▸', accent)
			}
		}
		d.zone(line, l.kind, l.panel, i)
		draw(i, line.Sub(1, 0, line.W-1, 1))
	}
	if end-first < l.count {
		b.caption(span(words.Int(first+1)+"–"+words.Int(end), faint).Add(" of "+words.Int(l.count), faint))
	}
}

func (d painter) name(point int32) string { return compute.PointName(d.Data, point) }

// widest is the cells that the longest of some texts takes.
func widest(a canvas.Area, first, end int, textOf func(i int) string) (width int) {
	for i := first; i < end; i++ {
		width = max(width, a.Measure(textOf(i)))
	}
	return width
}

// field is a column of a list.
type field struct {
	heading string
	text    func(i int) string
	style   func(i int) canvas.Style // nil for muted
	// share, on the last field, fills any room after it with a bar in its ink.
	share func(i int) float64
}

// columns draws a list of names followed by right-aligned fields, under headings.
// The names give way before any figure does.
func (d painter) columns(b box, l list, name func(i int) string, fields ...field) {
	head := b.Sub(1, 0, b.W-1, 1)
	if len(fields) > 0 {
		b.Area = b.Sub(0, 1, b.W, b.H)
	}
	first, end := l.page(b.H)
	ends, room := make([]int, len(fields)), head.W-1
	widths := make([]int, len(fields))
	for f, field := range fields {
		widths[f] = max(widest(head, first, end, field.text), head.Measure(field.heading)) + 2
		room -= widths[f]
	}
	names := max(min(max(widest(head, first, end, name), 10), room), 3)
	x := names
	for f, field := range fields {
		x += widths[f]
		ends[f] = x
		head.WriteRight(x, 0, field.heading, faint)
	}
	d.list(b, l, func(i int, line canvas.Area) {
		line.Sub(0, 0, names, 1).Write(0, 0, name(i), text)
		for f, field := range fields {
			style := muted
			if field.style != nil {
				style = field.style(i)
			}
			line.WriteRight(ends[f], 0, field.text(i), style)
			if bar := line.Sub(ends[f]+1, 0, line.W-ends[f]-2, 1); field.share != nil && bar.W > 3 {
				plot.Bar(bar, field.share(i), style.Ink)
			}
		}
	})
}

// movement shows places gained or lost in at most five cells.
func movement(gained int) (string, canvas.Style) {
	symbol, style := "▲", canvas.In(themes.Good)
	switch {
	case gained == 0:
		return "=", faint
	case gained < 0:
		symbol, style, gained = "▼", canvas.In(themes.Error), -gained
	}
	switch {
	case gained >= 1_000_000:
		return symbol + strconv.Itoa(gained/1_000_000) + "M", style
	case gained >= 1000:
		return symbol + strconv.Itoa(gained/1000) + "k", style
	}
	return symbol + strconv.Itoa(gained), style
}
