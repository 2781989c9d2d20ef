package model

import "knnrank/views"

func firstFocus(screen views.Screen) views.Panel {
	switch screen {
	case views.Compare:
		return views.MoversList
	case views.Health:
		return views.FindingsList
	}
	return views.PageRankTable
}

func (m *Model) showScreen(screen views.Screen) {
	s := &m.scene
	s.Screen, s.Focus = screen, firstFocus(screen)
	s.Inspecting, s.Pointing, s.Playing = false, false, false
}

// goBack undoes the most recent kind of narrowing.
func (m *Model) goBack() {
	s := &m.scene
	switch {
	case m.jobs.output.busy():
		m.jobs.output.forget()
		m.say("Stopped; nothing was written.")
	case m.data != nil && s.Settings.ForInput() != m.loaded.ForInput():
		s.Settings, m.later = m.loaded, nil
	case m.jobFailure() != nil && m.undoFailure():
	case s.Pointing:
		s.Pointing = false
	case s.Inspecting, s.Focus == views.ItemsList:
		m.showScreen(s.Screen)
	case s.Screen != views.Explore && s.LessonStep == 0:
		m.showScreen(views.Explore)
	case s.Subset != nil:
		s.Subset = nil
	case s.Selected != views.NoPoint:
		s.Selected = views.NoPoint
	case s.Settings.From != "":
		m.rankFrom(nil)
	default:
		m.showWholeMap()
	}
}
