package model

import (
	"path/filepath"
	"regexp"
	"strings"

	"knnrank/compute/words"
	"knnrank/themes"
)

// commandLine opens the explorer on this view again.
func (m *Model) commandLine() string {
	s := m.scene.Settings
	if m.config.Guest != nil {
		// Where the host keeps its files is no business of a visitor's.
		for _, path := range []*string{&s.File, &s.Names, &s.Labels, &s.Neighbours} {
			_, *path = filepath.Split(*path)
		}
	}
	line := append([]string{"knnrank"}, s.Arguments()...)
	for _, option := range ViewOptions() {
		if value := option.get(m); value != "" {
			line = append(line, "--"+option.Name, value)
		}
	}
	if m.look.Theme != themes.Auto {
		line = append(line, "--theme", m.look.Theme)
	}
	harmless := regexp.MustCompile(`^[\w@%+:,./-]+$`)
	for i, word := range line {
		if !harmless.MatchString(word) {
			line[i] = "'" + strings.ReplaceAll(words.Printable(word), "'", `'\''`) + "'"
		}
	}
	return strings.Join(line, " ")
}
