package model

import (
	tea "github.com/charmbracelet/bubbletea"

	"knnrank/views"
)

// showHelp lists the keys that apply now before the others.
func (m *Model) showHelp() {
	applying := helpSections(m.keys, func(b binding) bool { return m.has(b) && b.section.applies(m) })
	others := helpSections(m.keys, func(b binding) bool { return m.has(b) && !b.section.applies(m) })
	m.help = &views.Help{Sections: append(applying, others...)}
}

func (m *Model) onHelpKey(msg tea.KeyMsg) {
	lines, scrolls := map[string]int{"up": -1, "down": 1, "pgup": -m.height / 2, "pgdown": m.height / 2, " ": m.height / 2}[msg.String()]
	if !scrolls {
		m.help = nil
		return
	}
	m.help.Scroll = min(max(m.help.Scroll+lines, 0), m.layoutProps().HelpOverflow(m.help.Sections))
}

// KeyReference is every key, by section.
func KeyReference() []views.HelpSection {
	return helpSections(bindings(), func(binding) bool { return true })
}

func helpSections(table []binding, include func(binding) bool) (sections []views.HelpSection) {
	for _, b := range table {
		if !include(b) {
			continue
		}
		if len(sections) == 0 || sections[len(sections)-1].Title != b.section.title {
			sections = append(sections, views.HelpSection{Title: b.section.title})
		}
		last := &sections[len(sections)-1]
		last.Hints = append(last.Hints, views.Hint{Keys: b.label, Text: b.help})
	}
	return sections
}

// hints lists the keys that work now and that no earlier row takes.
func (m *Model) hints() (hints []views.Hint) {
	switch {
	case m.dialog != nil && m.dialog.choices == nil:
		return []views.Hint{{Keys: "esc", Text: "close"}}
	case m.dialog != nil:
		return []views.Hint{{Keys: "↑↓", Text: "choose"}, {Keys: "enter", Text: "pick"}, {Keys: "esc", Text: "close"}}
	case m.help != nil:
		return []views.Hint{{Keys: "↑↓", Text: "scroll"}, {Keys: "esc", Text: "close"}}
	}
	for i, b := range m.keys {
		if b.hint == "" {
			continue
		}
		if taker, _ := m.bindingFor(b.keys[0]); taker == &m.keys[i] {
			hints = append(hints, views.Hint{Keys: b.label, Text: b.hint})
		}
	}
	return hints
}
