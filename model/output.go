package model

import (
	"errors"
	"io"
	"os"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"knnrank/compute"
	"knnrank/compute/export"
	"knnrank/views"
)

// content prepares something to take away. path is where it will go, or "" for the clipboard.
type content func(r *compute.Request, path string) (write func(io.Writer) error, err error)

// output is one export or copy.
type output struct {
	what      string
	content   content
	path      string
	overwrite bool
	thenQuit  bool
}

// delivered is the text for the clipboard, if that is where an output goes.
type delivered string

var errExists = errors.New("the file exists")

func (m *Model) send(o *output) {
	if m.jobs.output.busy() {
		m.complain(errors.New("an export is still being written: wait for it, or stop it with esc"))
		return
	}
	settings := m.scene.Settings
	m.jobs.output.want(m.work, o, func(r *compute.Request) (delivered, error) {
		if o.path != "" {
			if err := settings.CheckOutput(o.path, os.Stdin); err != nil {
				return "", err
			}
			if _, err := os.Lstat(o.path); err == nil && !o.overwrite {
				return "", errExists
			}
		}
		write, err := o.content(r, o.path)
		if err != nil {
			return "", err
		}
		if o.path != "" {
			return "", export.ToFile(r.Context(), o.path, write)
		}
		var text strings.Builder
		err = write(&text)
		return delivered(text.String()), err
	})
}

// deliver reports on an output that has finished.
func (m *Model) deliver() {
	j := &m.jobs.output
	if !j.current() {
		return
	}
	o, text, err := j.finished, j.value, j.err
	j.forget()
	switch {
	case errors.Is(err, errExists):
		m.openMenu("Overwrite?",
			choice{Item: views.Item{Label: "no", Detail: "choose another name"}, pick: func() { m.askPath(*o) }},
			choice{Item: views.Item{Label: "yes", Detail: "replace it"}, pick: func() { m.send(&output{what: o.what, content: o.content, path: o.path, overwrite: true}) }})
		m.dialog.intro = []string{o.path + " exists."}
	case err != nil:
		m.complain(err)
	case o.thenQuit:
		m.quit()
	case o.path != "":
		m.say("Wrote " + o.what + " to " + o.path + ".")
	default:
		m.work.issue(func() tea.Msg { return CopyMsg(text) })
		m.say("Copied " + o.what + ".")
	}
}

// quitAfterExport lets a file that is being written finish. If that fails, the explorer stays to say so.
func (m *Model) quitAfterExport() {
	j := &m.jobs.output
	if !j.busy() || j.wanted.path == "" {
		m.quit()
		return
	}
	j.wanted.thenQuit = true
	m.say("Quitting once " + j.wanted.path + " is written; ctrl+c abandons it.")
}

func (m *Model) askPath(o output) {
	m.openPrompt("write "+o.what+" to: ", o.path, func(path string) {
		if path != "" {
			m.send(&output{what: o.what, content: o.content, path: expandHome(path)})
		}
	})
}
