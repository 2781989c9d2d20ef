package model

import (
	"knnrank/compute"
	"knnrank/compute/words"
	"knnrank/views"
)

func (m *Model) focusItems(direction int) {
	if direction < 0 {
		m.scene.Focus = views.FindingsList
	} else {
		m.goToLine(views.ItemsList, m.scene.Item)
	}
}

// openFinding goes to Explore with only a finding's points, or one of its groups, showing.
func (m *Model) openFinding() {
	finding, _ := m.props().CurrentFinding()
	if finding == nil || len(finding.Points) == 0 {
		m.say("This finding is about no particular points.")
		return
	}
	item := min(m.scene.Item, len(finding.Points)-1)
	title, members := finding.Topic, finding.Members()
	if m.scene.Focus == views.ItemsList && finding.Groups != nil {
		title, members = title+": "+compute.PointName(m.data, finding.Points[item]), finding.Groups[item]
	}
	m.showSubset(title, members)
	basis := graphOnly(m.scene.Settings)
	m.scene.Subset.Basis = &basis
	m.selectPoint(finding.Points[item])
}

// graphOnly clears the settings that no finding depends on.
func graphOnly(s compute.Settings) compute.Settings {
	s.Alpha, s.From, s.Layout, s.Balance = 0, "", "", false
	return s
}

// dropOutdatedSubset shows all points again once a finding may no longer hold.
func (m *Model) dropOutdatedSubset() {
	if s := m.scene.Subset; s != nil && s.Basis != nil && *s.Basis != graphOnly(m.scene.Settings) {
		m.scene.Subset = nil
	}
}

func (m *Model) showSubset(title string, points []int32) {
	m.showScreen(views.Explore)
	m.scene.Subset = subsetOf(title, points, m.data.Len())
	m.say("Showing " + words.Count(len(points), "point") + "; esc shows all again.")
}
