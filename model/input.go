package model

import (
	"errors"
	"fmt"
	"slices"

	"knnrank/compute"
	"knnrank/compute/dataset"
	"knnrank/views"
)

// scheduleInput loads the scene's data, and reports whether it is there.
func (m *Model) scheduleInput() bool {
	j, s := &m.jobs.input, m.scene.Settings.ForInput()
	j.want(m.work, s, func(r *compute.Request) (*dataset.Data, error) { return r.Load(s) })
	switch err := j.failure(); {
	case !j.current():
		return false
	case errors.Is(err, dataset.ErrGraphValues) && m.config.Guest == nil:
		if m.dialog == nil && m.failure == nil {
			m.askGraphValues(err)
		}
		return false
	case err != nil:
		return m.abandonInput(err) && m.scheduleInput()
	}
	if j.value != m.data {
		m.adopt(j.value)
	}
	m.loaded = m.scene.Settings
	return true
}

// abandonInput goes back to the data that was open, and reports whether there was any.
func (m *Model) abandonInput(cause error) bool {
	if m.data == nil {
		m.fail(cause)
		return false
	}
	m.complain(cause)
	m.scene.Settings, m.class.following, m.later = m.loaded, false, nil
	return true
}

// adopt switches to new data. A selection survives if the rows are the same ones.
func (m *Model) adopt(data *dataset.Data) {
	was, now := m.loaded, m.scene.Settings
	sameRows := m.data != nil && m.data.Len() == data.Len() && was.File == now.File && was.Opening == now.Opening &&
		was.Dataset == now.Dataset && was.Seed == now.Seed && was.Columns == now.Columns
	if was.Labels != now.Labels {
		m.scene.Subset = nil
	}
	if !sameRows && m.data != nil {
		m.scene.forgetPoints()
		m.trail = nil
	}
	if m.data, m.scene.points = data, data; data.Labels == nil && m.scene.Colouring == views.ByLabel {
		m.scene.Colouring = views.ByPageRank
	}
	for _, j := range m.jobs.onData() {
		j.forget()
	}
	m.jobs.wider.forget()
}

func (s *Scene) forgetPoints() {
	s.Selected, s.Subset, s.Inspecting, s.Viewport = views.NoPoint, nil, false, views.State{}.Viewport
	s.Focus = firstFocus(s.Screen)
}

// fitSettings bends the settings to the data, where a command line would be refused.
func (m *Model) fitSettings() {
	s := &m.scene.Settings
	if *s == m.config.Settings && !m.scored {
		return
	}
	if !m.hasDistances() {
		s.K, s.Sigma, s.Perplexity, s.Kernel = 0, 0, 0, ""
	}
	k, most := m.kRange()
	if k > most && most > 0 {
		m.say(fmt.Sprintf("k stops at %d on this data.", most))
		s.K, k = most, most
	}
	s.Perplexity = min(s.Perplexity, float64(k))
}

func (m *Model) hasDistances() bool {
	return m.data == nil || compute.HasDistances(m.data)
}

// kRange is the k in force and the largest allowed, which a file of neighbours may lower.
func (m *Model) kRange() (k, most int) {
	s := m.scene.Settings
	k, most = compute.KRange(m.data, s)
	if r := m.jobs.result.value; r != nil && r.Settings.Neighbours == s.Neighbours {
		if most = r.MaxK; s.K == 0 {
			k = min(k, most)
		}
	}
	return k, most
}

// change applies new settings, unless a guest may not have them. It reports whether it did.
func (m *Model) change(edit func(*compute.Settings)) bool {
	s := m.scene.Settings
	if edit(&s); s.Metric != m.scene.Settings.Metric || s.Standardize != m.scene.Settings.Standardize {
		s.Sigma = 0 // it was a distance in the old units
	}
	if m.config.Guest != nil && s != m.scene.Settings {
		if err := m.config.Guest.Allow(m.scene.Settings, s, m.data); err != nil {
			m.complain(err)
			return false
		}
	}
	m.scene.Settings = s
	return true
}

// noteSoundSettings remembers the last few settings that gave no error, for Esc to return to.
func (m *Model) noteSoundSettings() {
	const kept = 16
	if s := m.scene.Settings; m.jobs.result.ready() && m.jobs.result.finished.settings == s && m.jobFailure() == nil {
		m.sound = slices.DeleteFunc(m.sound[max(len(m.sound)-kept, 0):], func(earlier compute.Settings) bool { return earlier == s })
		m.sound = append(m.sound, s)
	}
}

// undoFailure goes back to the last other settings that were sound on this data, and reports whether there were any.
func (m *Model) undoFailure() bool {
	now := m.scene.Settings
	m.sound = slices.DeleteFunc(m.sound, func(s compute.Settings) bool { return s == now || s.File != now.File || s.Dataset != now.Dataset })
	if len(m.sound) > 0 {
		m.scene.Settings = m.sound[len(m.sound)-1]
	}
	return len(m.sound) > 0
}

// whenLoaded runs an action as soon as the data is there and ready says so.
func (m *Model) whenLoaded(ready func() bool, action func()) {
	attempt := func() bool {
		if !m.jobs.input.ready() || m.jobs.input.finished != m.scene.Settings.ForInput() || ready != nil && !ready() {
			return false
		}
		action()
		return true
	}
	if len(m.later) > 0 || !attempt() {
		m.later = append(m.later, attempt)
	}
}

func (m *Model) askGraphValues(question error) {
	offer := func(values dataset.GraphValues, detail string) choice {
		return choice{Item: views.Item{Label: string(values), Detail: detail}, pick: func() {
			m.change(func(s *compute.Settings) { s.Graph = values })
		}}
	}
	m.openMenu("What are this graph's values?",
		offer(dataset.Weights, "similarities: a larger value is a closer tie"),
		offer(dataset.Distances, "a larger value is farther apart"),
		offer(dataset.Squared, "squared distances, as knnrank graph writes"))
	m.dialog.intro = []string{"The file does not say, and a wrong guess would reverse the ranking."}
	m.dialog.dismiss = func() { m.abandonInput(question) }
}
