package views

import (
	"strconv"
	"strings"

	"knnrank/compute"
	"knnrank/compute/layout"
	"knnrank/compute/words"
	"knnrank/themes"
	"knnrank/views/canvas"
	"knnrank/views/plot"
)

// mostLit bounds the work of lighting a hub's neighbours.
const mostLit = 256

func (d painter) mapPanel(a canvas.Area) {
	title := span("Graph", strong)
	if d.Screen == Health && d.Lesson == nil {
		title = span("Where they are", strong)
	} else if d.Subset != nil {
		title = span(d.Subset.Title, canvas.Bold(themes.Neighbour))
	}
	if d.Map == nil {
		d.waiting(newBox(a, title, false))
		return
	}
	if d.Map.Values != nil || d.Map.Labels != nil {
		title = title.Add(" · colour: "+d.Map.Colouring.String(), muted)
	}
	b := newBox(a, title, d.Pointing)
	d.mapNotes(b)
	picture := d.drawMap(b, MapPanel)
	d.light(picture, true)
	if d.Map.Labels != nil && d.Map.Colouring == ByLabel {
		picture.NameLabels(d.Data.Labels.Names)
	}
	d.nameBest(picture, d.Map)
	if d.Pointing {
		picture.Set(d.Cursor.X, d.Cursor.Y, '+', canvas.Style{Ink: themes.Selected, Paper: themes.Highlight, Bold: true})
	}
	d.legend(b, d.Map)
}

// mapNotes says what is not shown and how the points were placed: on the border
// as far as that has room, and then inside it.
func (d painter) mapNotes(b box) {
	var notes []string
	m := d.Map
	if m.Viewport.Zoom != 0 {
		notes = append(notes, "zoom "+words.Short(m.Viewport.Magnification(), 2))
	} else if m.Hidden > 0 {
		notes = append(notes, words.Int(m.Hidden)+" off the map")
	}
	switch m.Placed.Kind {
	case layout.KindPCA:
		notes = append(notes, "PCA "+words.Percent(m.Placed.Explained))
	case layout.KindGraph:
		notes = append(notes, "graph layout")
	case compute.ColumnsMap:
		notes = append(notes, d.Settings.Layout)
	}
	if m.EdgesDrawn < m.EdgesInView {
		notes = append(notes, "strongest edges")
	}
	if all := strings.Join(notes, " · "); !b.note(all) {
		b.WriteRight(b.W, 0, all, faint)
	}
}

// drawMap draws a map in a box. A graph layout gets no ticks, since its coordinates mean nothing.
func (d painter) drawMap(b box, panel Panel) *plot.Picture {
	picture := d.Map.Draw(b.Area)
	if d.Map.Placed.Kind != layout.KindGraph {
		picture.TickBorder(b.outer)
	}
	d.zone(b.Area, PlotZone, panel, 0)
	return picture
}

// light marks the restart points, the selected point and, if wanted, its neighbours in the graph.
func (d painter) light(picture *plot.Picture, withNeighbours bool) {
	var neighbours []int32
	if d.Result != nil && d.Selected != NoPoint && withNeighbours {
		for other := range d.Result.Graph.Arcs(int(d.Selected)) {
			if neighbours = append(neighbours, other); len(neighbours) == mostLit {
				break
			}
		}
		picture.Link(d.Selected, neighbours, themes.Neighbour)
	}
	// The two names that matter most get their places before anything else is marked.
	next := d.Pointed()
	if d.Selected != NoPoint {
		picture.Light(d.Selected, '◉', themes.Selected)
		picture.Insist(d.Selected, d.name(d.Selected), canvas.Style{Ink: themes.Selected, Paper: themes.Highlight, Bold: true})
	}
	if next != NoPoint {
		picture.Insist(next, d.name(next), canvas.Bold(themes.Selected))
	}
	symbol := '●'
	if !d.Theme.Shaded {
		symbol = '■' // colour cannot be relied on to set them off
	}
	for _, other := range neighbours {
		picture.Light(other, symbol, themes.Neighbour)
	}
	for i := 0; d.Result != nil && i < min(len(d.Result.From), mostLit); i++ {
		picture.Light(d.Result.From[i], '◆', themes.Accent)
	}
	if next != NoPoint {
		picture.Light(next, '●', themes.Selected)
	}
	if d.Selected != NoPoint {
		picture.Light(d.Selected, '◉', themes.Selected)
	}
	for i := 0; d.Data.HasNames() && i < len(neighbours); i++ {
		picture.Name(neighbours[i], d.name(neighbours[i]), canvas.In(themes.Neighbour))
	}
}

// nameBest names points, best first, while there is room. Rows are worth less
// than names, so until one zooms in only the top few are tagged, by rank.
func (d painter) nameBest(picture *plot.Picture, plotted *Plotted) {
	const topTags = 5
	zoomed := plotted.Viewport.Zoom > 0
	tagged := !d.Data.HasNames() && !zoomed
	most := clamp(picture.W*picture.H/160, 3, 40)
	if zoomed {
		most *= 2
	}
	for _, point := range plotted.Best {
		name, style := d.name(point), muted
		if tagged {
			place := int(plotted.Rank[point])
			if place >= topTags || plotted.Labels != nil {
				return
			}
			name, style = "#"+strconv.Itoa(place+1), strong
		}
		if plotted.Rank[point] == 0 {
			picture.Insist(point, name, style)
		} else if picture.Name(point, name, style) {
			if most--; most == 0 {
				return
			}
		}
	}
}
