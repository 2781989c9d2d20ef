package views

import (
	"math"

	"knnrank/compute/words"
	"knnrank/themes"
	"knnrank/views/canvas"
	"knnrank/views/plot"
)

func (d painter) versus(a canvas.Area) {
	b := newBox(a, span("PageRank", canvas.Bold(themes.PageRank)).Add(" against ", muted).Add("degree", canvas.Bold(themes.Degree)), false)
	if d.Versus == nil || d.Result == nil {
		d.waiting(b)
		return
	}
	x, y := d.Versus.XAxis, d.Versus.YAxis
	x.Title, y.Title = "degree", "PageRank"
	inside := plot.WithAxes(b.Area, plot.Gutter, x, y).Area
	d.zone(inside, PlotZone, VersusPanel, 0)
	picture := d.Versus.Draw(inside)
	identity := []float64{min(picture.XAxis.Min, picture.YAxis.Min), max(picture.XAxis.Max, picture.YAxis.Max)}
	picture.Guide(identity, identity)
	b.note("dotted: equal")
	d.light(picture, false)
	d.nameBest(picture, d.Versus)

	agreement := d.Result.Agreement
	if agreement.Tied {
		b.caption(span("all tied", canvas.Bold(themes.Warning)))
		return
	}
	line := figure(figure(nil, "r", agreement.Pearson), "ρ", agreement.Spearman)
	if d.Comparison != nil && !math.IsNaN(d.Comparison.Kendall) {
		line = figure(line, "τ", d.Comparison.Kendall)
	}
	b.caption(line)
}

// comparing opens a panel that needs the comparison, and reports whether there is one to draw.
func (d painter) comparing(a canvas.Area, title canvas.Spans, focused bool) (box, bool) {
	b := newBox(a, title, focused)
	switch {
	case d.Result != nil && d.Result.Agreement.Tied:
		d.tied(b)
	case d.Result == nil || d.Comparison == nil:
		d.waiting(b)
	default:
		return b, true
	}
	return b, false
}

func (d painter) overlapCurve(a canvas.Area) {
	b, ready := d.comparing(a, span("Overlap", strong).Add(" of the top m", muted), false)
	if !ready {
		return
	}
	n := float64(d.Data.Len())
	var ms, shares, chance []float64
	for _, overlap := range d.Comparison.Overlap {
		ms, shares, chance = append(ms, float64(overlap.M)), append(shares, overlap.Share), append(chance, float64(overlap.M)/n)
	}
	chart := plot.NewChart(b.Area, plot.Axis{Min: 1, Max: n, Log: n > 200, Whole: true, Title: "m"}, plot.Axis{Max: 1})
	chart.Line(ms, shares, themes.Accent, plot.Solid)
	chart.Guide(ms, chance)
	b.caption(key(key(nil, "━", "shared", themes.Accent), "┈", "by chance", themes.Faint))
}

func (d painter) movers(a canvas.Area) {
	b, ready := d.comparing(a, span("Biggest movers", strong).Add(" in rank", muted), false)
	if !ready {
		return
	}
	r := d.Result
	points, cursor := d.Lines(MoversList)
	if len(points) == 0 {
		b.message(span("the two rankings are the same", muted))
		return
	}
	place := func(positions []int32) func(int) string {
		return func(i int) string { return words.Int(int(positions[points[i]]) + 1) }
	}
	gained := func(i int) int { return int(r.Degree.Position[points[i]] - r.PageRank.Position[points[i]]) }
	d.columns(b, d.listIn(MoversList, len(points), cursor), func(i int) string { return d.name(points[i]) },
		field{heading: "degree", text: place(r.Degree.Position)},
		field{heading: "PageRank", text: place(r.PageRank.Position)},
		field{
			text:  func(i int) string { change, _ := movement(gained(i)); return change },
			style: func(i int) canvas.Style { _, style := movement(gained(i)); return style },
			share: func(i int) float64 { return math.Abs(float64(gained(i)) / float64(gained(0))) },
		})
}

// ScoreDistance writes ‖π − d‖₁, less the noise of scores that are good to 1e-9.
func ScoreDistance(distance float64) string { return words.Number(math.Round(distance*1e9)/1e9, 3) }

// bounds draws ‖π − d‖₁ on a line from 0 to Grolmusz's upper bound.
func (d painter) bounds(a canvas.Area) {
	b := newBox(a, span("‖π − d‖₁", strong).Add(" within Grolmusz's bounds", muted), false)
	if d.Comparison == nil {
		d.waiting(b)
		return
	}
	bounds := d.Comparison.Bounds
	distance := "‖π − d‖₁ = " + ScoreDistance(bounds.Distance)
	switch {
	case !bounds.Applies:
		b.message(span(distance, strong), span("The bounds need an undirected graph with no dangling points.", muted))
		return
	case bounds.Upper < 1e-6:
		b.message(span("Degree is as even as the restarts, so both bounds are 0 and the scores are equal.", muted))
		return
	}
	page := b.Area.Area(b.margined().Centre(b.W, 4))
	at := func(value float64) int { return int(math.Round(min(value/bounds.Upper, 1) * float64(page.W-1))) }
	low, here := at(bounds.Lower), at(bounds.Distance)
	page.Write(clamp(here-page.Measure(distance)/2, 0, max(page.W-page.Measure(distance), 0)), 0, distance, canvas.Bold(themes.PageRank))
	page.Repeat(0, 1, low, '·', canvas.In(themes.Border))
	page.Repeat(low, 1, page.W, '─', canvas.In(themes.Accent))
	page.Set(low, 1, '├', canvas.In(themes.Accent))
	page.Set(page.W-1, 1, '┤', canvas.In(themes.Accent))
	page.Set(here, 1, '●', canvas.Bold(themes.PageRank))
	for y, ends := range [][2]string{{words.Number(bounds.Lower, 3), words.Number(bounds.Upper, 3)}, {"(1−α)/(1+α) of upper", "‖v − d‖₁"}} {
		style := []canvas.Style{text, faint}[y]
		right := page.WriteRight(page.W, 2+y, ends[1], style)
		page.Sub(0, 2+y, right-1, 1).Write(clamp(low, 0, max(right-2-page.Measure(ends[0]), 0)), 0, ends[0], style)
	}
}
