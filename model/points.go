package model

import (
	"slices"

	"knnrank/compute"
	"knnrank/views"
	"knnrank/views/plot"
)

// selectPoint selects a point, and brings it into view on a map that has been zoomed or panned.
func (m *Model) selectPoint(point int32) {
	m.scene.Selected, m.scene.Line = point, 0
	if shown := m.jobs.mapPlot.value; shown != nil && m.scene.Viewport != (plot.Viewport{}) && m.showsMap() && !shown.Shows(point) {
		m.centreOn(point)
	}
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
	if next := m.content().Pointed(); next != views.NoPoint {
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
	m.scene.Line = max(slices.Index(m.content().Neighbours(), left), 0)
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
