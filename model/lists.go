package model

import "knnrank/views"

// farEnough is a move that reaches the end of any list.
const farEnough = 1 << 30

// cursorIn is the line that a list's cursor is on, or −1.
func (m *Model) cursorIn(panel views.Panel) (line int) {
	if panel == views.FindingsList {
		_, line = m.content().CurrentFinding()
	} else {
		_, line = m.content().Lines(panel)
	}
	return line
}

func (m *Model) moveLine(by int) {
	panel := m.scene.Focus
	if panel == views.ItemsList && m.cursorIn(panel) < 0 {
		panel = views.FindingsList // new settings have left the finding without points
	}
	m.goToLine(panel, m.cursorIn(panel)+by)
}

// goToLine puts a list's cursor on a line, or on the nearest that exists.
func (m *Model) goToLine(panel views.Panel, line int) {
	s := &m.scene
	if health := m.jobs.health.value; panel == views.FindingsList && health != nil {
		s.Focus, s.Finding, s.Item = panel, min(max(line, 0), len(health.Findings)-1), 0
		return
	}
	points, _ := m.content().Lines(panel)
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
