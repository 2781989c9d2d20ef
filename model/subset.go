package model

import (
	"fmt"
	"slices"
	"strings"

	"knnrank/compute"
	"knnrank/compute/words"
	"knnrank/views"
)

// membership says of each of n points whether it is one of the members.
func membership(members []int32, n int) []bool {
	include := make([]bool, n)
	for _, point := range members {
		include[point] = true
	}
	return include
}

func (m *Model) showSubset(subset views.Subset) {
	m.showScreen(views.Explore)
	subset.Include = membership(subset.Points, m.data.Len())
	m.scene.Subset = &subset
	m.say("Showing " + words.Count(len(subset.Points), "point") + "; esc shows all again.")
}

func (m *Model) pickLabel() {
	if m.data == nil || m.data.Labels == nil {
		m.say("This data has no labels. :labels COLUMN chooses some.")
		return
	}
	show := func(name string) {
		if err := m.showLabel(name); err != nil {
			m.complain(err)
		}
	}
	d, labels := m.openPrompt("label: ", "", show), m.data.Labels
	counts := make([]int, len(labels.Names))
	for _, label := range labels.Of {
		if label >= 0 {
			counts[label]++
		}
	}
	d.title, d.choices = "Show only", func() (choices []choice) {
		typed := strings.ToLower(d.editor.String())
		for label, name := range labels.Names {
			if len(choices) < mostChoices && strings.Contains(strings.ToLower(name), typed) {
				item := views.Item{Label: name, Detail: words.Count(counts[label], "point"), Current: name == m.shownLabel()}
				choices = append(choices, choice{item, func() { show(name) }, name})
			}
		}
		return choices
	}
}

func (m *Model) shownLabel() string {
	if m.scene.Subset == nil {
		return ""
	}
	return m.scene.Subset.Label
}

// showLabel shows only one label's points, or all for "".
func (m *Model) showLabel(name string) error {
	if name == "" {
		m.scene.Subset = nil
		return nil
	}
	var points []int32
	if labels := m.data.Labels; labels != nil && slices.Contains(labels.Names, name) {
		wanted := int32(slices.Index(labels.Names, name))
		for point, label := range labels.Of {
			if label == wanted {
				points = append(points, int32(point))
			}
		}
	}
	if points == nil {
		return fmt.Errorf("no point of %s has the label %q", m.data.Name, name)
	}
	m.showSubset(views.Subset{Title: "Label " + name, Label: name, Points: points})
	return nil
}

// graphOnly clears the settings that no finding depends on.
func graphOnly(s compute.Settings) compute.Settings {
	s.Alpha, s.From, s.Layout, s.Balance = 0, "", "", false
	return s
}

// dropOutdatedSubset shows all points again once a finding may no longer hold.
func (m *Model) dropOutdatedSubset() {
	if s := m.scene.Subset; s != nil && s.Basis != nil && *s.Basis != graphOnly(m.scene.Settings) {
		m.scene.Subset = nil
	}
}
