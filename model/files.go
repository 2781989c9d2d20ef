package model

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"knnrank/compute"
	"knnrank/compute/dataset"
	"knnrank/views"
)

// entry is a folder, or a file that may hold data.
type entry struct {
	name     string
	isFolder bool
}

// expandHome does for a typed path what a shell would.
func expandHome(path string) string {
	home, err := os.UserHomeDir()
	if rest, found := strings.CutPrefix(path, "~/"); found && err == nil {
		return home + string(filepath.Separator) + rest
	}
	return path
}

func readFolder(folder string) (entries []entry) {
	found, _ := os.ReadDir(cmp.Or(folder, ".")) // a folder that cannot be read just has nothing to suggest
	for _, file := range found {
		info, err := os.Stat(filepath.Join(folder, file.Name()))
		readable := slices.ContainsFunc(dataset.Extensions(), func(ending string) bool { return strings.HasSuffix(strings.ToLower(file.Name()), ending) })
		if err == nil && (info.IsDir() || readable) {
			entries = append(entries, entry{file.Name(), info.IsDir()})
		}
	}
	return entries
}

func (m *Model) openFile(path string) {
	if path != "" {
		m.openings++
		m.openSource(compute.Source{File: expandHome(path), Opening: m.openings, Dataset: m.config.Settings.Dataset})
	}
}

// openFilePicker is a prompt for a path, which suggests what is in the folder typed so far.
func (m *Model) openFilePicker() {
	start, _ := filepath.Split(m.scene.Settings.File)
	d, j := m.openPrompt("open: ", start, m.openFile), &m.jobs.folder
	j.forget()
	d.schedule = func() {
		folder, _ := filepath.Split(d.editor.String())
		j.want(m.work, folder, func(*compute.Request) ([]entry, error) { return readFolder(expandHome(folder)), nil })
	}
	d.title, d.choices = "Open a file", func() (choices []choice) {
		folder, prefix := filepath.Split(d.editor.String())
		for _, e := range j.value {
			hidden := strings.HasPrefix(e.name, ".") && prefix == ""
			if folder != j.finished || hidden || !strings.HasPrefix(e.name, prefix) || len(choices) == mostChoices {
				continue
			}
			c := choice{Item: views.Item{Label: e.name}, fill: folder + e.name}
			if e.isFolder {
				c.Label, c.fill = c.Label+"/", c.fill+"/"
			} else {
				c.pick = func() { m.openFile(folder + e.name) }
			}
			choices = append(choices, c)
		}
		return choices
	}
}
