package model

import (
	"fmt"
	"path/filepath"

	"knnrank/compute"
	"knnrank/compute/dataset"
	"knnrank/views"
)

func (m *Model) openSource(source compute.Source) {
	if m.change(func(s *compute.Settings) { *s = s.WithSource(source) }) {
		m.scene.LessonStep = 0
	}
}

func (m *Model) pickDataset() {
	var choices []choice
	now, home := m.scene.Settings, m.config.Settings
	if home.File != "" {
		choices = append(choices, choice{Item: views.Item{Label: filepath.Base(home.File), Detail: "what the explorer was opened on", Current: now.File == home.File}, pick: func() {
			m.scene.Settings, m.scene.LessonStep = home, 0
		}})
	}
	for _, builtin := range dataset.Builtins() {
		item := views.Item{Label: builtin.Name, Detail: builtin.About, Current: now.File == "" && now.Dataset == builtin.Name}
		choices = append(choices, choice{Item: item, pick: func() { m.openSource(compute.Source{Dataset: builtin.Name}) }})
	}
	m.openMenu("Data", choices...)
}

// resize changes the number of points, or of dimensions, of a generated data set.
func (m *Model) resize(dimensions bool, direction int) {
	builtin, _ := m.scene.Settings.Builtin()
	now, least, most, allowed := m.scene.Settings.Points, 4, 2_000_000, builtin.Sized
	if now == 0 {
		now = builtin.Points
	}
	if dimensions {
		if now, least, most, allowed = m.scene.Settings.Dims, max(builtin.MinDims, 1), 4096, builtin.Dimensioned; now == 0 {
			now = builtin.Dims
		}
	}
	next := now * 2
	if direction < 0 {
		next = now / 2
	}
	switch next = max(next, least); {
	case !allowed:
		m.say("That is fixed for this data. Press d for the generated sets.")
	case next == now || next > max(most, now):
		m.say("That is as far as this key goes.")
	case dimensions:
		m.change(func(s *compute.Settings) { s.Dims = next })
	default:
		m.change(func(s *compute.Settings) { s.Points, s.From = next, "" })
	}
}

func (m *Model) reseed(direction int) {
	seed := uint64(uint32(int64(m.scene.Settings.Seed) + int64(direction)))
	if m.change(func(s *compute.Settings) { s.Seed = seed }) {
		m.say(fmt.Sprintf("Seed %d.", seed))
	}
}
