package model

import (
	"knnrank/compute/words"
)

// Class connects a teacher's explorer to its students.
type Class struct {
	// Publish gets each new scene. It must not block.
	Publish func(Scene)
	// Join is what students type to get in, and Notes the rest of the invitation.
	Join, Notes []string
	// Attendance is the number of students. A RefreshMsg says that it has changed.
	Attendance func() int
}

// LeadMsg gives a student's explorer the teacher's scene.
type LeadMsg Scene

// RefreshMsg changes nothing, but has the screen drawn again.
type RefreshMsg struct{}

type classState struct {
	following bool
	lead      *LeadMsg
	published Scene
}

// Following reports that this is a student's explorer that shows the teacher's scene.
func (m *Model) Following() bool { return m.class.following }

func (m *Model) share() {
	if class := m.config.Class; class != nil && m.scene != m.class.published {
		m.class.published = m.scene
		class.Publish(m.scene)
	}
}

// follow adopts the teacher's scene, less any points of data that has not loaded here yet.
func (m *Model) follow() {
	if !m.class.following || m.class.lead == nil {
		return
	}
	if m.scene = Scene(*m.class.lead); m.scene.points != m.data {
		m.scene.forgetPoints()
		m.scene.points = m.data
	}
	m.trail, m.later = nil, nil
}

func (m *Model) rejoin() { m.class.following = true }

func (m *Model) showInvitation() {
	m.dialog = &dialog{title: "Join this class", banner: m.config.Class.Join, intro: m.config.Class.Notes}
}

func (m *Model) badge() string {
	switch {
	case m.config.Class != nil:
		return words.Count(m.config.Class.Attendance(), "student")
	case m.class.following:
		return "following"
	case m.config.Follows:
		return "on your own"
	}
	return ""
}
