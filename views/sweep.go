package views

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"knnrank/compute"
	"knnrank/themes"
	"knnrank/views/canvas"
	"knnrank/views/plot"
)

// Measure is the figure that the sweep's grid shows.
type Measure int

// The measures.
const (
	MeasurePearson Measure = iota
	MeasureSpearman
	MeasureOverlap
	MeasureLargest
	MeasureAntihubs
	MeasureLabels
	// GridMeasures is how many of them depend on both k and σ.
	GridMeasures = MeasureAntihubs
)

func (m Measure) String() string {
	return [...]string{"r", "ρ", "top-" + strconv.Itoa(compute.SweepOverlap), "largest piece", "antihubs", "labels"}[m]
}

func (m Measure) of(cell compute.Cell) float64 {
	o := cell.Outcome
	if o == nil {
		return math.NaN()
	}
	return [...]float64{o.Pearson, o.Spearman, o.Overlap, o.Largest, o.Antihubs, o.LabelAgreement}[m]
}

// curves is a chart of some measures against one setting.
type curves struct {
	title    canvas.Spans
	axis     plot.Axis
	cells    func(*compute.Sweep) []compute.Cell
	setting  func(compute.Cell) float64
	measures []Measure
}

func agreementCurves(name string, axis plot.Axis, cells func(*compute.Sweep) []compute.Cell, setting func(compute.Cell) float64) curves {
	axis.Title = name
	return curves{span("Agreement", strong).Add(" by "+name, strong), axis, cells, setting, []Measure{MeasurePearson, MeasureSpearman, MeasureOverlap}}
}

func kCurves() curves {
	return agreementCurves("k", plot.Axis{Log: true, Whole: true},
		func(s *compute.Sweep) []compute.Cell { return s.OverK }, func(c compute.Cell) float64 { return float64(c.K) })
}

func (d painter) overK(a canvas.Area) { d.curves(a, kCurves()) }

func (d painter) choosingK(a canvas.Area) {
	c := kCurves()
	c.title, c.measures = span("Choosing k", strong).Add(" · shares of the points", muted), []Measure{MeasureLargest, MeasureAntihubs}
	if d.Data != nil && d.Data.Labels != nil {
		c.measures = append(c.measures, MeasureLabels)
	}
	d.curves(a, c)
}

func (d painter) scaleName() string {
	if d.Settings.Kernel == compute.Perplexity {
		return "perplexity"
	}
	return "σ"
}

func (d painter) overScale(a canvas.Area) {
	d.curves(a, agreementCurves(d.scaleName(), plot.Axis{Log: true},
		func(s *compute.Sweep) []compute.Cell { return s.OverScale }, func(c compute.Cell) float64 { return c.Scale }))
}

func (d painter) overAlpha(a canvas.Area) {
	d.curves(a, agreementCurves("α", plot.Axis{Max: 1},
		func(s *compute.Sweep) []compute.Cell { return s.OverAlpha }, func(c compute.Cell) float64 { return c.Alpha }))
}

// sweeping reports whether a panel has cells to draw, and says why if not.
func (d painter) sweeping(b box, cells func(*compute.Sweep) []compute.Cell) bool {
	switch {
	case d.Sweep == nil:
		d.waiting(b)
	case len(cells(d.Sweep)) < 2 && d.Sweep.Kernel == "":
		b.message(span("k and σ do not apply to a graph that came with its weights", faint))
	case len(cells(d.Sweep)) < 2:
		b.message(span("there is only one value to try", faint))
	default:
		return true
	}
	return false
}

func (d painter) curves(a canvas.Area, c curves) {
	b := newBox(a, c.title, false)
	if !d.sweeping(b, c.cells) {
		return
	}
	cells := c.cells(d.Sweep)
	xs, series, least := make([]float64, len(cells)), make([][]float64, len(c.measures)), 0.75
	for i, cell := range cells {
		xs[i] = c.setting(cell)
		for m, measure := range c.measures {
			if series[m] = append(series[m], measure.of(cell)); measure.of(cell) < least {
				least = math.Floor(4*measure.of(cell)) / 4
			}
		}
	}
	if d.Result != nil && d.Result.Agreement.Tied && !slices.ContainsFunc(series[0], func(v float64) bool { return !math.IsNaN(v) }) {
		d.tied(b)
		return
	}
	if c.axis.Log {
		c.axis.Min, c.axis.Max = xs[0], xs[len(xs)-1]
	}
	chart := plot.NewChart(b.Area, c.axis, plot.Axis{Min: least, Max: 1})
	looks := []struct {
		ink    themes.Ink
		stroke plot.Stroke
	}{{themes.Accent, plot.Solid}, {themes.Sinkhorn, plot.Dashed}, {themes.Good, plot.Dotted}}
	var legend canvas.Spans
	for m, measure := range c.measures {
		name := measure.String()
		if b.W < 44 {
			name, _, _ = strings.Cut(name, " ")
		}
		legend = key(legend, looks[m].stroke.Symbol(), name, looks[m].ink)
	}
	for m := range slices.Backward(series) {
		chart.Line(xs, series[m], looks[m].ink, looks[m].stroke)
	}
	chart.Rule(c.setting(d.Sweep.Current), themes.Text)
	for i, cell := range cells {
		if d.fallsApart(cell) {
			chart.Mark(xs[i], least, '×', themes.Warning)
		}
	}
	b.caption(legend)
}

// fallsApart reports a graph in more pieces than the best of the sweep, or no graph at all.
func (d painter) fallsApart(cell compute.Cell) bool {
	if cell.Outcome == nil {
		return false
	}
	return cell.Failure != nil || slices.ContainsFunc(d.Sweep.OverK, func(other compute.Cell) bool {
		return other.Outcome != nil && other.Failure == nil && other.Components < cell.Components
	})
}
