package views

import (
	"fmt"

	"knnrank/compute/words"
	"knnrank/themes"
	"knnrank/views/canvas"
	"knnrank/views/plot"
)

// legend explains the colours, on the bottom border.
func (d painter) legend(b box, plotted *Plotted) {
	var line canvas.Spans
	switch scale := plotted.Colours; {
	case plotted.Colouring == ByComponent && d.Result != nil:
		sizes := d.Result.Graph.ComponentSizes
		line = d.categoryLegend(b, len(sizes), func(piece int) string { return words.Count(sizes[piece], "point") })
	case plotted.Labels != nil && plotted.Colouring == ByLabel:
		line = d.categoryLegend(b, len(d.Data.Labels.Names), func(label int) string { return d.Data.Labels.Names[label] })
	case plotted.Values == nil:
	case scale.Min == scale.Max:
		line = span("all "+words.Number(scale.Max, 3), muted)
	default:
		line = rampLegend(words.Number(scale.Min, 2), "▁▂▃▄▅▆▇█", words.Number(scale.Max, 2))
		if scale.Log {
			line = line.Add(" log", faint)
		}
		if plotted.Averaged() {
			line = line.Add(" mean", faint).Add(" per cell", faint)
		}
	}
	b.caption(line)
}

// rampLegend spreads the ramp over some blocks, between the values at its ends.
func rampLegend(low, blocks, high string) canvas.Spans {
	line, steps := span(low+" ", muted), []rune(blocks)
	for i, block := range steps {
		line = line.Add(string(block), canvas.In(themes.Ramp(float64(i)/float64(len(steps)-1))))
	}
	return line.Add(" "+high, muted)
}

// categoryLegend names as many categories as fit and have a colour of their own, and counts the rest.
func (d painter) categoryLegend(b box, count int, name func(int) string) (line canvas.Spans) {
	for category := range count {
		more := fmt.Sprintf(" +%d", count-category)
		longer := key(line, string(plot.CategoryMark(category, d.Theme)), name(category), themes.Category(category))
		if category == themes.Categories || b.MeasureSpans(longer)+2 > b.W || category < count-1 && b.MeasureSpans(longer)+len(more)+2 > b.W {
			return line.Add(more, faint)
		}
		line = longer
	}
	return line
}

// key is one entry of a chart's legend.
func key(line canvas.Spans, symbol, name string, ink themes.Ink) canvas.Spans {
	if len(line) > 0 {
		symbol = " " + symbol
	}
	return line.Add(symbol+" "+name, canvas.In(ink))
}
