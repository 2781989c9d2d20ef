package model

import (
	"cmp"
	"path/filepath"

	"knnrank/compute"
	"knnrank/views"
)

// props hands the views what they draw from.
func (m *Model) props() *views.Props {
	p := m.layoutProps()
	p.Theme, p.Settings, p.Title = m.theme, m.scene.Settings, m.title()
	p.Stale = p.Result != nil && p.Result.Settings != m.scene.Settings
	for _, job := range m.jobs.all() {
		p.Work = cmp.Or(p.Work, job.progress())
	}
	p.Dials, p.Notice, p.Hints, p.Badge, p.Help = m.dials(), m.currentNotice(), m.hints(), m.badge(), m.help
	if m.dialog != nil {
		p.Prompt, p.Menu = m.dialog.view()
	}
	if p.Lesson != nil {
		m.writeLesson(p)
	}
	return p
}

// layoutProps is the part of the props that decides where the panels go.
func (m *Model) layoutProps() *views.Props {
	return &views.Props{Content: m.content(), Width: m.width, Height: m.height, Lesson: m.lessonLayout()}
}

func (m *Model) content() views.Content {
	j := &m.jobs
	return views.Content{
		State: m.scene.State, Data: m.data, Result: j.result.value, Map: j.mapPlot.value, Versus: j.versus.value,
		Series: j.series.value, Comparison: j.comparison.value, Playback: j.playback.value,
		Sweep: j.sweep.value, Trials: j.trials.value, Health: j.health.value, Listers: j.listers.value,
	}
}

func (m *Model) arrangement() views.Arrangement { return m.layoutProps().Arrange() }

func (m *Model) title() string {
	switch s := m.scene.Settings; {
	case m.data != nil:
		return m.data.Name
	case s.File == compute.StandardInput:
		return compute.StandardInputName
	case s.File != "":
		return filepath.Base(s.File)
	}
	return m.scene.Settings.Dataset
}
