package model

import (
	"strings"

	"knnrank/compute"
	"knnrank/themes"
	"knnrank/views"
)

func (m *Model) say(text string) { m.notice = views.Notice{Text: text, Ink: themes.Accent} }

func (m *Model) complain(err error) { m.notice = views.Notice{Text: err.Error(), Ink: themes.Error} }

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

func (m *Model) showNotes() {
	if notes := m.notes(); notes != nil {
		m.dialog = &dialog{title: m.title(), intro: notes}
	}
}
