package model

import (
	"image"

	"knnrank/compute"
	"knnrank/compute/layout"
	"knnrank/views"
	"knnrank/views/plot"
)

// canColour reports whether there is anything for a colouring to show.
func (m *Model) canColour(by views.Colouring) bool {
	switch by {
	case views.ByLabel:
		return m.data != nil && m.data.Labels != nil
	case views.ByScale:
		return m.scene.Settings.Balance
	}
	return true
}

func (m *Model) nextColouring() {
	next := (m.scene.Colouring + 1) % views.Colourings
	for !m.canColour(next) {
		next = (next + 1) % views.Colourings
	}
	m.scene.Colouring = next
}

func (m *Model) nextLayout() {
	next := compute.LayoutGraph
	if placed := m.placed(); placed != nil && placed.Kind == layout.KindGraph || m.jobs.layout.busy() {
		next = compute.LayoutPCA
	}
	if m.data != nil && m.data.Graph != nil {
		m.say("An imported graph has no columns to project.")
	} else if m.change(func(s *compute.Settings) { s.Layout = next }) {
		m.showWholeMap()
	}
}

func (m *Model) centreOn(point int32) {
	shown := m.jobs.mapPlot.value
	m.scene.Viewport = shown.Extent.Centred(m.scene.Viewport, shown.X[point], shown.Y[point])
}

// showsMap reports whether there is a map to zoom and pan. That of the Health screen always shows all of itself.
func (m *Model) showsMap() bool {
	return m.scene.Screen != views.Health && shows(m.arrangement(), views.MapPanel, views.SpreadPanel)
}

func (m *Model) showWholeMap() { m.scene.Viewport = plot.Viewport{} }

// zoom closes in on the selected point, if there is one.
func (m *Model) zoom(direction int) {
	s := &m.scene
	s.Viewport, s.Pointing = s.Viewport.Zoomed(direction), false
	if direction > 0 && s.Viewport.Zoom != 0 && s.Selected != views.NoPoint && m.jobs.mapPlot.value != nil {
		m.centreOn(s.Selected)
	}
}

// zoomAbout keeps in place the spot that is so many cells right of and below the middle.
func (m *Model) zoomAbout(columns, rows float64, direction int) {
	m.panCells(columns, rows)
	if m.scene.Viewport = m.scene.Viewport.Zoomed(direction); m.scene.Viewport.Zoom != 0 {
		m.panCells(-columns, -rows)
	}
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
