package views

import (
	"fmt"
	"maps"
	"slices"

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

// The styles that recur. They are constants, which Go does not allow a struct to be.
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

// overlays fades the panels behind a menu or the help, but not behind a prompt's suggestions.
func (d painter) overlays(body canvas.Area) {
	if d.Prompt == nil && (d.Menu != nil || d.Help != nil) {
		body.Fade(themes.Border)
	}
	switch {
	case d.Menu != nil: // it takes the keys, even if it opened by itself over the help
		d.menu(body)
	case d.Help != nil:
		d.help(body)
	}
}

// overlay clears a box that hides the zones beneath it.
func (d painter) overlay(a canvas.Area, title string) box {
	a.Clear(themes.Paper)
	d.zone(a, NoZone, 0, 0)
	return newBox(a, span(title, accent), true)
}
