package canvas

import (
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"knnrank/compute/words"
	"knnrank/themes"
)

// Area is a part of a canvas to draw in. Coordinates count from its corner, and
// what falls outside is dropped.
type Area struct {
	Rect
	*Canvas
}

// Area returns a part of the canvas.
func (c *Canvas) Area(r Rect) Area {
	left, top := max(r.X, 0), max(r.Y, 0)
	return Area{Rect{left, top, max(min(r.X+r.W, c.Width)-left, 0), max(min(r.Y+r.H, c.Height)-top, 0)}, c}
}

// Sub is a part of the area, cut to fit it.
func (a Area) Sub(x, y, width, height int) Area {
	left, top := max(x, 0), max(y, 0)
	return a.Area(Rect{a.X + left, a.Y + top, min(x+width, a.W) - left, min(y+height, a.H) - top})
}

func (a Area) holds(x, y int) bool { return x >= 0 && x < a.W && y >= 0 && y < a.H }

// At returns a cell; the zero Cell outside the area.
func (a Area) At(x, y int) Cell {
	if !a.holds(x, y) {
		return Cell{}
	}
	return a.Row(a.Y + y)[a.X+x]
}

// Set draws one of the views' own symbols.
func (a Area) Set(x, y int, r rune, style Style) {
	if a.holds(x, y) {
		a.put(a.X+x, a.Y+y, a.Theme.Glyphs.Rune(r), style)
	}
}

// Repeat draws a symbol count times from left to right.
func (a Area) Repeat(x, y, count int, r rune, style Style) {
	r = a.Theme.Glyphs.Rune(r)
	for i := range min(count, a.W-x) {
		a.Set(x+i, y, r, style)
	}
}

// Clear blanks the area and gives it a background.
func (a Area) Clear(paper themes.Ink) {
	for y := range a.H {
		for x := range a.W {
			a.put(a.X+x, a.Y+y, ' ', Style{})
			a.Row(a.Y + y)[a.X+x].Paper = paper
		}
	}
}

// Fade turns what is drawn into a plain backdrop in one ink. A heatmap means nothing in one ink, so it goes.
func (a Area) Fade(ink themes.Ink) {
	for y := range a.H {
		for x := range a.W {
			cell := &a.Row(a.Y + y)[a.X+x]
			if cell.Rune == ' ' || cell.Rune == '▀' {
				*cell = blank(themes.Paper)
			} else {
				cell.Style = In(ink)
			}
		}
	}
}

// Write draws text, ending it with an ellipsis if the area cuts it short, and
// returns the column after it.
func (a Area) Write(x, y int, text string, style Style) int {
	text = a.prepare(text)
	fits := x+widthOf(text) <= a.W
	for text != "" {
		var cluster string
		var width int
		if cluster, text, width = nextCharacter(text); width == 0 {
			continue
		}
		if !fits && x+width >= a.W {
			a.Set(x, y, '…', style)
			return a.W
		}
		if a.holds(x, y) {
			a.place(x, y, cluster, width, style)
		}
		x += width
	}
	return x
}

// WriteRight draws text so that it ends before column right, and returns its first column.
func (a Area) WriteRight(right, y int, text string, style Style) int {
	x := max(right-a.Measure(text), 0)
	a.Sub(0, 0, right, a.H).Write(x, y, text, style)
	return x
}

// WriteCentred draws text in the middle of a line.
func (a Area) WriteCentred(y int, text string, style Style) {
	a.Write(max((a.W-a.Measure(text))/2, 0), y, text, style)
}

// Measure is the cells that text takes.
func (c *Canvas) Measure(text string) int { return widthOf(c.prepare(text)) }

func (c *Canvas) prepare(text string) string { return c.Theme.Glyphs.Spell(words.Printable(text)) }

func (a Area) place(x, y int, cluster string, width int, style Style) {
	r, size := utf8.DecodeRuneInString(cluster)
	if size < len(cluster) || width > 1 {
		r = ^rune(len(a.clusters))
		a.clusters = append(a.clusters, cluster)
	}
	if cluster == themes.Glue {
		r = ' '
	}
	a.put(a.X+x, a.Y+y, r, style)
	if width > 1 {
		a.put(a.X+x+1, a.Y+y, covered, style)
	}
}

// longestCluster keeps a pile of combining marks from filling a slow link.
const longestCluster = 32

func nextCharacter(text string) (cluster, rest string, width int) {
	if text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		return text[:1], text[1:], 1
	}
	cluster, rest, width, _ = uniseg.FirstGraphemeClusterInString(text, -1)
	if len(cluster) > longestCluster || width > 2 {
		return string(utf8.RuneError), rest, 1
	}
	return cluster, rest, width
}

func widthOf(text string) (total int) {
	for text != "" {
		var width int
		_, text, width = nextCharacter(text)
		total += width
	}
	return total
}
