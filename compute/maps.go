package compute

import (
	"context"

	"knnrank/compute/dataset"
	"knnrank/compute/internal/cache"
	"knnrank/compute/knn"
	"knnrank/compute/layout"
)

// autoLayoutLimit is the most points that get a graph layout unasked: beyond it that takes minutes.
const autoLayoutLimit = 500_000

// Projection places the points at once: as they are, by two columns, or by PCA.
// It is nil for an imported graph.
func (r *Request) Projection(s Settings) (*layout.Map, error) {
	data, err := r.Load(s)
	if err != nil {
		return nil, err
	}
	if columns := s.layoutColumns(); columns != nil {
		return columnMap(data, columns)
	}
	if data.Graph != nil {
		if s.Layout == LayoutPCA {
			return nil, Usagef("%s is a graph, and has no columns for PCA", data.Name)
		}
		return nil, nil
	}
	return step[layout.Map]{stage: StageLayout, parent: cache.Identity(data), own: s.Metric, tier: cache.Dear,
		run: func(ctx context.Context, _ *cache.Progress) (*layout.Map, error) {
			placed, err := layout.Project(ctx, data.Points, s.Metric == knn.Cosine || s.Metric == knn.Correlation)
			if err == nil && s.Metric == knn.Haversine {
				placed.X, placed.Y = placed.Y, placed.X // longitude runs across
			}
			return placed, err
		}}.get(r)
}

// ColumnsMap is the Kind of a map that plots two columns.
const ColumnsMap = "columns"

func columnMap(data *dataset.Data, columns []string) (placed *layout.Map, err error) {
	placed = &layout.Map{Kind: ColumnsMap}
	if placed.X, err = data.Numeric(columns[0]); err == nil {
		placed.Y, err = data.Numeric(columns[1])
	}
	if err != nil {
		return nil, Usagef("layout: %v", err)
	}
	return placed, nil
}

// LaysOutGraph reports whether Map goes on from the projection to a layout of the graph.
func LaysOutGraph(data *dataset.Data, s Settings) bool {
	if s.Layout == "" || s.Layout == LayoutAuto {
		return data.Graph != nil || data.Points.Cols > 2 && data.Len() <= autoLayoutLimit
	}
	return s.Layout == LayoutGraph
}

// Map places the points for good. A graph layout streams its states through
// Partial. It always uses the default k, so no tuning moves a point.
func (r *Request) Map(s Settings) (*layout.Map, error) {
	s = s.ForMap()
	start, err := r.Projection(s)
	if err != nil {
		return nil, err
	}
	data, err := r.Load(s)
	if err != nil || !LaysOutGraph(data, s) {
		return start, err
	}
	n, err := r.neighbours(data, s, forTuning)
	if err != nil {
		return nil, err
	}
	s.Layout = LayoutGraph // asked for or automatic, it is one result
	return step[layout.Map]{stage: StageLayout, parent: cache.Identity(data), own: s, tier: cache.Dear,
		run: func(ctx context.Context, progress *cache.Progress) (*layout.Map, error) {
			return layout.Embed(ctx, *n.Lists, layout.Options{
				HasDistances: n.HasDistances(), Start: start, Seed: s.Seed,
				Frame: func(m *layout.Map, fraction float64) {
					progress.Publish(m)
					progress.Report(fraction)
				},
			})
		}}.get(r)
}
