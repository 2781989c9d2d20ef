package model

import (
	"time"

	"knnrank/compute"
)

// playInterval is slow enough to follow a step by eye.
const playInterval = 300 * time.Millisecond

// lastStep is the length of the curves; 0 until they are known.
func (m *Model) lastStep() int {
	if p := m.jobs.playback.value; p != nil {
		return len(p.Series.Sinkhorn)
	}
	return 0
}

func (m *Model) togglePlay() {
	if m.scene.Playing = !m.scene.Playing; m.scene.Playing && m.scene.Step >= m.lastStep() {
		m.scene.Step = 0
	}
}

func (m *Model) stepPlayback(by int) {
	last := compute.MostSteps
	if m.lastStep() > 0 {
		last = m.lastStep()
	}
	m.scene.Playing, m.scene.Step = false, min(max(min(m.scene.Step, last)+by, 0), last)
}

// advancePlayback never runs ahead of the computation. A student's steps come from the teacher.
func (m *Model) advancePlayback() {
	s := &m.scene
	switch {
	case !s.Playing || m.class.following || time.Since(m.stepped) < playInterval:
	case m.jobs.playback.ready():
		s.Step, m.stepped = min(s.Step+1, m.lastStep()), time.Now()
		s.Playing = s.Step < m.lastStep()
	case !m.Busy():
		s.Playing = false // there is nothing to play
	}
}

func (m *Model) nextSubject() {
	m.scene.Subject, m.scene.Step = (m.scene.Subject+1)%compute.Subjects, 0
}
