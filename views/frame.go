package views

import (
	"fmt"
	"maps"
	"slices"

	"github.com/charmbracelet/lipgloss"

	"knnrank/themes"
	"knnrank/views/canvas"
)

// Frame is a drawn screen, and what a click on each part of it means.
type Frame struct {
	*canvas.Canvas
	zones []Zone
}

// Zone is a part of the screen that answers the mouse.
type Zone struct {
	canvas.Rect
	Kind  ZoneKind
	Panel Panel
	Index int
}

// ZoneKind says what a Zone's Index counts.
type ZoneKind int

// The kinds of zone.
const (
	NoZone     ZoneKind = iota
	TabZone             // screens
	DialZone            // dials
	PanelZone           // nothing: anywhere else in Panel
	LineZone            // lines of the list in Panel
	PlotZone            // nothing: the scatter in Panel
	CellZone            // cells of the sweep's grid
	ChoiceZone          // items of the menu
)

// ZoneAt is the topmost zone at a cell.
func (f *Frame) ZoneAt(x, y int) Zone {
	for _, zone := range slices.Backward(f.zones) {
		if zone.Contains(x, y) {
			return zone
		}
	}
	return Zone{}
}

// painter draws one frame.
type painter struct {
	*Props
	frame *Frame
}

// Draw makes the frame.
func (p *Props) Draw() *Frame {
	frame := &Frame{Canvas: canvas.New(p.Width, p.Height, p.Theme)}
	screen, at, d := frame.Area(canvas.Rect{W: p.Width, H: p.Height}), p.Arrange(), painter{p, frame}
	if at == nil {
		screen.WriteCentred((screen.H-1)/2, fmt.Sprintf("knnrank needs %d×%d", MinWidth, MinHeight), text)
		screen.WriteCentred((screen.H+1)/2, "q quits", muted)
		return frame
	}
	d.titleBar(screen.Sub(0, 0, screen.W, 1))
	d.dialBar(screen.Sub(0, 1, screen.W, 1))
	for _, panel := range slices.Sorted(maps.Keys(at)) {
		d.zone(frame.Area(at[panel]), PanelZone, panel, 0)
		d.panel(panel, frame.Area(at[panel]))
	}
	d.footer(screen)
	d.overlays(screen.Sub(0, headerRows, screen.W, screen.H-headerRows-footerRows))
	return frame
}

func (d painter) panel(panel Panel, a canvas.Area) {
	[...]func(painter, canvas.Area){
		MapPanel: painter.mapPanel, DegreeTable: painter.degreeTable, PageRankTable: painter.pageRankTable,
		AgreementPanel: painter.agreement, ConvergencePanel: painter.convergence,
		PointPanel: painter.point, NeighboursList: painter.neighbours, ListersList: painter.listers,
		VersusPanel: painter.versus, OverlapPanel: painter.overlapCurve, MoversList: painter.movers, BoundsPanel: painter.bounds,
		SpreadPanel: painter.spread, NodesPanel: painter.nodes, MatrixPanel: painter.matrix, ResidualsPanel: painter.residuals,
		OverKPanel: painter.overK, OverScalePanel: painter.overScale, OverAlphaPanel: painter.overAlpha,
		ChoosingKPanel: painter.choosingK, GridPanel: painter.grid,
		MeansPanel: painter.means, PearsonPanel: painter.pearson, SpreadsPanel: painter.spreads,
		FindingsList: painter.findings, ItemsList: painter.items, HubnessPanel: painter.hubness,
		KernelPanel: painter.kernel, LessonPanel: painter.lesson,
	}[panel](d, a)
}

func (d painter) zone(a canvas.Area, kind ZoneKind, panel Panel, index int) {
	d.frame.zones = append(d.frame.zones, Zone{a.Rect, kind, panel, index})
}

// The styles that recur.
var (
	text   = canvas.In(themes.Text)
	strong = canvas.Bold(themes.Text)
	muted  = canvas.In(themes.Muted)
	faint  = canvas.In(themes.Faint)
	accent = canvas.Bold(themes.Accent)
)

func span(text string, style canvas.Style) canvas.Spans {
	return canvas.Spans{{Text: text, Style: style}}
}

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

// key is one entry of a chart's legend.
func key(line canvas.Spans, symbol, name string, ink themes.Ink) canvas.Spans {
	if len(line) > 0 {
		symbol = " " + symbol
	}
	return line.Add(symbol+" "+name, canvas.In(ink))
}
