package views

import (
	"math"

	"knnrank/compute/words"
	"knnrank/themes"
	"knnrank/views/canvas"
	"knnrank/views/plot"
)

// kernel shows the curve that turns distance into weight, and the stretch of it where the neighbours lie.
func (d painter) kernel(a canvas.Area) {
	b := newBox(a, span("Kernel", strong).Add(" · weight = exp(−d²/2σ²)", muted), false)
	r := d.Result
	if r == nil || r.Kernel.Sigma == 0 {
		b.message(span("the Gaussian kernel is not in use", faint))
		return
	}
	b.note("σ = " + words.Number(r.Kernel.Sigma, 3))
	chart := plot.NewChart(b.Area, plot.Axis{Max: 2 * r.AutoSigma, Title: "distance d"}, plot.Axis{Max: 1})
	distances, weights := make([]float64, 2*chart.W+2), make([]float64, 2*chart.W+2)
	linked := len(distances)
	for i := range distances {
		distances[i] = chart.XAxis.Value(float64(i) / float64(len(distances)-1))
		widths := distances[i] / r.Kernel.Sigma
		if weights[i] = math.Exp(-widths * widths / 2); weights[i] < r.Unbalanced.MinWeight {
			linked = min(linked, i)
		}
	}
	chart.Line(distances, weights, themes.Faint, plot.Dashed)
	chart.Line(distances[:linked], weights[:linked], themes.Accent, plot.Solid)
	b.caption(key(key(nil, "━", "neighbours", themes.Accent), "╌", "farther pairs", themes.Faint))
}
