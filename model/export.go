package model

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"knnrank/compute"
	"knnrank/compute/export"
	"knnrank/compute/report"
	"knnrank/compute/words"
	"knnrank/views"
	"knnrank/views/picture"
)

// topRows is how many lines "the top of PageRank" has.
const topRows = 100

func (m *Model) openExport() {
	if !m.needData() {
		return
	}
	stem, _, _ := strings.Cut(strings.ReplaceAll(m.data.Name, " ", "-"), ".")
	var choices []choice
	offer := func(label, detail, ending string, prepare func() content) {
		choices = append(choices, choice{Item: views.Item{Label: label, Detail: detail}, pick: func() {
			m.askPath(output{what: label, content: prepare(), path: words.Printable(stem) + ending})
		}})
	}
	s, selection := m.scene.Settings, m.selection()
	offer("scores", "every row, to merge onto the source by id", "-scores.csv", func() content { return scores(s, nil) })
	offer("top of PageRank", fmt.Sprintf("the first %d lines of that table", topRows), "-top.csv", func() content { return scores(s, m.topOfTable()) })
	if selection != nil {
		offer("selection", "the scores of "+words.Count(len(selection), "point"), "-selection.csv", func() content {
			return scores(s, func(*compute.Result) []int32 { return selection })
		})
	}
	offer("neighbour lists", "a line per neighbour, with distance and weight", "-neighbours.csv", func() content { return neighbourLists(s) })
	offer("graph", "the weights that are ranked: .npz, .mtx or .csv", "-graph.npz", func() content { return graphFile(s, false) })
	if m.hasDistances() {
		offer("distances", "squared distances, for --neighbours", "-distances.npz", func() content { return graphFile(s, true) })
	}
	offer("picture", "this screen as .png or .txt", ".png", func() content { return pictureOf(m.Frame()) })
	offer("command line", "a script that reproduces this view", ".sh", func() content { return plainText(m.commandLine() + "\n") })
	m.openMenu("Export", choices...)
}

func (m *Model) openCopy() {
	if !m.needData() {
		return
	}
	var choices []choice
	offer := func(label, detail string, c content) {
		choices = append(choices, choice{Item: views.Item{Label: label, Detail: detail}, pick: func() { m.send(&output{what: "the " + label, content: c}) }})
	}
	if m.scene.Selected != views.NoPoint {
		name := words.Printable(compute.PointName(m.data, m.scene.Selected))
		offer("name", name, plainText(name))
	}
	offer("table", fmt.Sprintf("the top %d by PageRank, as CSV", topRows), scores(m.scene.Settings, m.topOfTable()))
	offer("command line", m.commandLine(), plainText(m.commandLine()))
	m.openMenu("Copy", choices...)
}

// selection is the points singled out or, failing that, the selected point and its neighbours.
func (m *Model) selection() []int32 {
	switch s := m.scene; {
	case s.Subset != nil:
		return s.Subset.Points
	case s.Selected != views.NoPoint:
		return slices.Concat([]int32{s.Selected}, m.content().Neighbours())
	}
	return nil
}

func (m *Model) topOfTable() func(*compute.Result) []int32 {
	subset := m.scene.Subset
	return func(result *compute.Result) []int32 {
		points := listing(result, result.PageRank, subset).Points
		return points[:min(len(points), topRows)]
	}
}

// The contents run the pipeline themselves, so they are never of a stale result.

func table(s compute.Settings, tabulate func(*compute.Request, *compute.Result) (export.Table, error)) content {
	return func(r *compute.Request, path string) (func(io.Writer) error, error) {
		if path != "" && !strings.EqualFold(filepath.Ext(path), ".csv") {
			return nil, fmt.Errorf("%s: a table is written as CSV, so its name must end in .csv", path)
		}
		result, err := r.Run(s)
		if err != nil {
			return nil, err
		}
		rows, err := tabulate(r, result)
		return func(w io.Writer) error { return export.CSV(w, rows) }, err
	}
}

func scores(s compute.Settings, choose func(*compute.Result) []int32) content {
	return table(s, func(r *compute.Request, result *compute.Result) (export.Table, error) {
		var points []int32
		if choose != nil {
			points = choose(result)
		}
		health, err := r.Health(result)
		return report.Scores(result, health, nil, points), err
	})
}

func neighbourLists(s compute.Settings) content {
	return table(s, func(_ *compute.Request, result *compute.Result) (export.Table, error) {
		return report.NeighbourLists(result), nil
	})
}

func graphFile(s compute.Settings, distances bool) content {
	return func(r *compute.Request, path string) (func(io.Writer) error, error) {
		write, err := export.GraphWriter(path)
		if err != nil {
			return nil, err
		}
		result, err := r.Run(s)
		if err != nil {
			return nil, err
		}
		if !distances {
			return func(w io.Writer) error { return write(w, result.File()) }, nil
		}
		file, err := r.DistancesFile(result.Neighbours, s)
		return func(w io.Writer) error { return write(w, file) }, err
	}
}

func pictureOf(frame *views.Frame) content {
	return func(_ *compute.Request, path string) (func(io.Writer) error, error) {
		write, err := picture.Writer(path)
		return func(w io.Writer) error { return write(w, frame.Canvas) }, err
	}
}

func plainText(text string) content {
	return func(*compute.Request, string) (func(io.Writer) error, error) {
		return func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		}, nil
	}
}
