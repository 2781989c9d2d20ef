package views

import (
	"slices"
	"strings"

	"knnrank/themes"
	"knnrank/views/canvas"
)

// The most choices that show at once.
const menuRows, suggestionRows = 24, 12

// menu sits in the middle or, as the suggestions of a prompt, just above it.
func (d painter) menu(body canvas.Area) {
	m := d.Menu
	labels, width := m.measure(body)
	intro := m.introLines(body, width-4)
	place := body.Centre(width, len(intro)+min(len(m.Items), menuRows)+2)
	if d.Prompt != nil {
		place.H = min(place.H, len(intro)+suggestionRows+2)
		place.X, place.Y = body.X, body.Y+body.H+1-place.H
		body.Area(canvas.Rect{Y: body.Y + body.H, W: body.W, H: 1}).Clear(themes.Paper) // the notice gives way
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

// measure is the width of the labels' column, and of the whole box.
func (m *Menu) measure(body canvas.Area) (labels, width int) {
	measured := min(len(m.Items), 200) // a file may have thousands of columns
	labels = min(widest(body, 0, measured, func(i int) string { return m.Items[i].Label }), body.W/2)
	details := widest(body, 0, measured, func(i int) string { return m.Items[i].Detail })
	width = max(labels+details+9, body.Measure(m.Title)+6, 36)
	for _, paragraph := range slices.Concat(m.Banner, m.Intro) {
		width = max(width, min(body.Measure(paragraph)+4, 76))
	}
	return labels, min(width, body.W, 100)
}

// introLines is all that stands above the choices.
func (m *Menu) introLines(body canvas.Area, width int) (lines []canvas.Spans) {
	for _, line := range m.Banner {
		margin := strings.Repeat(" ", max(width-body.Measure(line), 0)/2)
		lines = append(lines, nil, span(margin+line, canvas.Bold(themes.PageRank)))
	}
	if m.Banner != nil {
		lines = append(lines, nil)
	}
	for _, paragraph := range m.Intro {
		lines = append(lines, body.Wrap(span(paragraph, text), width)...)
	}
	if len(lines) > 0 && len(m.Items) > 0 {
		lines = append(lines, nil)
	}
	return lines
}
