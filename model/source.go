package model

import (
	"cmp"
	"fmt"
	"path/filepath"

	"knnrank/compute"
	"knnrank/compute/dataset"
	"knnrank/views"
)

func (m *Model) openSource(source compute.Source) {
	if m.change(func(s *compute.Settings) { *s = s.WithSource(source) }) {
		m.endLesson()
	}
}

func (m *Model) pickDataset() {
	var choices []choice
	now, home := m.scene.Settings, m.config.Settings
	if home.File != "" {
		choices = append(choices, choice{Item: views.Item{Label: filepath.Base(home.File), Detail: "what the explorer was opened on", Current: now.File == home.File}, pick: func() {
			m.scene.Settings = home
			m.endLesson()
		}})
	}
	for _, builtin := range dataset.Builtins() {
		item := views.Item{Label: builtin.Name, Detail: builtin.About, Current: now.File == "" && now.Dataset == builtin.Name}
		choices = append(choices, choice{Item: item, pick: func() { m.openSource(compute.Source{Dataset: builtin.Name}) }})
	}
	m.openMenu("Data", choices...)
}

func (m *Model) resizePoints(direction int) {
	builtin, _ := m.scene.Settings.Builtin()
	now := cmp.Or(m.scene.Settings.Points, builtin.Points)
	if next, ok := m.halveOrDouble(builtin.Sized, now, direction, 4, 2_000_000); ok {
		m.change(func(s *compute.Settings) { s.Points, s.From = next, "" })
	}
}

func (m *Model) resizeDimensions(direction int) {
	builtin, _ := m.scene.Settings.Builtin()
	now := cmp.Or(m.scene.Settings.Dims, builtin.Dims)
	if next, ok := m.halveOrDouble(builtin.Dimensioned, now, direction, max(builtin.MinDims, 1), 4096); ok {
		m.change(func(s *compute.Settings) { s.Dims = next })
	}
}

// halveOrDouble is the next size of a generated data set. If there is none, it says why.
func (m *Model) halveOrDouble(adjustable bool, now, direction, least, most int) (next int, ok bool) {
	next = now * 2
	if direction < 0 {
		next = now / 2
	}
	switch next = max(next, least); {
	case !adjustable:
		m.say("That is fixed for this data. Press d for the generated sets.")
	case next == now || next > max(most, now):
		m.say("That is as far as this key goes.")
	default:
		return next, true
	}
	return now, false
}

func (m *Model) reseed(direction int) {
	seed := uint64(uint32(int64(m.scene.Settings.Seed) + int64(direction)))
	if m.change(func(s *compute.Settings) { s.Seed = seed }) {
		m.say(fmt.Sprintf("Seed %d.", seed))
	}
}
