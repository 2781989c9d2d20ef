package views

import (
	"slices"
	"strings"

	"knnrank/themes"
	"knnrank/views/canvas"
)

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
