package model

import (
	"knnrank/compute"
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
	finding, _ := m.content().CurrentFinding()
	if finding == nil || len(finding.Points) == 0 {
		m.say("This finding is about no particular points.")
		return
	}
	item := min(m.scene.Item, len(finding.Points)-1)
	title, members := finding.Topic, finding.Members()
	if m.scene.Focus == views.ItemsList && finding.Groups != nil {
		title, members = title+": "+compute.PointName(m.data, finding.Points[item]), finding.Groups[item]
	}
	basis := graphOnly(m.scene.Settings)
	m.showSubset(views.Subset{Title: title, Points: members, Basis: &basis})
	m.selectPoint(finding.Points[item])
}
