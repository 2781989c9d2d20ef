package plot

import (
	"math/bits"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"knnrank/themes"
	"knnrank/views/canvas"
)

// Picture is a raster on a canvas, to which points can be lit and named.
type Picture struct {
	Chart
	raster *Raster
	use    []cellUse
	named  map[int32]bool
}

type cellUse uint8

const (
	holdsMark cellUse = iota + 1
	holdsName
)

// Draw puts the raster in an area of its own size.
func (r *Raster) Draw(a canvas.Area) *Picture {
	a = a.Sub(0, 0, r.Columns, r.Rows)
	braille := a.Theme.Glyphs.HasBraille()
	for at, c := range r.cells {
		x, y := at%r.Columns, at/r.Columns
		switch {
		case c.count > 0 && r.sparse && r.Labels != nil && r.Labels[c.point] >= 0:
			label := int(r.Labels[c.point])
			a.Set(x, y, CategoryMark(label, a.Theme), canvas.In(themes.Category(label)))
		case c.count > 0 && r.sparse:
			a.Set(x, y, r.mark(c.level, a.Theme), canvas.In(c.ink))
		case c.count > 0 && braille:
			a.Set(x, y, runes.BrailleBlockOffset+rune(c.dots), canvas.In(c.ink))
		case c.count > 0:
			a.Set(x, y, shade(a.Theme.Glyphs, c.dots), canvas.In(c.ink))
		case c.edge != 0 && braille:
			a.Set(x, y, runes.BrailleBlockOffset+rune(c.edge), canvas.In(c.shade))
		case c.dots != 0 && braille:
			a.Set(x, y, runes.BrailleBlockOffset+rune(c.dots), canvas.In(c.ink))
		case c.dots != 0 || bits.OnesCount8(c.edge) > 2:
			a.Set(x, y, '·', canvas.In(max(c.shade, c.ink)))
		}
	}
	return &Picture{Chart{a, r.XAxis, r.YAxis}, r, make([]cellUse, len(r.cells)), map[int32]bool{}}
}

// mark is a full disc where there is room and colour to tell values apart. Otherwise it grows with the value.
func (r *Raster) mark(level float32, theme *themes.Theme) rune {
	if level >= 0.5 || theme.Shaded && r.Visible*ampleCells <= len(r.cells) {
		return '●'
	}
	return '•'
}

// CategoryMark is a disc or, without colour to tell categories apart, a letter.
func CategoryMark(category int, theme *themes.Theme) rune {
	if theme.Colourless() {
		return 'a' + rune(category%26)
	}
	return '●'
}

// Averaged reports that a cell's colour is the mean of its points, not the value of one.
func (r *Raster) Averaged() bool { return !r.sparse }

// shade shows a cell's density where there is no braille.
func shade(glyphs themes.Glyphs, dots uint8) rune {
	if glyphs.HasBlocks() {
		return []rune(" ··░░▒▒▓█")[bits.OnesCount8(dots)]
	}
	return rune(" ::++**%@"[bits.OnesCount8(dots)])
}

func (p *Picture) cellOf(point int32) (column, row int, shown bool) {
	cell := p.raster.CellOf(point)
	return cell.X, cell.Y, p.raster.Shows(point)
}

// Link draws lines from one point to others, between the points that lie on the way.
func (p *Picture) Link(from int32, to []int32, ink themes.Ink) {
	r := p.raster
	l := newLayer(r.Columns, r.Rows)
	for _, other := range to {
		l.path(Solid, r.spot(from), r.spot(other))
	}
	l.drawOn(p.Area, ink, false, func(x, y int) bool { return r.sparse && r.cells[y*r.Columns+x].count > 0 })
}

// Light marks a point, and keeps names off it.
func (p *Picture) Light(point int32, symbol rune, ink themes.Ink) {
	if column, row, shown := p.cellOf(point); shown && p.use[row*p.raster.Columns+column] != holdsName {
		p.Set(column, row, symbol, canvas.Bold(ink))
		p.use[row*p.raster.Columns+column] = holdsMark
	}
}

// Name writes text beside a point if there is room and it has no name yet, and reports whether it did.
func (p *Picture) Name(point int32, text string, style canvas.Style) bool {
	return p.name(point, text, style, p.raster.sparse)
}

// Insist names a point even if that covers others.
func (p *Picture) Insist(point int32, text string, style canvas.Style) {
	if !p.Name(point, text, style) {
		p.name(point, text, style, false)
	}
}

func (p *Picture) name(point int32, text string, style canvas.Style, sparePoints bool) bool {
	column, row, shown := p.cellOf(point)
	if !shown || p.named[point] || p.use[row*p.raster.Columns+column] == holdsName {
		return false
	}
	width := min(p.Measure(text), longestName)
	for _, at := range [...][2]int{{column + 1, row}, {column - width, row}, {column - width/2, row - 1}, {column - width/2, row + 1}} {
		if p.claim(at[0], at[1], width, sparePoints) {
			p.Sub(at[0], at[1], width, 1).Write(0, 0, text, style)
			p.use[row*p.raster.Columns+column], p.named[point] = holdsMark, true
			return true
		}
	}
	return false
}

const longestName = 20

// NameLabels writes each label on its own points, largest first, where there is room.
func (p *Picture) NameLabels(names []string) {
	for _, c := range p.raster.centres[:min(len(p.raster.centres), 2*themes.Categories)] {
		text, ink := " "+names[c.label]+" ", themes.Category(int(c.label))
		width := min(p.Measure(text), longestName)
		left := min(max(c.column-width/2, 0), p.raster.Columns-width)
		for _, row := range [...]int{0, -1, 1, -2, 2, -3, 3, -4, 4} {
			if row += c.row; p.claim(left, row, width, p.raster.sparse) {
				p.Sub(left, row, width, 1).Write(0, 0, text, canvas.Style{Ink: p.Theme.Over(ink), Paper: ink, Bold: true})
				break
			}
		}
	}
}

// claim takes a run of cells for a name, if it is inside, covers no mark, and stays clear of other names.
func (p *Picture) claim(left, row, width int, sparePoints bool) bool {
	const gap = 2
	r := p.raster
	if left < 0 || left+width > r.Columns || row < 0 || row >= r.Rows {
		return false
	}
	for column := max(left-gap, 0); column < min(left+width+gap, r.Columns); column++ {
		at, inside := row*r.Columns+column, column >= left && column < left+width
		if p.use[at] == holdsName || inside && (p.use[at] == holdsMark || sparePoints && r.cells[at].count > 0) {
			return false
		}
	}
	for column := range width {
		p.use[row*r.Columns+left+column] = holdsName
	}
	return true
}
