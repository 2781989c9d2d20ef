package model

import (
	"errors"
	"strconv"
	"strings"

	"knnrank/compute"
	"knnrank/compute/words"
	"knnrank/views"
)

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
		switch matches, err := m.matchesNow(query); {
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

// matchesNow does not wait for the job: Enter can come before the suggestions do, and the keys after it rely on its effect.
func (m *Model) matchesNow(query string) (*compute.Matches, error) {
	if j := &m.jobs.matches; j.ready() && j.finished == query {
		return j.value, nil
	}
	return compute.Find(m.work.ctx, m.data, query)
}

func (m *Model) describe(point int32) string {
	row := m.data.Row(int(point))
	text := "row " + strconv.Itoa(row)
	if label := m.data.Label(row); label != "" {
		text += " · label " + label
	}
	if r := m.jobs.result.value; r != nil && !r.PageRank.Flat {
		text += " · PageRank #" + words.Int(int(r.PageRank.Position[point])+1)
	}
	return text
}
