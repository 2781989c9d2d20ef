package model

import (
	"fmt"
	"slices"

	"knnrank/compute"
	"knnrank/compute/graph"
)

// change applies new settings, unless a guest may not have them. It reports whether it did.
func (m *Model) change(edit func(*compute.Settings)) bool {
	s := m.scene.Settings
	edit(&s)
	if s.Metric != m.scene.Settings.Metric || s.Standardize != m.scene.Settings.Standardize {
		s.Sigma = 0 // it was a distance in the old units
	}
	if m.config.Guest != nil && s != m.scene.Settings {
		if err := m.config.Guest.Allow(m.scene.Settings, s, m.data); err != nil {
			m.complain(err)
			return false
		}
	}
	m.scene.Settings = s
	return true
}

// fitSettings bends the settings to the data, where a command line would be refused.
func (m *Model) fitSettings() {
	s := &m.scene.Settings
	if *s == m.config.Settings && !m.scored {
		return
	}
	if !m.hasDistances() {
		s.K, s.Sigma, s.Perplexity, s.Kernel = 0, 0, 0, ""
	}
	k, most := m.kRange()
	if k > most && most > 0 {
		m.say(fmt.Sprintf("k stops at %d on this data.", most))
		s.K, k = most, most
	}
	s.Perplexity = min(s.Perplexity, float64(k))
}

func (m *Model) hasDistances() bool {
	return m.data == nil || compute.HasDistances(m.data)
}

// kRange is the k in force and the largest allowed, which a file of neighbours may lower.
func (m *Model) kRange() (k, most int) {
	s := m.scene.Settings
	k, most = compute.KRange(m.data, s)
	if r := m.jobs.result.value; r != nil && r.Settings.Neighbours == s.Neighbours {
		if most = r.MaxK; s.K == 0 {
			k = min(k, most)
		}
	}
	return k, most
}

// noteSoundSettings remembers the last few settings that gave no error, for Esc to return to.
func (m *Model) noteSoundSettings() {
	const kept = 16
	if s := m.scene.Settings; m.jobs.result.ready() && m.jobs.result.finished.settings == s && m.jobFailure() == nil {
		m.sound = slices.DeleteFunc(m.sound[max(len(m.sound)-kept, 0):], func(earlier compute.Settings) bool { return earlier == s })
		m.sound = append(m.sound, s)
	}
}

// undoFailure goes back to the last other settings that were sound on this data, and reports whether there were any.
func (m *Model) undoFailure() bool {
	now := m.scene.Settings
	m.sound = slices.DeleteFunc(m.sound, func(s compute.Settings) bool { return s == now || s.File != now.File || s.Dataset != now.Dataset })
	if len(m.sound) > 0 {
		m.scene.Settings = m.sound[len(m.sound)-1]
	}
	return len(m.sound) > 0
}

func (m *Model) nextSymmetry() {
	next := cycle([]graph.Symmetry{graph.Union, graph.Mutual, graph.Mean, graph.None}, m.scene.Settings.Symmetry(), 1)
	m.say(string(next) + ": " + next.Meaning() + ".")
	m.change(func(s *compute.Settings) { s.Symmetrize = next })
}

func (m *Model) nextKernel() {
	if !m.hasDistances() {
		m.say("This graph came with its weights, so no kernel applies.")
		return
	}
	next := compute.Perplexity
	if m.scene.Settings.Kernel == next {
		next = compute.Gaussian
	}
	m.say("Kernel: " + string(next) + ".")
	m.change(func(s *compute.Settings) { s.UseKernel(next) })
}

// reset goes back to the opening settings, but stays on the data that is open.
func (m *Model) reset() {
	fresh, now := m.config.Settings, m.scene.Settings
	if now.File != fresh.File || now.Dataset != fresh.Dataset {
		fresh = fresh.WithSource(now.Source)
		fresh.K, fresh.Points, fresh.Dims = 0, 0, 0
	}
	screen := m.scene.Screen
	m.scene = freshScene(fresh)
	m.scene.points, m.trail = m.data, nil
	m.showScreen(screen)
	m.say("Reset.")
}

// cycle is the item so many places after current, round the end.
func cycle[T comparable](items []T, current T, places int) T {
	return items[(slices.Index(items, current)+places+len(items))%len(items)]
}
