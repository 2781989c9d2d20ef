package model

import (
	"image"
	"slices"

	"knnrank/compute"
	"knnrank/compute/layout"
	"knnrank/views"
	"knnrank/views/plot"
)

// selectPoint selects a point, and brings it into view on a zoomed map.
func (m *Model) selectPoint(point int32) {
	m.scene.Selected, m.scene.Line = point, 0
	if shown := m.jobs.mapPlot.value; shown != nil && m.scene.Viewport.Zoom > 0 && !shown.Shows(point) {
		m.centreOn(point)
	}
}

func (m *Model) centreOn(point int32) {
	shown := m.jobs.mapPlot.value
	m.scene.Viewport = shown.Extent.Centred(m.scene.Viewport, shown.X[point], shown.Y[point])
}

// needSelection reports whether a point is selected, and says how to select one if not.
func (m *Model) needSelection() bool {
	if m.scene.Selected == views.NoPoint {
		m.say("Select a point first, with ↑↓, / or the mouse.")
	}
	return m.scene.Selected != views.NoPoint
}

func (m *Model) inspect() {
	if m.needSelection() {
		m.showScreen(views.Explore)
		m.scene.Inspecting, m.scene.Focus, m.scene.Line, m.trail = true, views.NeighboursList, 0, nil
	}
}

const longestTrail = 1000

func (m *Model) walk() {
	if next := m.props().Pointed(); next != views.NoPoint {
		m.trail = append(m.trail[max(len(m.trail)-longestTrail, 0):], m.scene.Selected)
		m.selectPoint(next)
		m.scene.Focus = views.NeighboursList
	}
}

// walkBack returns to the previous point, with the cursor on the one just left.
func (m *Model) walkBack() {
	if len(m.trail) == 0 {
		m.showScreen(views.Explore)
		return
	}
	left := m.scene.Selected
	m.selectPoint(m.trail[len(m.trail)-1])
	m.trail = m.trail[:len(m.trail)-1]
	m.scene.Focus = views.NeighboursList
	m.scene.Line = max(slices.Index(m.props().Inspected(views.NeighboursList), left), 0)
}

func (m *Model) rankFrom(points []int32) {
	from := ""
	if len(points) > 0 {
		from = compute.FromList(m.data, points)
	}
	m.change(func(s *compute.Settings) { s.From = from })
}

func (m *Model) rankFromSelected() {
	if m.needSelection() {
		m.rankFrom([]int32{m.scene.Selected})
		m.showScreen(views.Explore)
		m.scene.Subset = nil
		m.say("▲ marks what the graph ranks above plain distance. P ranks from all again.")
	}
}

func (m *Model) toggleMark() {
	if !m.needSelection() {
		return
	}
	marked, err := compute.ResolveFrom(m.data, m.scene.Settings.From)
	if err != nil {
		marked = nil // the error is on the screen, and marking starts afresh
	}
	if at, found := slices.BinarySearch(marked, m.scene.Selected); found {
		m.rankFrom(slices.Delete(marked, at, at+1))
	} else {
		m.rankFrom(slices.Insert(marked, at, m.scene.Selected))
	}
}

func (m *Model) nextColouring() {
	for c := &m.scene.Colouring; ; {
		*c = (*c + 1) % views.Colourings
		if lacking := *c == views.ByLabel && (m.data == nil || m.data.Labels == nil) || *c == views.ByScale && !m.scene.Settings.Balance; !lacking {
			return
		}
	}
}

func (m *Model) nextLayout() {
	next := compute.LayoutGraph
	if placed := m.placed(); placed != nil && placed.Kind == layout.KindGraph || m.jobs.layout.busy() {
		next = compute.LayoutPCA
	}
	if m.data != nil && m.data.Graph != nil {
		m.say("An imported graph has no columns to project.")
	} else if m.change(func(s *compute.Settings) { s.Layout = next }) {
		m.scene.Viewport = plot.Viewport{}
	}
}

// zoom closes in on the selected point, if there is one.
func (m *Model) zoom(direction int) {
	v := &m.scene.Viewport
	if v.Zoom = min(max(v.Zoom+direction, plot.MinZoom), plot.MaxZoom); v.Zoom == 0 {
		*v = plot.Viewport{}
	} else if direction > 0 && m.scene.Selected != views.NoPoint && m.jobs.mapPlot.value != nil {
		m.centreOn(m.scene.Selected)
	}
	m.scene.Pointing = false
}

func (m *Model) pan(dx, dy int) {
	if shown := m.jobs.mapPlot.value; shown != nil {
		m.panCells(float64(dx*shown.Columns)/6, float64(dy*shown.Rows)/6)
	}
}

// panCells moves the view right and down by so many cells.
func (m *Model) panCells(columns, rows float64) {
	if shown := m.jobs.mapPlot.value; shown != nil && shown.Columns > 0 && shown.Rows > 0 {
		x, y := shown.Extent.Axes(m.scene.Viewport, shown.Columns, shown.Rows)
		m.scene.Viewport = shown.Extent.Centred(m.scene.Viewport, x.Value(0.5+columns/float64(shown.Columns)), y.Value(0.5-rows/float64(shown.Rows)))
	}
}

func (m *Model) togglePointing() {
	shown, pointing := m.jobs.mapPlot.value, m.scene.Pointing
	if shown == nil || m.scene.Screen != views.Explore {
		return
	}
	m.showScreen(views.Explore)
	m.scene.Pointing, m.scene.Cursor = !pointing, image.Pt(shown.Columns/2, shown.Rows/2)
	if m.scene.Selected != views.NoPoint && shown.Shows(m.scene.Selected) {
		m.scene.Cursor = shown.CellOf(m.scene.Selected)
	}
}

// moveCursor pans when the cursor meets an edge.
func (m *Model) moveCursor(dx, dy int) {
	shown := m.jobs.mapPlot.value
	if shown == nil {
		return
	}
	next := m.scene.Cursor.Add(image.Pt(dx, dy))
	inside := image.Pt(min(max(next.X, 0), shown.Columns-1), min(max(next.Y, 0), shown.Rows-1))
	if m.scene.Cursor = inside; next != inside {
		m.pan(dx, dy)
	} else if point := shown.PointNear(next.X, next.Y); point != views.NoPoint {
		m.scene.Selected = point
	}
}
