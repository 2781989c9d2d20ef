package views

import (
	"fmt"
	"math"
	"slices"

	"knnrank/compute"
	"knnrank/compute/words"
	"knnrank/themes"
	"knnrank/views/canvas"
	"knnrank/views/plot"
)

// topicWidth is the column that the topics have to themselves on a wide panel.
const topicWidth = 13

// findingLines wraps a finding's sentence beside its topic or, in a narrow panel, after it.
func findingLines(a canvas.Area, f compute.Finding) []canvas.Spans {
	topic, sentence := strong, muted
	if f.Warning {
		topic, sentence = canvas.Bold(themes.Warning), text
	}
	if a.W < topicWidth+48 {
		return a.Wrap(span(f.Topic+": ", topic).Add(f.Text, sentence), a.W)
	}
	lines, lead := a.Wrap(span(f.Text, sentence), a.W-topicWidth), f.Topic
	for i, line := range lines {
		lines[i], lead = slices.Concat(span(fmt.Sprintf("%-*s", topicWidth, lead), topic), line), ""
	}
	return lines
}

// findings scrolls by whole findings, just enough to show the current one.
func (d painter) findings(a canvas.Area) {
	b := newBox(a, span("Findings", strong), d.Focus == FindingsList)
	if d.Health == nil {
		d.waiting(b)
		return
	}
	all := d.Health.Findings
	_, current := d.CurrentFinding()
	blocks, lines, warnings := make([][]canvas.Spans, len(all)), 0, 0
	for i, f := range all {
		blocks[i] = findingLines(b.Sub(3, 0, b.W-4, b.H), f)
		lines += len(blocks[i])
		if f.Warning {
			warnings++
		}
	}
	b.note(words.Count(warnings, "warning"))
	gap, first, below := 0, current, len(blocks[current])
	if lines+len(all)-1 <= b.H {
		gap = 1
	}
	for ; first > 0 && below+len(blocks[first-1]) <= b.H; first-- {
		below += len(blocks[first-1])
	}
	y := 0
	for i := first; i < len(all); i++ {
		block := b.Sub(0, y, b.W, len(blocks[i]))
		if y += len(blocks[i]) + gap; block.H < len(blocks[i]) {
			b.caption(span("more below", muted))
		}
		d.zone(block, LineZone, FindingsList, i)
		if i == current {
			block.Clear(themes.Highlight)
			block.Set(0, 0, '▸', accent)
		}
		if all[i].Warning {
			block.Set(1, 0, '!', canvas.Bold(themes.Warning))
		} else {
			block.Set(1, 0, '•', canvas.In(themes.Good))
		}
		for row, line := range blocks[i] {
			block.WriteSpans(3, row, line)
		}
	}
}

func (d painter) items(a canvas.Area) {
	f, _ := d.CurrentFinding()
	if f == nil {
		d.waiting(newBox(a, span("Points", strong), false))
		return
	}
	b := newBox(a, span(f.Topic, strong), d.Focus == ItemsList)
	if len(f.Points) == 0 {
		b.message(span("No points to single out.", faint), span("↑↓ picks another finding.", faint))
		return
	}
	_, cursor := d.Lines(ItemsList)
	var fields []field
	switch {
	case f.Groups != nil:
		fields = []field{{heading: "group size", text: func(i int) string { return words.Int(len(f.Groups[i])) }}}
	case f.Value != nil:
		fields = []field{{heading: f.Measure, text: func(i int) string { return countOrMeasure(f.Value(f.Points[i])) }}}
	}
	d.columns(b, d.listIn(ItemsList, len(f.Points), cursor), func(i int) string { return d.labelled(f.Points[i]) }, fields...)
}

func countOrMeasure(value float64) string {
	if value == math.Trunc(value) && value < 1e9 {
		return words.Int(int(value))
	}
	return words.Number(value, 3)
}

// hubness is the histogram of N_k. Its long tail is gathered into the last column.
func (d painter) hubness(a canvas.Area) {
	b := newBox(a, span("N_k", strong).Add(" · lists a point is in", muted), false)
	if d.Health == nil || d.Result == nil {
		d.waiting(b)
		return
	}
	k := max((len(d.Result.Lists.Index)+d.Data.Len()/2)/d.Data.Len(), 1) // an imported graph has only a mean
	counts := slices.Clone(d.Health.Histogram)
	if last := 4 * k; len(counts) > last+1 {
		for _, count := range counts[last+1:] {
			counts[last] += count
		}
		b.note(fmt.Sprintf("last column: %d to %s", last, words.Int(len(counts)-1)))
		counts = counts[:last+1]
	}
	chart := plot.NewChart(b.Area, plot.Axis{Min: -0.5, Max: float64(len(counts)) - 0.5, Whole: true, Title: "N_k"},
		plot.Axis{Max: 1.1 * float64(slices.Max(counts)), Whole: true})
	chart.Histogram(counts, func(listed int) themes.Ink {
		if listed == 0 || listed > 2*k {
			return themes.Warning
		}
		return themes.Accent
	})
	chart.Rule(float64(k), themes.Text)
	b.caption(span(fmt.Sprintf("skewness %.2f", d.Health.Skewness), muted).
		Add(fmt.Sprintf(" · Robin Hood %.2f", d.Health.RobinHood), muted).Add(" · ┊ k", text))
}
