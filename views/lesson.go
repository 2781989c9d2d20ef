package views

import (
	"fmt"
	"slices"
	"strings"

	"knnrank/themes"
	"knnrank/views/canvas"
)

func (d painter) lesson(a canvas.Area) {
	l := d.Lesson
	b := newBox(a, span(l.Titles[l.Number-1], accent), true)
	b.note(fmt.Sprintf("%d/%d", l.Number, len(l.Titles)))
	var dots canvas.Spans
	for step := 1; step <= len(l.Titles); step++ {
		if step == l.Number {
			dots = dots.Add("●", accent)
		} else {
			dots = dots.Add("○", faint)
		}
	}
	b.caption(dots)

	page := b.margined()
	if b.H > 28 {
		page = b.Sub(2, 1, b.W-4, b.H-1)
	}
	var blocks [][]canvas.Spans
	lines := 0
	for _, paragraph := range append(slices.Clone(l.Paragraphs), "[Try:] "+l.Try) {
		blocks = append(blocks, page.Wrap(marked(paragraph), page.W))
		lines += len(blocks[len(blocks)-1])
	}
	y, gaps := 0, page.H-lines
	for i, block := range blocks {
		// Where there are too few blank lines to go round, the last paragraphs get them.
		if i > 0 && gaps >= len(blocks)-i {
			y++
		}
		for _, line := range block {
			page.WriteSpans(0, y, line)
			y++
		}
	}
	if top := page.H - len(l.Titles) - 1; top > y {
		outline(page.Sub(0, top, page.W, len(l.Titles)), l)
	}
}

// outline lists the steps, where the words leave room.
func outline(a canvas.Area, l *Lesson) {
	for i, title := range l.Titles {
		style := faint
		if i+1 == l.Number {
			style = accent
			a.Set(0, i, '▸', style)
		}
		a.Write(2, i, fmt.Sprintf("%2d  %s", i+1, title), style)
	}
}

// marked styles a lesson's text, in which [keys] and {figures} are bracketed. No line breaks at an equals sign.
func marked(paragraph string) (spans canvas.Spans) {
	paragraph = strings.ReplaceAll(paragraph, " = ", themes.Glue+"="+themes.Glue)
	style := text
	for {
		at := strings.IndexAny(paragraph, "[]{}")
		if at < 0 {
			return spans.Add(paragraph, style)
		}
		spans = spans.Add(paragraph[:at], style)
		style = map[byte]canvas.Style{'[': accent, '{': canvas.Bold(themes.PageRank), ']': text, '}': text}[paragraph[at]]
		paragraph = paragraph[at+1:]
	}
}
