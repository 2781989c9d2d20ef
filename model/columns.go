package model

import (
	"errors"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"knnrank/compute"
	"knnrank/compute/dataset"
	"knnrank/views"
)

// pickColumns edits the roles of the columns, and applies them together.
func (m *Model) pickColumns() {
	if !m.needData() {
		return
	}
	if len(m.data.Columns) < 2 {
		m.say("This data has no columns to choose from.")
		return
	}
	columns, s := slices.Clone(m.data.Columns), m.scene.Settings
	isFeature := func(c dataset.Column) bool { return c.Role == dataset.RoleFeature || c.Role == dataset.RoleVector }
	apply := func() {
		var features []string
		for _, column := range columns {
			if isFeature(column) {
				features = append(features, column.Name)
			}
		}
		if features == nil {
			m.complain(errors.New("at least one column must be a feature"))
			return
		}
		m.change(func(now *compute.Settings) {
			now.Columns, now.Names, now.Labels, now.Sigma, now.Neighbours = compute.JoinList(features), s.Names, s.Labels, 0, ""
		})
	}
	d := &dialog{title: "Columns", click: tea.KeySpace, intro: []string{"space: feature or not · n: names · l: labels · enter: apply"}}
	d.choices = func() (choices []choice) {
		for _, column := range columns {
			choices = append(choices, choice{Item: views.Item{Label: column.Name, Detail: string(column.Role), Current: isFeature(column)}, pick: apply})
		}
		return choices
	}
	d.shortcut = func(key string) bool {
		column := &columns[d.cursor]
		claim := func(role dataset.Role, setting *string) {
			if at := slices.IndexFunc(columns, func(c dataset.Column) bool { return c.Role == role }); at >= 0 {
				columns[at].Role = dataset.RoleUnused
			}
			column.Role, *setting = role, column.Name
		}
		switch {
		case key == "n":
			claim(dataset.RoleName, &s.Names)
		case key == "l":
			claim(dataset.RoleLabel, &s.Labels)
		case key != " ":
			return false
		case isFeature(*column):
			column.Role = dataset.RoleUnused
		case column.Numeric:
			column.Role = dataset.RoleFeature
		default:
			m.say("Only a numeric column can be a feature.")
		}
		return true
	}
	m.dialog = d
}
