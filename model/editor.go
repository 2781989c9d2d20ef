package model

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"knnrank/compute/words"
)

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
