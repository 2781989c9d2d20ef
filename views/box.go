package views

import (
	"slices"

	"github.com/charmbracelet/lipgloss"

	"knnrank/themes"
	"knnrank/views/canvas"
)

// box is a bordered panel, whose border can carry captions.
type box struct {
	canvas.Area // inside the border
	outer       canvas.Area
	titleEnd    int
}

func newBox(a canvas.Area, title canvas.Spans, focused bool) box {
	style, border := canvas.In(themes.Border), lipgloss.RoundedBorder()
	if focused {
		style = canvas.In(themes.Accent)
	}
	first := func(part string) rune { return []rune(part)[0] }
	a.Repeat(1, 0, a.W-2, first(border.Top), style)
	a.Repeat(1, a.H-1, a.W-2, first(border.Bottom), style)
	for y, side := 1, first(border.Left); y < a.H-1; y++ {
		a.Set(0, y, side, style)
		a.Set(a.W-1, y, side, style)
	}
	a.Set(0, 0, first(border.TopLeft), style)
	a.Set(a.W-1, 0, first(border.TopRight), style)
	a.Set(0, a.H-1, first(border.BottomLeft), style)
	a.Set(a.W-1, a.H-1, first(border.BottomRight), style)
	return box{a.Sub(1, 1, a.W-2, a.H-2), a, 1 + a.Sub(1, 0, a.W-2, 1).WriteSpans(0, 0, padded(title, a, a.W-2))}
}

// padded sets a caption off from the border, after dropping spans from its end until it fits.
func padded(caption canvas.Spans, a canvas.Area, room int) canvas.Spans {
	for len(caption) > 1 && a.MeasureSpans(caption)+2 > room {
		caption = caption[:len(caption)-1]
	}
	if len(caption) == 0 {
		return nil
	}
	return slices.Concat(span(" ", text), caption, span(" ", text))
}

// note writes at the right of the top border, and reports whether there was room.
func (b box) note(note string) bool {
	fits := b.titleEnd+b.Measure(note)+3 < b.outer.W
	if fits && note != "" {
		b.outer.WriteRight(b.outer.W-1, 0, " "+note+" ", faint)
	}
	return fits
}

// caption writes on the bottom border.
func (b box) caption(caption canvas.Spans) {
	b.outer.Sub(1, b.outer.H-1, b.outer.W-2, 1).WriteSpans(0, 0, padded(caption, b.outer, b.outer.W-2))
}

// margined is the inside, a column clear of the border on each side.
func (b box) margined() canvas.Area { return b.Sub(1, 0, b.W-2, b.H) }

// message fills a panel that has nothing else to show.
func (b box) message(paragraphs ...canvas.Spans) {
	var lines []canvas.Spans
	for _, paragraph := range paragraphs {
		lines = append(lines, b.Wrap(paragraph, min(b.W-2, 48))...)
	}
	for i, line := range lines {
		b.WriteSpans(max((b.W-b.MeasureSpans(line))/2, 0), max((b.H-len(lines))/2, 0)+i, line)
	}
}

// waiting is the message of a panel whose content has not arrived.
func (d painter) waiting(b box) {
	if d.Work != nil {
		b.message(span("computing…", faint))
	}
}

// tied is the message of a panel that measures agreement, when there is none to measure.
func (d painter) tied(b box) {
	b.message(span("all tied", canvas.Bold(themes.Warning)), span(d.Result.WhyTied(), muted))
}
