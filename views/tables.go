package views

import (
	"math"
	"slices"
	"strconv"

	"knnrank/compute/rank"
	"knnrank/compute/words"
	"knnrank/themes"
	"knnrank/views/canvas"
	"knnrank/views/plot"
)

// table is a ranking, ready to draw.
type table struct {
	panel  Panel
	title  canvas.Spans
	ink    themes.Ink
	points []int32
	cursor int
	place  func(line int) string
	value  func(line int) float64
	full   float64                               // the value that fills a bar
	extra  func(line int) (string, canvas.Style) // may be nil
}

func (d painter) scoreTable(panel Panel, title string, ink themes.Ink, ranking *rank.Ranking) table {
	t := table{panel: panel, title: span(title, canvas.Bold(ink)), ink: ink, full: ranking.Scores[ranking.Order[0]]}
	t.points, t.cursor = d.Lines(panel)
	t.value = func(line int) float64 { return ranking.Scores[t.points[line]] }
	t.place = func(line int) string { return strconv.Itoa(int(ranking.Position[t.points[line]]) + 1) }
	if ranking.Flat {
		t.title = t.title.Add(" all tied", canvas.In(themes.Warning))
		t.place = func(int) string { return "=" }
	}
	return t
}

func (d painter) degreeTable(a canvas.Area) {
	if d.Result == nil {
		d.waiting(newBox(a, span("Degree", canvas.Bold(themes.Degree)), false))
		return
	}
	t := d.scoreTable(DegreeTable, "Degree", themes.Degree, d.Result.Degree)
	if nearest := d.Result.Nearest; nearest != nil {
		t.title = span("Nearest", canvas.Bold(themes.Degree)).Add(" by distance", muted)
		t.place = func(line int) string { return strconv.Itoa(line + 1) }
		t.value = func(line int) float64 { return math.Sqrt(nearest.Squared[line]) }
		t.full = t.value(len(t.points) - 1)
	}
	d.table(a, t)
}

func (d painter) pageRankTable(a canvas.Area) {
	r := d.Result
	if r == nil {
		d.waiting(newBox(a, span("PageRank", canvas.Bold(themes.PageRank)), false))
		return
	}
	t := d.scoreTable(PageRankTable, "PageRank", themes.PageRank, r.PageRank)
	if r.From != nil {
		from := " from " + d.name(r.From[0])
		if len(r.From) > 1 {
			from = " from " + words.Count(len(r.From), "point")
		}
		t.title = t.title.Add(from, muted)
		// The restart points dwarf the rest, which are what one wants to compare.
		t.full = r.PageRank.Scores[r.PageRank.Order[min(len(r.From), d.Data.Len()-1)]]
	}
	switch {
	case r.Nearest != nil:
		t.extra = func(line int) (string, canvas.Style) {
			if nearness := slices.Index(r.Nearest.Points, t.points[line]); nearness >= 0 {
				return movement(nearness - int(r.PageRank.Position[t.points[line]]))
			}
			return "far", canvas.In(themes.Good)
		}
	case r.Balanced != nil:
		t.title = t.title.Add(" · ×scale", canvas.In(themes.Sinkhorn))
		t.extra = func(line int) (string, canvas.Style) {
			return "×" + words.Number(r.Balanced.RowScale[t.points[line]], 3), canvas.In(themes.Sinkhorn)
		}
	case !r.Agreement.Tied:
		t.extra = func(line int) (string, canvas.Style) {
			point := t.points[line]
			return movement(int(r.Degree.Position[point] - r.PageRank.Position[point]))
		}
	}
	d.table(a, t)
}

// format writes a page's values alike, so that they line up.
func (t table) format(first, end int) func(line int) string {
	least, most := math.Inf(1), 0.0
	for line := first; line < end; line++ {
		if value := t.value(line); value > 0 {
			least, most = min(least, value), max(most, value)
		}
	}
	if least < 5e-4 || most >= 1e5 || most == 0 {
		return func(line int) string { return words.Number(t.value(line), 3) }
	}
	decimals := clamp(2-int(math.Floor(math.Log10(max(least, most/3)))), 0, 5)
	return func(line int) string { return strconv.FormatFloat(t.value(line), 'f', decimals, 64) }
}

// table gives the figures their room first, then the names, and the bars what is left.
func (d painter) table(a canvas.Area, t table) {
	l := d.listIn(t.panel, len(t.points), t.cursor)
	b := newBox(a, t.title, l.focused && t.cursor >= 0)
	first, end := l.page(b.H)
	value := t.format(first, end)
	copies := func(line int) string {
		if count := d.Result.CopiesOf(t.points[line]); count > 1 && d.Subset == nil {
			return " ×" + words.Int(count)
		}
		return ""
	}
	places, values, extras := max(widest(a, first, end, t.place), 2), widest(a, first, end, value), 0
	if t.extra != nil {
		extras = 1 + max(3, widest(a, first, end, func(line int) string { extra, _ := t.extra(line); return extra }))
	}
	room := b.W - 1 - places - 1 - values - 1 - extras
	names := min(widest(a, first, end, func(line int) string { return d.name(t.points[line]) + copies(line) }), room, max(room*2/3, 14))
	if spare := room - names; spare > 8 {
		names, room = names+1, room-1
	}
	d.list(b, l, func(i int, line canvas.Area) {
		line.WriteRight(places, 0, t.place(i), faint)
		style := text
		if _, marked := slices.BinarySearch(d.Result.From, t.points[i]); marked {
			style = accent
		}
		name := line.Sub(places+1, 0, names, 1)
		x := name.Sub(0, 0, names-name.Measure(copies(i)), 1).Write(0, 0, d.name(t.points[i]), style)
		name.Write(x, 0, copies(i), canvas.In(themes.Warning))
		x = places + 1 + names + 1 + values
		line.WriteRight(x, 0, value(i), muted)
		if bar := room - names - 1; bar >= 2 {
			plot.Bar(line.Sub(x+1, 0, bar, 1), t.value(i)/t.full, t.ink)
		}
		if t.extra != nil {
			extra, style := t.extra(i)
			line.WriteRight(line.W, 0, extra, style)
		}
	})
}
