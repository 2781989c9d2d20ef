package model

import (
	"cmp"
	"path/filepath"

	"knnrank/compute"
	"knnrank/views"
)

// props hands the views what they draw from.
func (m *Model) props() *views.Props {
	p, j := m.layoutProps(), &m.jobs
	p.Theme, p.Settings, p.Title = m.theme, m.scene.Settings, m.title()
	p.Result, p.Map, p.Versus = j.result.value, j.mapPlot.value, j.versus.value
	p.Series, p.Comparison, p.Playback = j.series.value, j.comparison.value, j.playback.value
	p.Sweep, p.Trials, p.Health, p.Listers = j.sweep.value, j.trials.value, j.health.value, j.listers.value
	p.Stale = p.Result != nil && p.Result.Settings != m.scene.Settings
	for _, job := range j.all() {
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
	return &views.Props{State: m.scene.State, Width: m.width, Height: m.height, Data: m.data, Lesson: m.lessonLayout()}
}

func (m *Model) arrangement() views.Arrangement { return m.layoutProps().Arrange() }

func (m *Model) title() string {
	switch s := m.scene.Settings; {
	case m.data != nil:
		return m.data.Name
	case s.File == compute.StandardInput:
		return "standard input"
	case s.File != "":
		return filepath.Base(s.File)
	}
	return m.scene.Settings.Dataset
}
