package views

import (
	"math"
	"strconv"
	"strings"

	"knnrank/compute"
	"knnrank/compute/dataset"
	"knnrank/compute/words"
	"knnrank/themes"
	"knnrank/views/canvas"
)

// titleBar names the data and the screens. The metric is never the part that gives way.
func (d painter) titleBar(a canvas.Area) {
	x := a.Write(1, 0, "knnrank", accent) + 2
	shape, details := "", d.modifiers()
	if d.Data != nil {
		shape = " · " + compute.Shape(d.Data)
	}
	name := a.Measure(d.Title)
	end := d.tabs(a, a.W-x-min(name, 24)-a.Measure(shape+details)-2) - 1
	if x+min(name, 12)+a.Measure(shape+details) > end {
		shape = ""
	}
	name = min(name, max(end-x-a.Measure(shape+details), 8))
	a.Sub(x, 0, name, 1).Write(0, 0, d.Title, strong)
	a.Sub(0, 0, end, 1).Write(x+name, 0, shape+details, muted)
}

// modifiers is the metric, and the settings that differ from the usual.
func (d painter) modifiers() string {
	s := d.Settings
	parts := []string{"", string(s.Metric)}
	if d.Data != nil && d.Data.Graph != nil {
		if parts[1] = strings.TrimSpace(d.Data.Graph.Metric + " distances"); d.Data.Graph.Values == dataset.Weights {
			parts[1] = "weights"
		}
	}
	switch symmetry := string(s.Symmetry()); symmetry {
	case "none":
		parts = append(parts, "directed")
	case "mutual", "mean":
		parts = append(parts, symmetry)
	}
	if d.Data != nil && d.Data.InputRows > d.Data.Len() {
		parts = append(parts, words.Int(d.Data.InputRows-d.Data.Len())+" left out")
	}
	if s.Balance {
		parts = append(parts, "balanced")
	}
	if s.Standardize {
		parts = append(parts, "standardized")
	}
	return strings.Join(parts, " · ")
}

// tabs names every screen if there is room, and else only the current one. It returns its first column.
func (d painter) tabs(a canvas.Area, room int) int {
	labels, width := make([]string, Screens), 0
	for _, named := range []bool{true, false} {
		width = 0
		for screen := range Screens {
			if labels[screen] = " " + strconv.Itoa(int(screen)+1); named || screen == d.Screen {
				labels[screen] += " " + screen.String() + " "
			}
			if !named && screen+1 == d.Screen {
				labels[screen] += " "
			}
			width += len(labels[screen])
		}
		if width <= room {
			break
		}
	}
	start := a.W - width - 1
	x := start
	for screen, label := range labels {
		tab := a.Sub(x, 0, len(label), 1)
		if Screen(screen) == d.Screen {
			tab.Write(0, 0, label, canvas.Style{Ink: themes.Accent, Paper: themes.Highlight, Bold: true})
		} else {
			tab.Write(tab.Write(0, 0, label[:2], muted), 0, label[2:], faint)
		}
		d.zone(tab, TabZone, 0, screen)
		x += len(label)
	}
	return start
}

// dialBar shows k, σ and α, and what graph they give. Sliders take the room that is left.
func (d painter) dialBar(a canvas.Area) {
	labels, used := make([]canvas.Spans, len(d.Dials)), 1
	for i, dial := range d.Dials {
		labels[i] = span(dial.Name+" ", accent).Add(dial.Value, strong)
		if dial.Note != "" {
			labels[i] = labels[i].Add(" "+dial.Note, faint)
		}
		used += a.MeasureSpans(labels[i]) + 2
	}
	status := d.status()
	for len(status) > 1 && used+a.MeasureSpans(status) >= a.W {
		status = status[1:]
	}
	a.WriteSpans(max(a.W-1-a.MeasureSpans(status), used), 0, status)

	// The track's length follows the screen, so that it holds still as the numbers change.
	track := min((a.W-68)/4, (a.W-1-used-a.MeasureSpans(status))/3-1, 16)
	x := 1
	for i, dial := range d.Dials {
		x = a.WriteSpans(x, 0, labels[i]) + 1
		if track >= 3 && !math.IsNaN(dial.Share) {
			knob := int(math.Round(min(max(dial.Share, 0), 1) * float64(track-1)))
			a.Repeat(x, 0, knob, '━', canvas.In(themes.Accent))
			a.Repeat(x+knob, 0, track-knob, '─', canvas.In(themes.Border))
			a.Set(x+knob, 0, '●', canvas.In(themes.Accent))
			d.zone(a.Sub(x, 0, track, 1), DialZone, 0, i)
			x += track + 1
		}
		x++
	}
}

// status lists its least important part first.
func (d painter) status() canvas.Spans {
	r := d.Result
	if r == nil {
		return nil
	}
	pieces := muted
	if r.Graph.Components > 1 {
		pieces = canvas.In(themes.Warning)
	}
	line := span(r.Size()+" · ", muted).Add(words.Count(r.Graph.Components, "component")+" · ", pieces)
	if d.Stale {
		return line.Add("stale", canvas.Bold(themes.Warning))
	}
	return line.Add(r.Provenance(), muted)
}
