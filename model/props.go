package model

import (
	"cmp"
	"path/filepath"
	"strings"

	"knnrank/compute"
	"knnrank/themes"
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

// jobFailure is the first error among the results on the screen.
func (m *Model) jobFailure() (err error) {
	for _, job := range m.jobs.onData() {
		err = cmp.Or(err, job.failure())
	}
	return err
}

// currentNotice is, in order of urgency: a refusal, an error, an answer to the last key, or notes on the data.
func (m *Model) currentNotice() views.Notice {
	switch err := m.jobFailure(); {
	case err != nil && m.notice.Ink != themes.Error:
		return views.Notice{Text: err.Error(), Ink: themes.Error}
	case m.notice.Text != "":
		return m.notice
	case len(m.later) > 0:
		return views.Notice{Text: "Those keys will apply as soon as the data is ready.", Ink: themes.Accent}
	case m.scene.LessonStep > 0:
		return views.Notice{}
	}
	notice := views.Notice{Text: strings.Join(m.notes(), " "), Ink: themes.Faint, Key: "i"}
	if r := m.jobs.result.value; r != nil && r.CopiesNote() != "" {
		notice.Ink = themes.Muted
	}
	return notice
}

func (m *Model) notes() (notes []string) {
	if r := m.jobs.result.value; r != nil && r.CopiesNote() != "" {
		notes = append(notes, r.CopiesNote())
	}
	if builtin, ok := m.scene.Settings.Builtin(); ok {
		notes = append(notes, capitalised(builtin.About)+".")
	}
	if m.data != nil {
		notes = append(notes, compute.Notes(m.data, m.scene.Settings)...)
	}
	return notes
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
