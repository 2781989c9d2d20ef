package canvas

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"knnrank/themes"
)

// Plain is the frame's text alone, without trailing spaces.
func (c *Canvas) Plain() string {
	lines := make([]string, c.Height)
	for y := range lines {
		var line strings.Builder
		for _, cell := range c.Row(y) {
			line.WriteString(c.Text(cell))
		}
		lines[y] = strings.TrimRight(line.String(), " ")
	}
	return strings.Join(lines, "\n")
}

// String is the frame in colour, each line standing alone.
func (c *Canvas) String() string {
	e := encoder{Canvas: c}
	for y := range c.Height {
		if y > 0 {
			e.out = append(e.out, '\n')
		}
		for _, cell := range c.Row(y) {
			e.write(cell)
		}
		e.finish()
	}
	return string(e.out)
}

// skipWorth is the run of unchanged cells that costs more to write again than to step over.
const skipWorth = 4

// Changes is the bytes that turn a screen showing previous into this frame:
// only the cells that differ. With no previous frame it paints everything.
func (c *Canvas) Changes(previous *Canvas) []byte {
	if previous != nil && (previous.Width != c.Width || previous.Height != c.Height || previous.Theme != c.Theme) {
		previous = nil
	}
	e := encoder{Canvas: c}
	for y := range c.Height {
		switch {
		case previous == nil:
			e.writeRow(y, nil)
		case !c.hasClusters(y) && !previous.hasClusters(y):
			e.writeRow(y, previous.Row(y))
		case !slices.EqualFunc(c.Row(y), previous.Row(y), func(a, b Cell) bool { return a.Style == b.Style && c.Text(a) == previous.Text(b) }):
			// Terminals disagree about the width of some characters, so such a line is never patched.
			e.writeRow(y, nil)
		}
	}
	e.finish()
	return e.out
}

func (c *Canvas) hasClusters(y int) bool {
	return len(c.clusters) > 0 && slices.ContainsFunc(c.Row(y), func(cell Cell) bool { return cell.Rune < 0 })
}

// encoder writes a colour once for each run of cells.
type encoder struct {
	*Canvas
	out []byte
	pen themes.Pen
}

// writeRow writes the cells of a line that differ from old; all of them if old is nil.
func (e *encoder) writeRow(y int, old []Cell) {
	row, cursor := e.Row(y), -1
	for x, cell := range row {
		if old != nil && old[x] == cell || cell.Rune == covered {
			continue
		}
		switch gap := x - cursor; {
		case cursor < 0:
			e.out = append(e.out, ansi.CursorPosition(x+1, y+1)...)
		case gap >= skipWorth || slices.ContainsFunc(row[cursor:x], func(c Cell) bool { return c.Rune != ' ' }):
			e.out = append(e.out, ansi.CursorForward(gap)...)
		default:
			for _, between := range row[cursor:x] {
				e.write(between)
			}
		}
		e.write(cell)
		if cursor = x + 1; cell.Rune < 0 {
			cursor = -1 // where it is now depends on the terminal
		}
	}
}

func (e *encoder) write(cell Cell) {
	if pen := e.Theme.Pen(cell.Ink, cell.Paper, cell.Bold); cell.Rune != ' ' || !pen.BlanksAlike(e.pen) {
		e.out, e.pen = e.pen.AppendChange(e.out, pen), pen
	}
	if cell.Rune > 0 {
		e.out = utf8.AppendRune(e.out, cell.Rune)
	} else {
		e.out = append(e.out, e.Text(cell)...)
	}
}

func (e *encoder) finish() {
	if e.pen != (themes.Pen{}) {
		e.out, e.pen = append(e.out, ansi.ResetStyle...), themes.Pen{}
	}
}
