package model

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"knnrank/compute/words"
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
	if d.editor.apply(msg); d.editor.String() != before {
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
		if m.dialog = nil; d.dismiss != nil {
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

// editor is a line of text. bubbles' own would do, but its paste key runs the
// host's clipboard program, which a visitor to a server must not be able to do.
type editor struct {
	text  []rune
	caret int
}

const longestLine = 4096

func newEditor(text string) *editor { return &editor{[]rune(text), len([]rune(text))} }

func (e *editor) String() string { return string(e.text) }

func (e *editor) apply(msg tea.KeyMsg) {
	cut := func(from, to int) {
		from, to = max(from, 0), min(to, len(e.text))
		e.text, e.caret = slices.Delete(e.text, from, to), from
	}
	switch msg.Type {
	case tea.KeyRunes, tea.KeySpace:
		typed := []rune(words.Printable(string(msg.Runes)))
		typed = typed[:min(len(typed), max(longestLine-len(e.text), 0))]
		e.text, e.caret = slices.Insert(e.text, e.caret, typed...), e.caret+len(typed)
	case tea.KeyBackspace, tea.KeyCtrlH:
		cut(e.caret-1, e.caret)
	case tea.KeyDelete, tea.KeyCtrlD:
		cut(e.caret, e.caret+1)
	case tea.KeyCtrlU:
		cut(0, e.caret)
	case tea.KeyCtrlK:
		cut(e.caret, len(e.text))
	case tea.KeyCtrlW:
		before := strings.TrimRight(string(e.text[:e.caret]), " /")
		cut(len([]rune(before[:strings.LastIndexAny(before, " /")+1])), e.caret)
	case tea.KeyLeft:
		e.caret = max(e.caret-1, 0)
	case tea.KeyRight:
		e.caret = min(e.caret+1, len(e.text))
	case tea.KeyHome, tea.KeyCtrlA:
		e.caret = 0
	case tea.KeyEnd, tea.KeyCtrlE:
		e.caret = len(e.text)
	}
}
