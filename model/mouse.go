package model

import (
	"cmp"
	"image"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"knnrank/views"
)

// drag is a button held down on a scatter.
type drag struct {
	zone  views.Zone
	at    image.Point
	moved bool
}

func (m *Model) onMouse(msg tea.MouseMsg) {
	m.work.lastKey = time.Now()
	at := image.Pt(msg.X, msg.Y)
	switch wheel := map[tea.MouseButton]int{tea.MouseButtonWheelUp: -1, tea.MouseButtonWheelDown: 1}[msg.Button]; {
	case msg.Action != tea.MouseActionPress:
		m.onDrag(at, msg.Action == tea.MouseActionRelease)
	case wheel != 0 && (m.dialog != nil || m.help != nil):
		m.dispatch(tea.KeyMsg{Type: map[int]tea.KeyType{-1: tea.KeyUp, 1: tea.KeyDown}[wheel]})
	case wheel != 0:
		m.class.following = false
		m.onWheel(m.Frame().ZoneAt(at.X, at.Y), at, wheel)
	case msg.Button == tea.MouseButtonLeft:
		m.notice = views.Notice{}
		m.onClick(m.Frame().ZoneAt(at.X, at.Y), at)
	}
}

func (m *Model) onClick(zone views.Zone, at image.Point) {
	if m.dialog != nil || m.help != nil {
		key := tea.KeyEsc
		if zone.Kind == views.ChoiceZone {
			m.dialog.cursor, key = zone.Index, cmp.Or(m.dialog.click, tea.KeyEnter)
		}
		m.dispatch(tea.KeyMsg{Type: key})
		return
	}
	// A click that only brings the window to the front should not cost a student the teacher.
	if zone.Kind != views.NoZone && zone.Kind != views.PlotZone {
		m.class.following = false
	}
	switch zone.Kind {
	case views.TabZone:
		m.showScreen(views.Screen(zone.Index))
	case views.DialZone:
		m.slideTo(zone.Index, float64(at.X-zone.X)/float64(zone.W-1))
	case views.LineZone:
		again := m.scene.Focus == zone.Panel && m.cursorIn(zone.Panel) == zone.Index
		m.goToLine(zone.Panel, zone.Index)
		if again {
			m.dispatch(tea.KeyMsg{Type: tea.KeyEnter})
		}
	case views.CellZone:
		columns := len(m.jobs.sweep.value.OverK)
		m.pickCell(image.Pt(zone.Index%columns, zone.Index/columns))
		m.adoptCell()
	case views.PlotZone:
		m.drag = &drag{zone: zone, at: at}
	}
}

// slideTo steps a dial until it has reached a share of its slider, or stops moving.
func (m *Model) slideTo(dial int, share float64) {
	direction := 1
	if share < m.dials()[dial].Share {
		direction = -1
	}
	for last := ""; m.dials()[dial].Value != last && float64(direction)*(share-m.dials()[dial].Share) > 0; {
		last = m.dials()[dial].Value
		m.tuners()[dial](direction)
	}
}

// onDrag pans the map. A release without a move is a click, which picks a point.
func (m *Model) onDrag(at image.Point, released bool) {
	d := m.drag
	if d == nil {
		return
	}
	if by := d.at.Sub(at); by != (image.Point{}) && m.isMovable(d.zone) {
		m.class.following, d.at, d.moved = false, at, true
		m.panCells(float64(by.X), float64(by.Y))
	}
	if !released {
		return
	}
	m.drag = nil
	shown := m.jobs.mapPlot.value
	if d.zone.Panel == views.VersusPanel {
		shown = m.jobs.versus.value
	}
	if !d.moved && shown != nil && !m.class.following {
		if point := shown.PointNear(at.X-d.zone.X, at.Y-d.zone.Y); point != views.NoPoint {
			m.selectPoint(point)
		}
	}
}

func (m *Model) onWheel(zone views.Zone, at image.Point, direction int) {
	switch {
	case zone.Kind == views.DialZone:
		m.tuners()[zone.Index](-direction)
	case m.isMovable(zone):
		m.zoomAbout(float64(at.X-zone.X-zone.W/2), float64(at.Y-zone.Y-zone.H/2), -direction)
	case zone.Kind == views.LineZone:
		m.scene.Focus = zone.Panel
		m.moveLine(direction)
	}
}

// isMovable reports whether a zone is a map that can be zoomed and panned.
func (m *Model) isMovable(zone views.Zone) bool {
	return zone.Kind == views.PlotZone && zone.Panel != views.VersusPanel && m.showsMap()
}
