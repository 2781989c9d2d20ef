package views

import (
	"slices"
	"strings"

	"knnrank/themes"
	"knnrank/views/canvas"
)

func (d painter) overlays(body canvas.Area) {
	switch {
	case d.Help != nil:
		d.help(body)
	case d.Menu != nil:
		d.menu(body)
	}
}

// overlay clears a box that hides the zones beneath it.
func (d painter) overlay(a canvas.Area, title string) box {
	a.Clear(themes.Paper)
	d.zone(a, NoZone, 0, 0)
	return newBox(a, span(title, accent), true)
}

// menu sits in the middle or, as the suggestions of a prompt, just above it.
func (d painter) menu(body canvas.Area) {
	m := d.Menu
	labels, details := 0, 0
	for _, item := range m.Items[:min(len(m.Items), 200)] {
		labels, details = max(labels, body.Measure(item.Label)), max(details, body.Measure(item.Detail))
	}
	labels = min(labels, body.W/2)
	width := max(labels+details+9, body.Measure(m.Title)+6, 36)
	for _, paragraph := range slices.Concat(m.Banner, m.Intro) {
		width = max(width, min(body.Measure(paragraph)+4, 76))
	}
	width = min(width, body.W-2, 100)
	var intro []canvas.Spans
	for _, line := range m.Banner {
		margin := strings.Repeat(" ", max(width-4-body.Measure(line), 0)/2)
		intro = append(intro, nil, span(margin+line, canvas.Bold(themes.PageRank)))
	}
	if m.Banner != nil {
		intro = append(intro, nil)
	}
	for _, paragraph := range m.Intro {
		intro = append(intro, body.Wrap(span(paragraph, text), width-4)...)
	}
	if len(intro) > 0 && len(m.Items) > 0 {
		intro = append(intro, nil)
	}
	place := body.Centre(width, len(intro)+min(len(m.Items), 24)+2)
	if d.Prompt != nil {
		place.H = min(place.H, len(intro)+14)
		place.X, place.Y = body.X, body.Y+body.H+1-place.H
		body.Area(canvas.Rect{Y: body.Y + body.H, W: body.W, H: 1}).Clear(themes.Paper)
	}
	b := d.overlay(body.Area(place), m.Title)
	for y, line := range intro {
		b.WriteSpans(1, y, line)
	}
	b.Area = b.Sub(0, len(intro), b.W, b.H)
	d.list(b, list{kind: ChoiceZone, count: len(m.Items), cursor: m.Cursor, focused: true}, func(i int, line canvas.Area) {
		item := m.Items[i]
		if item.Current {
			line.Set(0, 0, '✓', canvas.In(themes.Good))
		}
		line.Sub(2, 0, labels, 1).Write(0, 0, item.Label, text)
		line.Write(labels+4, 0, item.Detail, muted)
	})
}

const helpColumnWidth = 58

// helpColumns deals the sections into as many columns as fit, keeping each section whole.
func helpColumns(sections []HelpSection, width int) [][]Hint {
	columns, total := make([][]Hint, clamp((width-2)/helpColumnWidth, 1, 3)), 0
	for _, section := range sections {
		total += len(section.Hints) + 2
	}
	at := 0
	for _, section := range sections {
		if at < len(columns)-1 && len(columns[at])+len(section.Hints)/2 > total/len(columns) {
			at++
		}
		if len(columns[at]) > 0 {
			columns[at] = append(columns[at], Hint{})
		}
		columns[at] = append(append(columns[at], Hint{Text: section.Title}), section.Hints...)
	}
	return columns
}

func tallest(columns [][]Hint) (rows int) {
	for _, column := range columns {
		rows = max(rows, len(column))
	}
	return rows
}

// HelpOverflow is how many lines the help can scroll.
func (p *Props) HelpOverflow(sections []HelpSection) int {
	return max(tallest(helpColumns(sections, p.Width))-(p.Height-headerRows-footerRows-2), 0)
}

func (d painter) help(body canvas.Area) {
	columns := helpColumns(d.Help.Sections, body.W)
	b := d.overlay(body.Area(body.Centre(len(columns)*(helpColumnWidth+6), tallest(columns)+2)), "Keys")
	overflow := d.HelpOverflow(d.Help.Sections)
	scroll := min(d.Help.Scroll, overflow)
	if scroll < overflow {
		b.caption(span("more below", muted))
	}
	for i, hints := range columns {
		column, keys := b.Area.Area(b.Rect.Column(i, len(columns)).Inset(1, 0)), 0
		for _, hint := range hints {
			keys = max(keys, column.Measure(hint.Keys))
		}
		for y, hint := range hints {
			if hint.Keys == "" {
				column.Write(0, y-scroll, hint.Text, strong)
			} else {
				column.Write(1, y-scroll, hint.Keys, canvas.In(themes.Accent))
				column.Write(keys+3, y-scroll, hint.Text, muted)
			}
		}
	}
}
