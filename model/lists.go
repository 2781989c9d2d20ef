package model

import (
	"slices"

	"knnrank/views"
)

// farEnough is a move that reaches the end of any list.
const farEnough = 1 << 30

// lines is the points of a list, and the line that its cursor is on, or −1.
func (m *Model) lines(panel views.Panel) (points []int32, cursor int) {
	p := m.props()
	switch finding, _ := p.CurrentFinding(); {
	case p.Result == nil:
	case panel == views.PageRankTable || panel == views.DegreeTable:
		return p.Table(panel)
	case panel == views.NeighboursList || panel == views.ListersList:
		return p.Inspected(panel), m.scene.Line
	case panel == views.MoversList && p.Comparison != nil:
		return p.Comparison.Movers, slices.Index(p.Comparison.Movers, m.scene.Selected)
	case panel == views.ItemsList && finding != nil:
		return finding.Points, m.scene.Item
	}
	return nil, -1
}

func (m *Model) moveLine(by int) {
	if m.scene.Focus == views.FindingsList {
		_, at := m.props().CurrentFinding()
		m.goToLine(views.FindingsList, at+by)
		return
	}
	points, cursor := m.lines(m.scene.Focus)
	m.goToLine(m.scene.Focus, min(cursor, len(points)-1)+by)
}

// goToLine puts a list's cursor on a line, or on the nearest that exists.
func (m *Model) goToLine(panel views.Panel, line int) {
	s := &m.scene
	if health := m.jobs.health.value; panel == views.FindingsList && health != nil {
		s.Focus, s.Finding, s.Item = panel, min(max(line, 0), len(health.Findings)-1), 0
		return
	}
	points, _ := m.lines(panel)
	if len(points) == 0 {
		return
	}
	s.Focus, line = panel, min(max(line, 0), len(points)-1)
	switch panel {
	case views.NeighboursList, views.ListersList:
		s.Line = line
	case views.ItemsList:
		s.Item, s.Selected = line, points[line]
	default:
		m.selectPoint(points[line])
	}
}

func (m *Model) pageLines() int { return max(m.arrangement()[m.scene.Focus].H-2, 1) }

func (m *Model) switchList() {
	s := &m.scene
	switch s.Focus {
	case views.PageRankTable:
		s.Focus = views.DegreeTable
	case views.DegreeTable:
		s.Focus = views.PageRankTable
	case views.NeighboursList:
		s.Focus, s.Line = views.ListersList, 0
	case views.ListersList:
		s.Focus, s.Line = views.NeighboursList, 0
	case views.FindingsList:
		m.focusItems(1)
	case views.ItemsList:
		m.focusItems(-1)
	}
}
