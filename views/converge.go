package views

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"knnrank/compute/rank"
	"knnrank/compute/words"
	"knnrank/themes"
	"knnrank/views/canvas"
	"knnrank/views/plot"
)

// residualFloor is about where float64 stops telling a residual from 0.
const residualFloor = 1e-16

// convergence is the small chart of the Explore screen.
func (d painter) convergence(a canvas.Area) {
	b := newBox(a, span("Convergence", strong), false)
	if d.Series == nil || d.Result == nil {
		d.waiting(b)
		return
	}
	chart := residualChart(b.Area, d.Series, d.Result.Settings.Alpha)
	chart.WriteRight(chart.W, 0, "not a race", faint)
	b.caption(span("━PageRank", canvas.In(themes.PageRank)).Add(" ╌Sinkhorn", canvas.In(themes.Sinkhorn)))
}

// residualCurves is the convergence chart, and its values as drawn.
type residualCurves struct {
	plot.Chart
	steps, power, sinkhorn []float64
}

// residualChart draws both curves on a log scale.
func residualChart(a canvas.Area, series *rank.Series, alpha float64) residualCurves {
	var steps []float64
	power, sinkhorn := series.Power(alpha), slices.Clone(series.Sinkhorn)
	low, high := 1e-2, 1.0
	for i := range power {
		steps = append(steps, float64(i+1))
		power[i], sinkhorn[i] = max(power[i], residualFloor), max(sinkhorn[i], residualFloor)
		low, high = min(low, power[i], sinkhorn[i]), max(high, power[i], sinkhorn[i])
	}
	y := plot.Axis{Min: math.Pow(10, math.Floor(math.Log10(low))), Max: high, Log: true, Powers: true}
	x := plot.Axis{Max: float64(len(steps)), Whole: true, Title: "step"}
	if a.W < 28 {
		x.Title = "t"
	}
	chart := plot.NewChart(a, x, y)
	chart.Line(steps, sinkhorn, themes.Sinkhorn, plot.Dashed)
	chart.Line(steps, power, themes.PageRank, plot.Solid)
	return residualCurves{chart, steps, power, sinkhorn}
}

func (d painter) residuals(a canvas.Area) {
	p := d.Playback
	title := span("Residuals", strong).Add(" on "+d.Subject.String(), muted)
	b := newBox(a, title, false)
	if p == nil || d.Series == nil {
		d.waiting(b)
		return
	}
	b.note("not a race: they measure different things")
	chart := residualChart(b.Area, d.Series, p.Alpha)
	steps, power, sinkhorn := chart.steps, chart.power, chart.sinkhorn
	guide := make([]float64, len(steps))
	for i := range guide {
		guide[i] = power[0] * math.Pow(p.Alpha, float64(i))
	}
	chart.Guide(steps, guide)
	step := p.Walk.Step
	chart.Rule(float64(step), themes.Accent)
	if step > 0 && step <= len(steps) {
		chart.Mark(float64(step), sinkhorn[step-1], '◆', themes.Sinkhorn)
		chart.Mark(float64(step), power[step-1], '●', themes.PageRank)
	}
	names := [2]string{"PageRank", "Sinkhorn"}
	if b.W >= 76 {
		names = [2]string{"PageRank: change per step", "Sinkhorn: worst sum's error"}
	}
	b.caption(key(key(key(nil, "━", names[0], themes.PageRank), "╌", names[1], themes.Sinkhorn), "┈", "αᵗ", themes.Faint))
}

// walkBox opens either view of the walk, and reports whether the playback is there to draw.
func (d painter) walkBox(a canvas.Area) (box, bool) {
	title := span("Power iteration", canvas.Bold(themes.PageRank))
	p := d.Playback
	if p == nil || p.Subject != d.Subject {
		b := newBox(a, title, false)
		d.waiting(b)
		return b, false
	}
	title = title.Add(" · step "+strconv.Itoa(p.Walk.Step), strong)
	if d.Playing {
		title = title.Add(" ▶", canvas.In(themes.Good))
	}
	b := newBox(a, title, false)
	if p.Walk.Step > 0 {
		b.note("change " + words.Number(p.Walk.Residual, 2))
	}
	return b, true
}

func (d painter) spread(a canvas.Area) {
	if b, ready := d.walkBox(a); ready && d.Map != nil {
		d.light(d.drawMap(b, SpreadPanel), false)
		d.legend(b, d.Map)
	}
}

// nodes tabulates a random matrix: the walk so far, and both scores of the matrix as it now stands.
func (d painter) nodes(a canvas.Area) {
	b, ready := d.walkBox(a)
	if !ready {
		return
	}
	p, page := d.Playback, b.margined()
	n := p.Graph.Len()
	stride := clamp((page.H-1)/n, 1, 4)
	page = page.Area(page.Centre(page.W, min(stride, 2)+(n-1)*stride+1))
	degreeEnd := page.W - 10
	page.Sub(0, 0, degreeEnd-7, 1).Write(3, 0, "walk, unscaled", faint)
	page.WriteRight(degreeEnd, 0, "degree", canvas.In(themes.Degree))
	page.WriteRight(page.W, 0, "PageRank", canvas.In(themes.PageRank))
	for node := range n {
		y := min(stride, 2) + node*stride
		page.WriteRight(2, y, strconv.Itoa(node), faint)
		x := page.Write(3, y, fmt.Sprintf("%.4f", p.Walk.Scores[node]), muted) + 1
		plot.Bar(page.Sub(x, y, degreeEnd-8-x, 1), p.Walk.Scores[node]*float64(n)/1.6, themes.PageRank)
		page.WriteRight(degreeEnd, y, fmt.Sprintf("%.4f", p.Degree[node]), text)
		page.WriteRight(page.W, y, fmt.Sprintf("%.4f", p.PageRank[node]), text)
	}
	if rank.NewRanking(p.Degree).Flat && rank.NewRanking(p.PageRank).Flat {
		b.caption(span("scaled, the scores are ", muted).Add("all tied", canvas.Bold(themes.Warning)))
	} else {
		b.caption(span("scores as scaled so far", faint))
	}
}
