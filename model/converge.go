package model

import (
	"time"

	"knnrank/compute"
)

// playInterval is slow enough to follow a step by eye.
const playInterval = 300 * time.Millisecond

func (m *Model) togglePlay() {
	m.scene.Playing = !m.scene.Playing
	if m.scene.Playing && m.scene.Step >= compute.MostSteps {
		m.scene.Step = 0
	}
}

func (m *Model) stepPlayback(by int) {
	m.scene.Playing, m.scene.Step = false, min(max(m.scene.Step+by, 0), compute.MostSteps)
}

// advancePlayback never runs ahead of the computation. A student's steps come from the teacher.
func (m *Model) advancePlayback() {
	s := &m.scene
	switch {
	case !s.Playing || m.class.following || time.Since(m.stepped) < playInterval:
	case m.jobs.playback.ready():
		s.Step, m.stepped = min(s.Step+1, compute.MostSteps), time.Now()
		s.Playing = s.Step < compute.MostSteps
	case !m.Busy():
		s.Playing = false // there is nothing to play
	}
}

func (m *Model) nextSubject() {
	m.scene.Subject, m.scene.Step = (m.scene.Subject+1)%compute.Subjects, 0
}
