package views

import (
	"fmt"
	"slices"

	"knnrank/compute/rank"
	"knnrank/compute/words"
	"knnrank/themes"
	"knnrank/views/canvas"
	"knnrank/views/plot"
)

// agreement shows the overlap of the two rankings above the range of the weights.
func (d painter) agreement(a canvas.Area) {
	r, title := d.Result, "Overlap"
	if r != nil && r.Nearest != nil {
		title = "Against degree" // which the tables above no longer show
	}
	b := newBox(a, span(title, strong), false)
	if r == nil {
		d.waiting(b)
		return
	}
	page, gap := b.margined(), 0
	if page.H >= 14 {
		gap = 1
	}
	var y int
	if r.Agreement.Tied {
		page.Write(0, 0, "all tied", canvas.Bold(themes.Warning))
		why := span(r.WhyTied(), muted)
		if 1+len(page.Wrap(why, page.W)) > page.H {
			why = span("Compare says why: press ", muted).Add("2", accent)
		}
		y = page.WriteWrapped(1, why)
	} else {
		y = overlapBars(page, r.Agreement.Overlap, 2, gap)
		y = page.WriteWrapped(y, figure(figure(nil, "r", r.Agreement.Pearson), "ρ", r.Agreement.Spearman))
	}
	if page.H-y > 4 {
		y++
	}
	d.weights(page.Sub(0, y, page.W, page.H))
}

// figure adds a named correlation to a line.
func figure(line canvas.Spans, name string, value float64) canvas.Spans {
	if len(line) > 0 {
		name = " " + name
	}
	return line.Add(name+themes.Glue, muted).Add(fmt.Sprintf("%.3f", value), strong)
}

// overlapBars returns the line after the last bar.
func overlapBars(a canvas.Area, overlaps []rank.Overlap, decimals, gap int) (y int) {
	for _, overlap := range overlaps {
		a.Write(0, y, fmt.Sprintf("top-%d", overlap.M), muted)
		x := a.Write(7, y, fmt.Sprintf("%.*f", decimals, overlap.Share), strong) + 1
		if track := a.Sub(x, y, a.W, 1); gap > 0 {
			plot.Gauge(track, overlap.Share, themes.Accent)
		} else {
			track.Repeat(0, 0, track.W, '─', canvas.In(themes.Border))
			plot.Bar(track, overlap.Share, themes.Accent)
		}
		y += 1 + gap
	}
	return y
}

// weights shows what σ does: the range of the edge weights, over their histogram from 0 to the heaviest.
func (d painter) weights(a canvas.Area) {
	g := d.Result.Graph
	limits := words.Short(g.MinWeight, 2) + "–" + words.Short(g.MaxWeight, 2)
	name := "weights "
	if a.Measure(name+limits) > a.W {
		name = "w "
	}
	x := a.WriteSpans(0, 0, span(name, muted).Add(limits, strong))
	if d.Result.SigmaIsIdle() && x+5 <= a.W {
		a.Write(x+1, 0, "flat", canvas.In(themes.Warning))
	}
	if a.H < 2 || a.W < 4 {
		return
	}
	bars := a.Sub(0, 1, a.W, max(a.H-2, 1))
	counts := make([]int, bars.W)
	for bin, count := range d.Result.WeightCounts {
		counts[bin*bars.W/WeightBins] += count
	}
	bars.Repeat(0, bars.H-1, bars.W, '▁', canvas.In(themes.Border))
	for x, count := range counts {
		plot.Column(bars.Sub(x, 0, 1, bars.H), float64(count)/float64(slices.Max(counts)), themes.Muted)
	}
	a.Write(0, bars.H+1, "0", faint)
	a.WriteRight(a.W, bars.H+1, words.Short(g.MaxWeight, 2), faint)
}
