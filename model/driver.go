package model

import (
	"fmt"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
)

// Driver runs a model without a terminal, for snapshots and tests.
type Driver struct {
	*Model
	// Copied is the last text that the model sent to the clipboard.
	Copied string

	messages chan tea.Msg
}

// Drive starts a model.
func Drive(m *Model) *Driver {
	d := &Driver{Model: m, messages: make(chan tea.Msg)}
	d.start(m.Init())
	return d
}

func (d *Driver) start(command tea.Cmd) {
	if command == nil {
		return
	}
	go func() {
		select {
		case d.messages <- command():
		case <-d.work.ctx.Done():
		}
	}()
}

// Send applies a message, and starts its commands without waiting for them.
func (d *Driver) Send(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.BatchMsg:
		for _, command := range msg {
			d.start(command)
		}
	case CopyMsg:
		d.Copied = string(msg)
	default:
		_, command := d.Update(msg)
		d.start(command)
	}
}

// Next applies the next message that a command sends.
func (d *Driver) Next() error {
	select {
	case msg := <-d.messages:
		d.Send(msg)
		return d.Err()
	case <-d.work.ctx.Done():
		return d.work.ctx.Err()
	}
}

// Settle runs until the frame is final.
func (d *Driver) Settle() error {
	for d.Busy() {
		if err := d.Next(); err != nil {
			return err
		}
	}
	return d.Err()
}

// Type presses keys, written as ParseKeys takes them, and settles after each.
func (d *Driver) Type(keys string) error {
	presses, err := ParseKeys(keys)
	for ; err == nil && len(presses) > 0; presses = presses[1:] {
		if err = d.Settle(); err == nil {
			d.Send(presses[0])
		}
	}
	if err != nil {
		return err
	}
	return d.Settle()
}

// ParseKeys reads key presses: a character stands for itself, and other keys
// are named in angle brackets, as in "KK<down><enter>". <lt> is the bracket.
func ParseKeys(keys string) (presses []tea.KeyMsg, err error) {
	named := map[string]tea.KeyMsg{"lt": {Type: tea.KeyRunes, Runes: []rune{'<'}}, "space": {Type: tea.KeySpace, Runes: []rune{' '}}}
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		named[kind.String()] = tea.KeyMsg{Type: kind}
	}
	for keys != "" {
		r, size := utf8.DecodeRuneInString(keys)
		press := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}
		switch r {
		case ' ':
			press = named["space"]
		case '<':
			name, _, closed := strings.Cut(keys[1:], ">")
			var known bool
			if press, known = named[strings.ToLower(name)]; !known || !closed || name == "" || name == "runes" {
				return nil, fmt.Errorf("there is no key <%s>: try <enter>, <esc>, <down>, <pgdown>, <tab> or <lt>", name)
			}
			size = len(name) + len("<>")
		}
		presses, keys = append(presses, press), keys[size:]
	}
	return presses, nil
}
