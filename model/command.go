package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"knnrank/compute"
	"knnrank/themes"
	"knnrank/views"
)

// setting is anything that the : prompt can set.
type setting struct {
	name, help string
	choices    []string
	current    string
	isSwitch   bool
	set        func(value string) error
	meaning    func(choice string) string // may be nil
}

var errGuestFiles = errors.New("visitors cannot choose files or columns")

func (m *Model) settings() (all []setting) {
	for _, o := range compute.Options() {
		all = append(all, setting{o.Name, o.Help, o.Choices, o.Get(m.scene.Settings), o.Argument == "", func(value string) error {
			return m.setOption(o, value)
		}, o.Meaning})
	}
	for _, o := range themes.Options() {
		all = append(all, setting{name: o.Name, help: o.Help, choices: o.Choices, isSwitch: o.Choices == nil, set: func(value string) error {
			look := m.look
			err := o.Set(&look, value)
			if err == nil {
				m.setLook(look)
			}
			return err
		}})
	}
	for _, o := range ViewOptions() {
		all = append(all, setting{name: o.Name, help: o.Help, choices: o.Choices, set: func(value string) error {
			m.setView(o, value, m.complain)
			return nil
		}})
	}
	return all
}

func (m *Model) setOption(option compute.Option, value string) error {
	if option.ReadsFiles && m.config.Guest != nil {
		return errGuestFiles
	}
	s := m.scene.Settings
	if option.Name == "dataset" {
		s = s.WithSource(compute.Source{})
	}
	if err := option.Set(&s, value); err != nil {
		return err
	}
	m.change(func(settings *compute.Settings) { *settings = s })
	return nil
}

func (m *Model) findSetting(name string) (setting, bool) {
	name = compute.OptionName(strings.ToLower(strings.TrimLeft(name, "-")))
	name = cmp.Or(map[string]string{"σ": "sigma", "α": "alpha"}[name], name)
	all := m.settings()
	at := slices.IndexFunc(all, func(s setting) bool { return s.name == name })
	if at < 0 {
		return setting{}, false
	}
	return all[at], true
}

// splitCommand accepts "k 30", "k=30" and "--k 30".
func splitCommand(line string) (name, value string, hasValue bool) {
	line = strings.TrimLeft(line, " ")
	at := strings.IndexAny(line, " =")
	if at < 0 {
		return line, "", false
	}
	return line[:at], strings.Trim(line[at:], " ="), true
}

func (m *Model) openCommand() {
	d := m.openPrompt(":", "", m.runCommand)
	d.title, d.choices = "Settings", func() []choice { return m.completions(d.editor.String()) }
}

func (m *Model) runCommand(line string) {
	name, value, _ := splitCommand(line)
	s, found := m.findSetting(name)
	switch {
	case line == "":
	case name == "q" || name == "quit":
		m.quitAfterExport()
	case !found:
		m.complain(fmt.Errorf("there is no setting %q: press : to list them", name))
	default:
		if s.isSwitch && value == "" {
			value = fmt.Sprint(s.current != "true")
		}
		if err := s.set(value); err != nil {
			m.complain(err)
		}
	}
}

// completions offers the settings that start with the text, and then the values of the one named.
func (m *Model) completions(line string) (choices []choice) {
	name, value, hasValue := splitCommand(line)
	if s, found := m.findSetting(name); found && hasValue {
		if choices = m.valuesOf(s, value); choices == nil {
			choices = []choice{{Item: views.Item{Label: s.name, Detail: s.help}, fill: line}}
		}
		return choices
	}
	for _, s := range m.settings() {
		if strings.HasPrefix(s.name, strings.TrimLeft(name, "-")) {
			choices = append(choices, choice{Item: views.Item{Label: s.name, Detail: s.help}, fill: s.name + " "})
		}
	}
	return choices
}

func (m *Model) valuesOf(s setting, prefix string) (choices []choice) {
	for _, value := range s.choices {
		if line := s.name + " " + value; strings.HasPrefix(value, prefix) {
			item := views.Item{Label: value, Current: value == s.current}
			if s.meaning != nil {
				item.Detail = s.meaning(value)
			}
			choices = append(choices, choice{item, func() { m.runCommand(line) }, line})
		}
	}
	return choices
}

// pickSetting offers a setting's values as a menu.
func (m *Model) pickSetting(name string) {
	s, _ := m.findSetting(name)
	choices := m.valuesOf(s, "")
	for i := range choices {
		choices[i].fill = ""
	}
	m.openMenu(capitalised(name), choices...)
}
