package views

import (
	"knnrank/themes"
	"knnrank/views/canvas"
)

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
