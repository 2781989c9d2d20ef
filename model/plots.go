package model

import (
	"knnrank/compute"
	"knnrank/compute/layout"
	"knnrank/compute/rank"
	"knnrank/views"
	"knnrank/views/plot"
)

// plotKey is all that a raster depends on. The selection is not part of it,
// which is why moving it costs the same at any size.
type plotKey struct {
	placed        *layout.Map
	result        *compute.Result
	walk          *rank.PowerState
	subset        *views.Subset
	finding       *compute.Finding
	group         int // of the finding, or −1 for all its points
	colouring     views.Colouring
	viewport      plot.Viewport
	noEdges       bool
	columns, rows int
}

// placed is the best map so far.
func (m *Model) placed() *layout.Map {
	if m.jobs.layout.value != nil {
		return m.jobs.layout.value
	}
	return m.jobs.projection.value
}

// plotKeyFor is the part of a key that the map and the comparison share.
func (m *Model) plotKeyFor(on views.Arrangement, panel views.Panel) plotKey {
	key := plotKey{subset: m.scene.Subset, colouring: m.scene.Colouring}
	key.columns, key.rows = on.PlotSize(panel)
	if r := m.jobs.result.value; r != nil {
		key.result = r.Result
	}
	return key
}

func (m *Model) scheduleVersusPlot(on views.Arrangement) {
	j, key, labels := &m.jobs.versus, m.plotKeyFor(on, views.VersusPanel), compute.LabelsOf(m.data)
	if key.result == nil || !shows(on, views.VersusPanel) {
		j.forget()
		return
	}
	j.want(m.work, key, func(*compute.Request) (*views.Plotted, error) { return versusPlot(key, labels), nil })
}

func (m *Model) scheduleMapPlot(on views.Arrangement) {
	j, panel, playback := &m.jobs.mapPlot, views.MapPanel, m.jobs.playback.value
	if shows(on, views.SpreadPanel) && playback != nil && playback.Subject == compute.CurrentGraph {
		panel = views.SpreadPanel
	}
	if m.placed() == nil || !shows(on, panel) {
		j.forget()
		return
	}
	key, labels, earlier := m.plotKeyFor(on, panel), compute.LabelsOf(m.data), j.value
	key.placed, key.viewport, key.noEdges = m.placed(), m.scene.Viewport, m.scene.NoEdges
	switch {
	case panel == views.SpreadPanel:
		key.walk = playback.Walk
	case shows(on, views.FindingsList):
		key.subset, key.viewport, key.group = nil, plot.Viewport{}, -1
		if key.finding, _ = m.content().CurrentFinding(); key.finding != nil && key.finding.Groups != nil {
			key.group = m.cursorIn(views.ItemsList)
		}
	}
	j.want(m.work, key, func(*compute.Request) (*views.Plotted, error) { return mapPlot(key, labels, earlier), nil })
}

// scatter is the part that the map and the comparison share. The colouring may
// have to differ from the one asked for: balanced scores are all alike, but the scales are not.
func (key plotKey) scatter(labels []int32) (plot.Scatter, views.Colouring) {
	s, r := plot.Scatter{Columns: key.columns, Rows: key.rows}, key.result
	if key.subset != nil {
		s.Include = key.subset.Include
	}
	if key.colouring == views.ByLabel || r == nil {
		s.Labels = labels
		if r != nil {
			s.Rank = r.PageRank.Position
		}
		return s, views.ByLabel
	}
	if key.colouring == views.ByComponent {
		s.Labels, s.Rank = r.Graph.Component, r.PageRank.Position
		return s, views.ByComponent
	}
	ranking, colouring := r.PageRank, views.ByPageRank
	switch {
	case key.colouring == views.ByScale && r.Balanced != nil:
		s.Values = r.Balanced.RowScale
		return s, views.ByScale
	case key.colouring == views.ByDegree:
		ranking, colouring = r.Degree, views.ByDegree
	}
	if s.Values = ranking.Scores; !ranking.Flat {
		s.Rank = ranking.Position
	}
	if key.subset != nil || key.finding != nil && key.finding.Points != nil {
		s.Scale = scaleOf(ranking) // some points are coloured as they stand among all
	}
	return s, colouring
}

// extentOf spares a zoom or a new colouring two passes over the points.
func extentOf(placed *layout.Map, earlier *views.Plotted) plot.Extent {
	if earlier != nil && earlier.Placed == placed {
		return earlier.Extent
	}
	return plot.ExtentOf(placed.X, placed.Y)
}

func mapPlot(key plotKey, labels []int32, earlier *views.Plotted) *views.Plotted {
	s, colouring := key.scatter(labels)
	extent := extentOf(key.placed, earlier)
	s.X, s.Y = key.placed.X, key.placed.Y
	s.XAxis, s.YAxis = extent.Axes(key.viewport, key.columns, key.rows)
	if key.result != nil && !key.noEdges {
		s.Edges = key.result.Graph
	}
	if key.walk != nil {
		// The colours hold still at those of the answer, so that one sees the walk approach it.
		s.Values, s.Labels, s.Scale, colouring = key.walk.Scores, nil, scaleOf(key.result.PageRank), views.ByPageRank
	}
	if f := key.finding; f != nil && f.Points != nil {
		members := f.Members()
		if key.group >= 0 {
			members = f.Groups[key.group]
		}
		s.Include = membership(members, len(s.X))
	}
	return &views.Plotted{Raster: s.Rasterise(), Colouring: colouring, Placed: key.placed, Extent: extent, Viewport: key.viewport}
}

// scaleOf is the colour range of all of a ranking's scores, going by even steps down it.
func scaleOf(ranking *rank.Ranking) *plot.Axis {
	var scores []float64
	for place := 0; place < len(ranking.Order); place += 1 + len(ranking.Order)/1024 {
		scores = append(scores, ranking.Scores[ranking.Order[place]])
	}
	scale := plot.ColourRange(scores)
	return &scale
}

func versusPlot(key plotKey, labels []int32) *views.Plotted {
	s, colouring := key.scatter(labels)
	degree, pageRank := key.result.Degree, key.result.PageRank
	ends := func(r *rank.Ranking) []float64 {
		return []float64{r.Scores[r.Order[0]], r.Scores[r.Order[len(r.Order)-1]]}
	}
	s.X, s.Y, s.Precise = degree.Scores, pageRank.Scores, true
	// One range on both axes makes the line of equality the diagonal. Personalised scores are of another size.
	s.XAxis, s.YAxis = plot.Spanning(ends(degree)), plot.Spanning(ends(pageRank))
	if key.result.From == nil {
		s.XAxis = plot.Spanning(ends(degree), ends(pageRank))
		s.YAxis = s.XAxis
	}
	return &views.Plotted{Raster: s.Rasterise(), Colouring: colouring}
}
