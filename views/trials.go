package views

import (
	"fmt"
	"math"
	"slices"

	"knnrank/compute/words"
	"knnrank/themes"
	"knnrank/views/canvas"
	"knnrank/views/plot"
)

// trying opens a panel of the trials, and reports whether any has been scored.
func (d painter) trying(a canvas.Area, title canvas.Spans) (box, bool) {
	b, t := newBox(a, title, false), d.Trials
	switch {
	case t == nil || t.Tried() == 0:
		d.waiting(b)
	case len(t.Scored) == 0 && t.Tied > 0:
		b.message(span("all tied", canvas.Bold(themes.Warning)), span("in every trial a score is the same for all points", muted))
	case len(t.Scored) > 0:
		return b, true
	}
	return b, false
}

func (d painter) means(a canvas.Area) {
	b, ready := d.trying(a, span("Mean overlap", strong))
	if !ready {
		return
	}
	t, gap := d.Trials, 0
	mean, page := t.Mean(), b.margined()
	if page.H >= 12 {
		gap, page = 1, b.Area.Area(b.Centre(b.W-6, 12))
	}
	b.note(words.Int(t.Tried()) + " of " + words.Int(t.Wanted))
	y := overlapBars(page, mean.Overlap, 3, gap)
	page.WriteSpans(0, y, span("r ", muted).Add(fmt.Sprintf("%.5f", mean.Pearson), strong).Add("  ρ ", muted).Add(fmt.Sprintf("%.5f", mean.Spearman), strong))
	y = page.WriteWrapped(y+1+gap, span(t.Describe()+".", muted))
	if len(mean.Overlap) > 0 {
		last := mean.Overlap[len(mean.Overlap)-1]
		y = page.WriteWrapped(y, span(fmt.Sprintf("By luck, top-%d would be %.2f.", last.M, float64(last.M)/float64(t.Points)), faint))
	}
	page.WriteWrapped(y, span(t.Skipped(), canvas.In(themes.Warning)))
}

func (d painter) pearson(a canvas.Area) {
	b, ready := d.trying(a, span("r", strong).Add(" of each trial", muted))
	if !ready {
		return
	}
	var trials, rs, running []float64
	total := 0.0
	for i, trial := range d.Trials.Scored {
		total += trial.Pearson
		trials, rs, running = append(trials, float64(i+1)), append(rs, trial.Pearson), append(running, total/float64(i+1))
	}
	chart := plot.NewChart(b.Area, plot.Axis{Max: float64(d.Trials.Wanted), Whole: true, Title: "trial"}, plot.Spanning(rs))
	if len(rs) > chart.W*chart.H/8 {
		chart.Dots(trials, rs, themes.Accent)
	} else {
		for i := range rs {
			chart.Mark(trials[i], rs[i], '•', themes.Accent)
		}
	}
	chart.Line(trials, running, themes.PageRank, plot.Solid)
	b.caption(key(key(nil, "•", "one trial", themes.Accent), "━", "mean so far", themes.PageRank))
}

// spreads has a histogram for each m: how many trials shared 0, 1, … m of their top m.
func (d painter) spreads(a canvas.Area) {
	b, ready := d.trying(a, span("Spread", strong).Add(" · trials by their overlap", muted))
	if !ready {
		return
	}
	overlaps := d.Trials.Scored[0].Overlap
	if len(overlaps) == 0 {
		b.message(span("an overlap needs at least 5 points in each trial", faint))
	}
	for i, overlap := range overlaps {
		counts := make([]int, overlap.M+1)
		for _, trial := range d.Trials.Scored {
			counts[int(math.Round(trial.Overlap[i].Share*float64(overlap.M)))]++
		}
		half := 0.5 / float64(overlap.M)
		chart := plot.NewChart(b.Area.Area(b.Rect.Column(i, len(overlaps)).Inset(1, 0)),
			plot.Axis{Min: -half, Max: 1 + half}, plot.Axis{Max: 1.15 * float64(slices.Max(counts)), Whole: true})
		chart.Histogram(counts, func(int) themes.Ink { return themes.Accent })
		chart.Write(1, 0, fmt.Sprintf("top-%d", overlap.M), strong)
	}
}
