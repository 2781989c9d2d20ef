package model

import (
	"errors"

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
	m.data, m.scene.points = data, data
	if data.Labels == nil && m.scene.Colouring == views.ByLabel {
		m.scene.Colouring = views.ByPageRank
	}
	for _, j := range m.jobs.onData() {
		j.forget()
	}
	m.jobs.wider.forget()
}

// isLoaded reports that the data is that of the scene, not what was open before it.
func (m *Model) isLoaded() bool {
	return m.jobs.input.ready() && m.jobs.input.finished == m.scene.Settings.ForInput()
}

// needData guards a dialog that would apply the old data's points or columns to the new.
func (m *Model) needData() bool {
	if !m.isLoaded() {
		m.say("The data is still loading.")
	}
	return m.isLoaded()
}

// whenLoaded runs an action as soon as the data is there and ready says so.
func (m *Model) whenLoaded(ready func() bool, action func()) {
	attempt := func() bool {
		if !m.isLoaded() || ready != nil && !ready() {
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

// runLater keeps the waiting actions in order.
func (m *Model) runLater() {
	for len(m.later) > 0 && m.later[0]() {
		m.later = m.later[1:]
	}
}
