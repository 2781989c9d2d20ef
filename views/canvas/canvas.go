// Package canvas is a frame as a grid of cells, and its encoding for a terminal.
//
// Drawing is clipped to an Area, so nothing can be wider than the screen, and
// text is made printable on its way in, so nothing can control the terminal.
package canvas

import "knnrank/themes"

// Style is how a cell is drawn. A zero Paper keeps the background that is there.
type Style struct {
	Ink   themes.Ink
	Paper themes.Ink
	Bold  bool
}

// In is plain text in an ink.
func In(ink themes.Ink) Style { return Style{Ink: ink} }

// Bold is bold text in an ink.
func Bold(ink themes.Ink) Style { return Style{Ink: ink, Bold: true} }

// Cell is one character's place on the screen.
type Cell struct {
	// Rune is covered in the second cell of a wide character. Below zero it
	// refers to one of the canvas's clusters.
	Rune rune
	Style
}

const covered = 0

// Canvas is one frame.
type Canvas struct {
	Width, Height int
	Theme         *themes.Theme

	cells []Cell
	// clusters holds the characters that are wide or of several runes.
	clusters []string
}

// New returns a blank frame.
func New(width, height int, theme *themes.Theme) *Canvas {
	width, height = max(width, 0), max(height, 0)
	c := &Canvas{Width: width, Height: height, Theme: theme, cells: make([]Cell, width*height)}
	for i := range c.cells {
		c.cells[i] = blank(themes.Paper)
	}
	return c
}

func blank(paper themes.Ink) Cell { return Cell{' ', Style{Ink: themes.Text, Paper: paper}} }

// Row is the cells of one line, which must not be changed.
func (c *Canvas) Row(y int) []Cell { return c.cells[y*c.Width : (y+1)*c.Width] }

// Text is what a cell shows; "" in the second cell of a wide character.
func (c *Canvas) Text(cell Cell) string {
	switch {
	case cell.Rune < 0:
		return c.clusters[^cell.Rune]
	case cell.Rune == covered:
		return ""
	}
	return string(cell.Rune)
}

// put replaces a cell, and blanks the other half of a wide character that it cuts.
func (c *Canvas) put(x, y int, r rune, style Style) {
	row := c.Row(y)
	if row[x].Rune == covered && x > 0 && r != covered {
		row[x-1] = blank(row[x-1].Paper)
	}
	if x+1 < len(row) && row[x+1].Rune == covered {
		row[x+1] = blank(row[x+1].Paper)
	}
	if style.Paper == themes.Paper {
		style.Paper = row[x].Paper
	}
	if row[x] = (Cell{r, style}); r == ' ' {
		row[x] = blank(style.Paper)
	}
}
