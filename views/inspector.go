package views

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"knnrank/compute/rank"
	"knnrank/compute/words"
	"knnrank/themes"
	"knnrank/views/canvas"
)

func (d painter) point(a canvas.Area) {
	r, point := d.Result, d.Selected
	b := newBox(a, span(d.name(point), canvas.Bold(themes.Selected)), false)
	b.note("row " + fmt.Sprint(d.Data.Row(int(point))))
	if r == nil {
		d.waiting(b)
		return
	}
	page := b.margined()
	score := func(y int, name string, ink themes.Ink, ranking *rank.Ranking) {
		place := "#" + words.Int(int(ranking.Position[point])+1)
		if ranking.Flat {
			place = "tied"
		}
		page.Write(0, y, name, canvas.In(ink))
		page.WriteSpans(10, y, span(words.Number(ranking.Scores[point], 4)+"  ", strong).Add(place, text).Add(" of "+words.Int(d.Data.Len()), faint))
	}
	score(0, "PageRank", themes.PageRank, r.PageRank)
	score(1, "degree", themes.Degree, r.Degree)

	var facts canvas.Spans
	fact := func(name, value string) { facts = facts.Add(name+themes.Glue, faint).Add(value+themes.Glue+" ", text) }
	if copies := r.CopiesOf(point); copies > 1 {
		fact("copies", "×"+words.Int(copies))
	}
	if g := r.Graph; g.Components > 1 {
		fact("component", fmt.Sprintf("%d (%s)", g.Component[point], words.Count(g.ComponentSizes[g.Component[point]], "point")))
	}
	if r.Balanced != nil {
		fact("scale", words.Number(r.Balanced.RowScale[point], 3))
	}
	for _, field := range d.Data.Fields(int(point), page.H*page.W/8) {
		value := []rune(field.Value)
		if x, err := strconv.ParseFloat(field.Value, 64); err == nil && len(value) > 9 && strings.Contains(field.Value, ".") && math.Abs(x) < 1e3 {
			value = []rune(words.Short(x, 7))
		}
		fact(field.Name+":", string(value[:min(len(value), 400)]))
	}
	y := 2
	if page.H > 7 {
		y++
	}
	page.WriteWrapped(y, facts)
}

func (d painter) neighbours(a canvas.Area) {
	d.arcs(a, NeighboursList, span("Neighbours", canvas.Bold(themes.Neighbour)), func(other int32) (from, to int32) { return d.Selected, other })
}

func (d painter) listers(a canvas.Area) {
	title := span("Listed by", strong)
	if d.Listers != nil && d.Listers.Point == d.Selected {
		title = title.Add(" "+words.Int(len(d.Listers.Points)), muted)
	}
	d.arcs(a, ListersList, title, func(other int32) (from, to int32) { return other, d.Selected })
}

// arcs lists the arcs between the selected point and others, with ↔ on those that are returned.
func (d painter) arcs(a canvas.Area, panel Panel, title canvas.Spans, arc func(other int32) (from, to int32)) {
	points, cursor := d.Lines(panel)
	b, r := newBox(a, title, d.Focus == panel), d.Result
	if len(points) == 0 {
		return
	}
	fields := []field{{text: func(i int) string {
		from, to := arc(points[i])
		if _, returned := r.Listed(to, from); returned {
			return "↔"
		}
		return ""
	}}}
	if panel == NeighboursList || b.W >= 36 || !r.HasDistances() {
		fields = append(fields, field{heading: "weight", text: func(i int) string {
			from, to := arc(points[i])
			return words.Number(r.Graph.Weight(int(from), int(to)), 3)
		}})
	}
	if r.HasDistances() {
		distance := func(i int) float64 {
			squared, _ := r.Listed(arc(points[i]))
			return math.Sqrt(squared)
		}
		_, own := r.Lists.Row(int(d.Selected))
		reach := math.Sqrt(slices.Max(append([]float64{0}, own...)))
		fields = append(fields, field{
			heading: "distance", text: func(i int) string { return words.Number(distance(i), 3) },
			share: func(i int) float64 { return distance(i) / (1.5 * reach) },
		})
	}
	b.note("↔ both ways")
	d.columns(b, d.listIn(panel, len(points), cursor), func(i int) string { return d.labelled(points[i]) }, fields...)
}

// labelled is a point's name, with its label if it has one.
func (d painter) labelled(point int32) string {
	if label := d.Data.Label(d.Data.Row(int(point))); label != "" {
		return d.name(point) + " (" + label + ")"
	}
	return d.name(point)
}
