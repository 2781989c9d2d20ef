package views

import (
	"maps"
	"slices"

	"knnrank/compute"
	"knnrank/views/canvas"
	"knnrank/views/plot"
)

// Panel is a box on a screen.
type Panel int

// The panels.
const (
	PageRankTable Panel = iota
	DegreeTable
	MapPanel
	AgreementPanel
	ConvergencePanel
	PointPanel
	NeighboursList
	ListersList
	VersusPanel
	OverlapPanel
	MoversList
	BoundsPanel
	SpreadPanel
	NodesPanel
	MatrixPanel
	ResidualsPanel
	OverKPanel
	OverScalePanel
	OverAlphaPanel
	ChoosingKPanel
	GridPanel
	MeansPanel
	PearsonPanel
	SpreadsPanel
	FindingsList
	ItemsList
	HubnessPanel
	KernelPanel
	LessonPanel
	// BothTables stands for the two ranked tables side by side.
	BothTables
)

// The smallest screen that is drawn.
const (
	MinWidth  = 70
	MinHeight = 20
)

const narrowestTables = 44

const headerRows, footerRows, boundsRows = 2, 2, 6

// Arrangement is where each panel on the screen goes.
type Arrangement map[Panel]canvas.Rect

// Arrange lays the screen out. Drawing, the mouse and the model's rasters all go by it.
func (p *Props) Arrange() Arrangement {
	if p.Width < MinWidth || p.Height < MinHeight {
		return nil
	}
	body := canvas.Rect{Y: headerRows, W: p.Width, H: p.Height - headerRows - footerRows}
	if p.Lesson != nil {
		return p.arrangeLesson(body)
	}
	return [...]func(canvas.Rect) Arrangement{
		Explore: p.arrangeExplore, Compare: arrangeCompare, Converge: p.arrangeConverge,
		Sweep: arrangeSweep, Trials: arrangeTrials, Health: arrangeHealth,
	}[p.Screen](body)
}

func clamp(value, least, most int) int { return min(max(value, least), most) }

func (p *Props) arrangeExplore(body canvas.Rect) Arrangement {
	at, least := Arrangement{}, narrowestTables
	if p.Data != nil && (p.Data.HasNames() || p.Data.Len() > 9999) {
		least = 50
	}
	var side canvas.Rect
	at[MapPanel], side = body.Left(max(body.W-clamp(body.W*40/100, least, 80), 18))
	if p.Inspecting {
		p.placeInspector(at, side)
		return at
	}
	tables, below := side.Top(side.H - clamp(side.H*40/100, 8, 20))
	at.place(BothTables, tables)
	at[AgreementPanel], at[ConvergencePanel] = below.Left(at[DegreeTable].W)
	return at
}

// placeInspector puts the two lists side by side or, failing that, gives the listers
// the rows that the neighbours leave. Where only one list has room, it is the focused one.
func (p *Props) placeInspector(at Arrangement, side canvas.Rect) {
	const chrome = 3 // two borders and the headings
	var lists canvas.Rect
	at[PointPanel], lists = side.Top(clamp(side.H*35/100, 5, 16))
	if lists.W >= 62 {
		at[NeighboursList], at[ListersList] = lists.Left(lists.W * 56 / 100)
		return
	}
	lesser := max(lists.H/3, chrome+1)
	rows := lists.H - lesser
	switch {
	case p.Focus == ListersList && lesser < chrome+3:
		rows = lesser
	case p.Result != nil && p.Result.K > 0:
		rows = min(rows, chrome+p.Result.K)
	}
	at[NeighboursList], at[ListersList] = lists.Top(rows)
}

func (at Arrangement) place(panel Panel, box canvas.Rect) {
	switch {
	case panel != BothTables:
		at[panel] = box
	case box.W < narrowestTables:
		at[PageRankTable] = box
	default:
		at[DegreeTable], at[PageRankTable] = box.Left((box.W - 4) / 2)
	}
}

func arrangeCompare(body canvas.Rect) Arrangement {
	at := Arrangement{}
	left, right := body.Left(body.W * 52 / 100)
	at[VersusPanel], at[BoundsPanel] = left.Top(left.H - clamp(left.H/4, boundsRows, boundsRows+2))
	at[OverlapPanel], at[MoversList] = right.Top(right.H / 2)
	return at
}

