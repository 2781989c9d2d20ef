package model

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"knnrank/views"
)

// dialog takes the keys while it is open. It is a menu, a prompt, or a prompt with suggestions.
type dialog struct {
	title   string
	banner  []string
	intro   []string
	choices func() []choice // nil for none; called afresh, so it may follow the text
	cursor  int             // −1 for none

	lead   string
	editor *editor
	// submit takes the text when Enter is pressed with no choice under the cursor.
	submit func(text string)

	dismiss  func()                // may be nil
	shortcut func(key string) bool // may be nil; reports whether it took the key
	click    tea.KeyType           // what a click on a choice stands for, if not Enter
	schedule func()                // may be nil; starts the work behind the choices
}

type choice struct {
	views.Item
	pick func()
	// fill is the prompt's text once this is chosen with Tab, or with Enter if there is no pick.
	fill string
}

func (m *Model) openMenu(title string, choices ...choice) {
	current := slices.IndexFunc(choices, func(c choice) bool { return c.Current })
	m.dialog = &dialog{title: title, choices: func() []choice { return choices }, cursor: max(current, 0)}
}

func (m *Model) openPrompt(lead, text string, submit func(string)) *dialog {
	m.dialog = &dialog{lead: lead, editor: newEditor(text), submit: submit, cursor: -1}
	return m.dialog
}

func (d *dialog) list() []choice {
	if d.choices == nil {
		return nil
	}
	return d.choices()
}

func (d *dialog) view() (prompt *views.Prompt, menu *views.Menu) {
	if e := d.editor; e != nil {
		prompt = &views.Prompt{Lead: d.lead, Before: string(e.text[:e.caret]), After: string(e.text[e.caret:])}
	}
	choices := d.list()
	if len(choices) == 0 && len(d.intro) == 0 {
		return prompt, nil
	}
	menu = &views.Menu{Title: d.title, Banner: d.banner, Intro: d.intro, Cursor: min(d.cursor, len(choices)-1)}
	for _, c := range choices {
		menu.Items = append(menu.Items, c.Item)
	}
	return prompt, menu
}

func (d *dialog) edit(msg tea.KeyMsg) {
	before := d.editor.String()
	d.editor.apply(msg)
	if d.editor.String() != before {
		d.cursor = -1
	}
}

func (m *Model) onDialogKey(msg tea.KeyMsg) {
	d, key := m.dialog, msg.String()
	choices := d.list()
	at := min(d.cursor, len(choices)-1)
	lines, moves := map[string]int{"up": -1, "down": 1, "pgup": -10, "pgdown": 10}[key]
	switch {
	case d.shortcut != nil && d.shortcut(key):
	case key == "esc", d.editor == nil && (key == "q" || len(choices) == 0):
		m.dialog = nil
		if d.dismiss != nil {
			d.dismiss()
		}
	case moves:
		d.cursor = min(max(at+lines, 0), len(choices)-1)
	case key == "tab" && len(choices) > 0 && choices[max(at, 0)].fill != "", key == "enter" && at >= 0 && choices[at].pick == nil:
		d.editor, d.cursor = newEditor(choices[max(at, 0)].fill), -1
	case key == "enter" && at >= 0:
		m.dialog = nil
		choices[at].pick()
	case key == "enter" && d.editor != nil:
		m.dialog = nil
		d.submit(strings.TrimSpace(d.editor.String()))
	case d.editor != nil:
		d.edit(msg)
	case msg.Type == tea.KeyRunes:
		d.jumpTo(choices, key)
	}
}

// jumpTo moves a menu's cursor to the next choice that starts with a letter.
func (d *dialog) jumpTo(choices []choice, letter string) {
	for ahead := range choices {
		if at := (d.cursor + 1 + ahead) % len(choices); strings.HasPrefix(strings.ToLower(choices[at].Label), letter) {
			d.cursor = at
			return
		}
	}
}

// mostChoices bounds the suggestions of a prompt: typing narrows them.
const mostChoices = 200
