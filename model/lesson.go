package model

import (
	"knnrank/model/lesson"
	"knnrank/views"
)

func (m *Model) startLesson() {
	before := m.scene
	m.beforeLesson = &before
	m.showStep(1)
}

// endLesson stays with what is on the screen, but gives back the edges if a step had hidden them.
func (m *Model) endLesson() {
	if m.scene.LessonStep > 0 {
		m.scene.LessonStep, m.scene.NoEdges, m.beforeLesson = 0, false, nil
	}
}

// leaveLesson returns to what was open before it, or else stays with its data.
func (m *Model) leaveLesson() {
	before := m.beforeLesson
	m.endLesson()
	if before != nil {
		m.scene = *before
		m.scene.forgetPoints()
		m.scene.points = m.data
	}
}

func (m *Model) turnStep(direction int) {
	if next := m.scene.LessonStep + direction; next > len(lesson.Steps()) {
		m.say("That was the last step. L leaves the lesson.")
	} else if next >= 1 {
		m.showStep(next)
	}
}

// showStep sets the whole scene, so a step looks the same however one got to it.
func (m *Model) showStep(number int) {
	step := lesson.Steps()[number-1]
	m.scene, m.trail, m.later = freshScene(step.Settings()), nil, nil
	m.scene.LessonStep, m.scene.points = number, m.data
	m.showScreen(step.Screen)
	m.scene.Colouring, m.scene.NoEdges, m.scene.Subject = step.Colouring, step.NoEdges, step.Subject
	if step.Colouring == views.ByDegree {
		m.scene.Focus = views.DegreeTable
	}
}

// lessonLayout is nil outside the lesson, and on a detour to another screen.
func (m *Model) lessonLayout() *views.Lesson {
	if m.scene.LessonStep == 0 || m.scene.Inspecting {
		return nil
	}
	steps := lesson.Steps()
	step := steps[m.scene.LessonStep-1]
	if step.Screen != m.scene.Screen {
		return nil
	}
	shown := &views.Lesson{Number: m.scene.LessonStep, Try: step.Try, Panels: step.Panels}
	for _, step := range steps {
		shown.Titles = append(shown.Titles, step.Title)
	}
	return shown
}

func (m *Model) writeLesson(p *views.Props) {
	p.Lesson.Paragraphs = lesson.Steps()[p.Lesson.Number-1].Paragraphs(p)
}