func (p *Props) arrangeConverge(body canvas.Rect) Arrangement {
	at := Arrangement{}
	top, below := body.Top(body.H * 62 / 100)
	at[p.walkPanel()], at[MatrixPanel] = top.Left(top.W / 2)
	at[ResidualsPanel] = below
	return at
}

// walkPanel shows the walk on the map or, for a matrix without points, in a table.
func (p *Props) walkPanel() Panel {
	if p.Subject == compute.CurrentGraph {
		return SpreadPanel
	}
	return NodesPanel
}

func arrangeSweep(body canvas.Rect) Arrangement {
	// The grid's eight rows are all of one height, under a border and above an axis and a border.
	const gridRows, gridChrome = 8, 3
	top, below := body.Top(body.H - gridChrome - gridRows*max((body.H*62/100-gridChrome)/gridRows, 1))
	at := Arrangement{OverKPanel: top.Column(0, 3), OverScalePanel: top.Column(1, 3), OverAlphaPanel: top.Column(2, 3)}
	at[ChoosingKPanel], at[GridPanel] = below.Left(max(below.W*36/100, min(35, below.W-45)))
	return at
}

func arrangeTrials(body canvas.Rect) Arrangement {
	top, below := body.Top(max(body.H*46/100, 9))
	at := Arrangement{SpreadsPanel: below}
	at[MeansPanel], at[PearsonPanel] = top.Left(top.W / 2)
	return at
}

// arrangeHealth adds the map where there is room, and gives it a whole side where there is plenty.
func arrangeHealth(body canvas.Rect) Arrangement {
	const itemsWidth = 34
	at := Arrangement{}
	var rest canvas.Rect
	if body.W < 110 || body.H < 30 {
		at[FindingsList], rest = body.Left(body.W * 60 / 100)
		at[ItemsList], at[HubnessPanel] = rest.Top(rest.H * 55 / 100)
		return at
	}
	left, right := body.Left(clamp(body.W*46/100, 68, 88))
	at[FindingsList], rest = left.Top(max(left.H*58/100, min(24, left.H-9)))
	if rest.W >= 2*itemsWidth+10 && rest.H >= 16 {
		at[ItemsList], at[HubnessPanel] = rest.Left(itemsWidth)
		at[MapPanel] = right
	} else {
		at[ItemsList], at[MapPanel] = right.Top(right.H / 3)
		at[HubnessPanel] = rest
	}
	return at
}

// arrangeLesson puts the words on the left. A narrow screen stacks two panels
// beside them. A wide one gives the first panel a column, or a row if it is a map.
func (p *Props) arrangeLesson(body canvas.Rect) Arrangement {
	at, panels := Arrangement{}, slices.Clone(p.Lesson.Panels)
	if panels[0] == SpreadPanel {
		panels[0] = p.walkPanel()
	}
	var stage, first canvas.Rect
	at[LessonPanel], stage = body.Left(clamp(body.W*27/100, 34, 50))
	switch {
	case p.Screen == Trials && stage.W >= 80:
		maps.Copy(at, arrangeTrials(stage))
		return at
	case len(panels) == 1, stage.W < 100:
		at.stack(stage, panels[:min(len(panels), 2)])
		return at
	case panels[0] == MapPanel || panels[0] == SpreadPanel:
		first, stage = stage.Top(stage.H * 62 / 100)
		for i, panel := range panels[1:] {
			at.place(panel, stage.Column(i, len(panels)-1))
		}
	default:
		first, stage = stage.Left(stage.W * 55 / 100)
		at.stack(stage, panels[1:])
	}
	at.place(panels[0], first)
	return at
}

// stack shares the height equally, except that the bounds need only a few rows.
func (at Arrangement) stack(room canvas.Rect, panels []Panel) {
	height, sharing := room.H, len(panels)
	if slices.Contains(panels, BoundsPanel) {
		height, sharing = height-boundsRows, sharing-1
	}
	for _, panel := range panels {
		box, rest := room.Top(boundsRows)
		if panel != BoundsPanel {
			box, rest = room.Top(min(height/sharing+1, height))
			height, sharing = height-box.H, sharing-1
		}
		at.place(panel, box)
		room = rest
	}
}

// PlotSize is the cells that the scatter in a panel has.
func (at Arrangement) PlotSize(panel Panel) (columns, rows int) {
	inside := at[panel].Inset(1, 1)
	if panel == VersusPanel {
		return max(inside.W-plot.Gutter, 0), max(inside.H-1, 0)
	}
	return inside.W, inside.H
}
