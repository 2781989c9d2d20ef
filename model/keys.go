package model

import (
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"knnrank/views"
)

// binding is one row of the key table, which drives dispatch, the hints, the help and the manual.
type binding struct {
	section *section
	keys    []string // as bubbletea names them
	label   string   // the keys as they are shown
	help    string
	hint    string // for the bottom line; empty to leave it to the help
	// do gets the place of the pressed key in keys.
	do func(m *Model, key int)
	// local keys touch the host's files or process, so guests do not have them.
	local bool
	// personal keys change only how things look, so a student who presses one still follows.
	personal bool
}

// section is bindings that apply together.
type section struct {
	title   string
	applies func(*Model) bool
	// offered, if set, says whether this explorer has the section at all.
	offered func(*Model) bool
}

func bind(keys, label, help, hint string, do func(m *Model, key int)) binding {
	return binding{keys: strings.Split(keys, "|"), label: label, help: help, hint: hint, do: do}
}

// press adapts an action that takes no argument.
func press(action func(*Model)) func(*Model, int) { return func(m *Model, _ int) { action(m) } }

// either adapts an action for pairs of keys, of which the first lowers and the second raises.
func either(action func(m *Model, direction int)) func(*Model, int) {
	return func(m *Model, key int) { action(m, key%2*2-1) }
}

// arrows adapts an action for the keys left, right, up and down.
func arrows(action func(m *Model, dx, dy int)) func(*Model, int) {
	return func(m *Model, key int) { action(m, []int{-1, 1, 0, 0}[key%4], []int{0, 0, -1, 1}[key%4]) }
}

func (b binding) onlyLocal() binding {
	b.local = true
	return b
}

func (b binding) keepsFollowing() binding {
	b.personal = true
	return b
}

func (s section) with(rows ...binding) []binding {
	for i := range rows {
		rows[i].section = &s
	}
	return rows
}

func (m *Model) has(b binding) bool {
	return (!b.local || m.config.Guest == nil) && (b.section.offered == nil || b.section.offered(m))
}

// bindingFor finds the first row of the table that takes a key now.
func (m *Model) bindingFor(key string) (b *binding, place int) {
	for i := range m.keys {
		b := &m.keys[i]
		if place := slices.Index(b.keys, key); place >= 0 && m.has(*b) && b.section.applies(m) {
			return b, place
		}
	}
	return nil, 0
}

func (m *Model) onKey(msg tea.KeyMsg) {
	m.work.lastKey = time.Now()
	switch {
	case msg.Paste:
		// Pasted text is never taken for commands.
		if m.dialog != nil && m.dialog.editor != nil {
			m.dialog.edit(msg)
		}
	case msg.Alt:
		// Esc and a key in quick succession, as over a slow link, arrive as Alt and that key.
		msg.Alt = false
		m.onKey(tea.KeyMsg{Type: tea.KeyEsc})
		m.onKey(msg)
	case msg.Type == tea.KeyRunes && len(msg.Runes) > 1:
		for _, r := range msg.Runes {
			m.onKey(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
		}
	default:
		m.dispatch(msg)
	}
}

func (m *Model) dispatch(msg tea.KeyMsg) {
	m.notice = views.Notice{}
	interrupts := msg.Type == tea.KeyCtrlC || msg.Type == tea.KeyCtrlZ
	switch b, place := m.bindingFor(msg.String()); {
	case m.dialog != nil && !interrupts:
		m.onDialogKey(msg)
	case m.help != nil && !interrupts:
		m.onHelpKey(msg)
	case b != nil:
		m.class.following = m.class.following && b.personal
		b.do(m, place)
	case m.config.Guest != nil && slices.ContainsFunc(m.keys, func(b binding) bool { return b.local && b.keys[0] == msg.String() }):
		m.say("That key is for the host alone. y copies to your clipboard.")
	}
}
