package views

import (
	"fmt"
	"slices"

	"knnrank/compute/words"
	"knnrank/themes"
	"knnrank/views/canvas"
	"knnrank/views/plot"
)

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
		topic, sentence := strong, muted
		if f.Warning {
			topic, sentence, warnings = canvas.Bold(themes.Warning), text, warnings+1
		}
		blocks[i] = b.Wrap(span(f.Topic+" ", topic).Add(f.Text, sentence), b.W-4)
		lines += len(blocks[i])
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
		b.message(span("This finding singles out no points.", faint), span("↑↓ goes to the others.", faint))
		return
	}
	_, cursor := d.Lines(ItemsList)
	var fields []field
	switch {
	case f.Groups != nil:
		fields = []field{{heading: "group size", text: func(i int) string { return words.Int(len(f.Groups[i])) }}}
	case f.Value != nil:
		fields = []field{{heading: f.Measure, text: func(i int) string { return words.Short(f.Value(f.Points[i]), 3) }}}
	}
	d.columns(b, d.listIn(ItemsList, len(f.Points), cursor), func(i int) string { return d.labelled(f.Points[i]) }, fields...)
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
