package model

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"knnrank/compute"
	"knnrank/compute/dataset"
	"knnrank/compute/words"
	"knnrank/views"
)

// mostChoices bounds the suggestions of a prompt: typing narrows them.
const mostChoices = 200

func (m *Model) openSource(source compute.Source) {
	if m.change(func(s *compute.Settings) { *s = s.WithSource(source) }) {
		m.scene.LessonStep = 0
	}
}

func (m *Model) pickDataset() {
	var choices []choice
	now, home := m.scene.Settings, m.config.Settings
	if home.File != "" {
		choices = append(choices, choice{Item: views.Item{Label: filepath.Base(home.File), Detail: "what the explorer was opened on", Current: now.File == home.File}, pick: func() {
			m.scene.Settings, m.scene.LessonStep = home, 0
		}})
	}
	for _, builtin := range dataset.Builtins() {
		item := views.Item{Label: builtin.Name, Detail: builtin.About, Current: now.File == "" && now.Dataset == builtin.Name}
		choices = append(choices, choice{Item: item, pick: func() { m.openSource(compute.Source{Dataset: builtin.Name}) }})
	}
	m.openMenu("Data", choices...)
}

func (m *Model) showNotes() {
	if notes := m.notes(); notes != nil {
		m.dialog = &dialog{title: m.title(), intro: notes}
	}
}

func (m *Model) openSearch() {
	if m.data == nil {
		return
	}
	goTo := func(point int32) {
		if s := m.scene.Subset; s != nil && !s.Include[point] {
			m.scene.Subset = nil
		}
		m.selectPoint(point)
		m.inspect()
	}
	d := m.openPrompt("/", "", func(query string) {
		// Enter can come before the suggestions do, and the keys after it rely on its effect.
		switch matches, err := compute.Find(m.work.ctx, m.data, query); {
		case err != nil || query == "":
		case matches.LeftOut:
			m.complain(errors.New("row " + query + " was left out for a missing value"))
		case len(matches.Points) > 0:
			goTo(matches.Points[0])
		case m.data.HasNames():
			m.complain(errors.New("no name contains " + strconv.Quote(query)))
		default:
			m.complain(errors.New("the points have no names: give a row from 0 to " + strconv.Itoa(m.data.InputRows-1)))
		}
	})
	d.schedule = func() {
		data, query := m.data, strings.TrimSpace(d.editor.String())
		m.jobs.matches.want(m.work, query, func(r *compute.Request) (*compute.Matches, error) { return compute.Find(r.Context(), data, query) })
	}
	d.choices = func() (choices []choice) {
		matches := m.jobs.matches.value
		if matches == nil {
			return nil
		}
		d.title = words.Int(len(matches.Points)) + words.Agree(len(matches.Points), " match", " matches")
		for _, point := range matches.Points[:min(len(matches.Points), mostChoices)] {
			choices = append(choices, choice{Item: views.Item{Label: compute.PointName(m.data, point), Detail: m.describe(point)}, pick: func() { goTo(point) }})
		}
		return choices
	}
}

func (m *Model) describe(point int32) string {
	row := m.data.Row(int(point))
	text := "row " + strconv.Itoa(row)
	if label := m.data.Label(row); label != "" {
		text += " · " + label
	}
	if r := m.jobs.result.value; r != nil && !r.PageRank.Flat {
		text += " · PageRank #" + words.Int(int(r.PageRank.Position[point])+1)
	}
	return text
}

func (m *Model) pickLabel() {
	if m.data == nil || m.data.Labels == nil {
		m.say("This data has no labels. :labels COLUMN chooses some.")
		return
	}
	show := func(name string) {
		if err := m.showLabel(name); err != nil {
			m.complain(err)
		}
	}
	d, labels := m.openPrompt("label: ", "", show), m.data.Labels
	counts := make([]int, len(labels.Names))
	for _, label := range labels.Of {
		if label >= 0 {
			counts[label]++
		}
	}
	d.title, d.choices = "Show only", func() (choices []choice) {
		typed := strings.ToLower(d.editor.String())
		for label, name := range labels.Names {
			if len(choices) < mostChoices && strings.Contains(strings.ToLower(name), typed) {
				item := views.Item{Label: name, Detail: words.Count(counts[label], "point"), Current: name == m.shownLabel()}
				choices = append(choices, choice{item, func() { show(name) }, name})
			}
		}
		return choices
	}
}

// pickColumns edits the roles of the columns, and applies them together.
func (m *Model) pickColumns() {
	if m.data == nil || len(m.data.Columns) < 2 {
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
	d := &dialog{title: "Columns", intro: []string{"space: feature or not · n: names · l: labels · enter: apply"}}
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
