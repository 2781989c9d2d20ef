package model

import (
	"image"

	"knnrank/compute"
	"knnrank/compute/layout"
	"knnrank/views"
	"knnrank/views/plot"
)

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

func (m *Model) centreOn(point int32) {
	shown := m.jobs.mapPlot.value
	m.scene.Viewport = shown.Extent.Centred(m.scene.Viewport, shown.X[point], shown.Y[point])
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
