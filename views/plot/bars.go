package plot

import (
	"math"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"knnrank/themes"
	"knnrank/views/canvas"
)

// Histogram draws counts as columns that share the width equally. Where there
// are more counts than cells, each cell shows its largest.
func (c Chart) Histogram(counts []int, ink func(bin int) themes.Ink) {
	binAt := func(column int) int { return column * len(counts) / c.W }
	for column := 0; column < c.W && len(counts) > 0; column++ {
		bin, count := binAt(column), 0
		for _, other := range counts[bin:max(binAt(column+1), bin+1)] {
			count = max(count, other)
		}
		if isGap := c.W >= 3*len(counts) && binAt(column+1) != bin; count > 0 && !isGap {
			Column(c.Sub(column, 0, 1, c.H), c.YAxis.Share(float64(count)), ink(bin))
		}
	}
}

const eighth = 0.125

// Column fills a share of an area from the bottom. Any share above 0 shows.
func Column(a canvas.Area, share float64, ink themes.Ink) {
	if !(share > 0) {
		return
	}
	height := max(min(share, 1)*float64(a.H), eighth)
	for up := 0; height-float64(up) >= eighth; up++ {
		a.Repeat(0, a.H-1-up, a.W, runes.LowerBlockElementFromFloat64(min(height-float64(up), 1)), canvas.In(ink))
	}
}

// Bar fills a share of one line from the left. Any share above 0 shows.
func Bar(a canvas.Area, share float64, ink themes.Ink) {
	if !(share > 0) {
		return
	}
	// Heavy rules leave air between the lines of a table, which full blocks do not.
	halves := max(int(math.Round(2*min(share, 1)*float64(a.W))), 1)
	a.Repeat(0, 0, halves/2, '━', canvas.In(ink))
	if halves%2 == 1 {
		a.Set(halves/2, 0, '╸', canvas.In(ink))
	}
}

// Gauge is a Bar of solid blocks, on a track that shows what full would be.
func Gauge(a canvas.Area, share float64, ink themes.Ink) {
	length := 0.0
	if share > 0 {
		length = min(share, 1) * float64(a.W)
	}
	for y := range a.H {
		a.Repeat(0, y, a.W, '·', canvas.In(themes.Border))
		for x := 0; length-float64(x) >= eighth; x++ {
			a.Set(x, y, runes.LeftBlockElementFromFloat64(min(length-float64(x), 1)), canvas.In(ink))
		}
	}
}
