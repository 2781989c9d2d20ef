package compute

import (
	"context"

	"knnrank/compute/graph"
	"knnrank/compute/internal/cache"
	"knnrank/compute/knn"
)

// Health is whether a graph can be trusted, and what is odd in its data.
type Health struct {
	*graph.Health
	Connection
	// Dominant is the column with the largest share of the distances, and
	// DominantShare that share; 0 under a metric to which it does not apply.
	Dominant      string
	DominantShare float64
	Findings      []Finding
}

// Connection is the least k that gives one component, or 0 if none up to TriedK does.
type Connection struct{ ConnectingK, TriedK int }

type (
	diagnosisKey  struct{ within float64 }
	connectionKey struct {
		symmetry graph.Symmetry
		width    int
	}
)

// Health examines a result's graph and neighbour lists.
func (r *Request) Health(result *Result) (health *Health, err error) {
	health = new(Health)
	within := result.Settings.DuplicateWithin
	health.Health, err = step[graph.Health]{stage: StageHealth, parent: cache.Identity(result.Lists), own: diagnosisKey{within},
		run: func(ctx context.Context, _ *cache.Progress) (*graph.Health, error) {
			return graph.Diagnose(ctx, *result.Lists, graph.HealthOptions{
				Labels: LabelsOf(result.Data), HasDistances: result.HasDistances(), DuplicateWithin: within,
			})
		}}.get(r)
	if err != nil {
		return nil, err
	}
	if health.Connection, err = r.connection(result); err != nil {
		return nil, err
	}
	health.Dominant, health.DominantShare = dominantColumn(result)
	health.Findings = findings(result, health)
	return health, nil
}

// connection looks as far as k's own search reaches, and further only where a search is instant.
func (r *Request) connection(result *Result) (Connection, error) {
	if !result.HasDistances() {
		return Connection{}, nil
	}
	const smallData, wide = 5000, 64
	found, err := r.connectionIn(result.search, result.Symmetry, min(knn.Width(result.K, result.Data.Len()), result.MaxK))
	width := min(wide, result.MaxK)
	searched := result.Method == knn.Exact || result.Method == knn.Descent
	if err != nil || found.ConnectingK > 0 || found.TriedK >= width || !searched || result.Data.Len() > smallData {
		return found, err
	}
	wider, err := r.searchAt(result.space, width, 0, result.Settings)
	if err != nil {
		return found, err
	}
	return r.connectionIn(wider, result.Symmetry, width)
}

func (r *Request) connectionIn(found *search, symmetry graph.Symmetry, width int) (Connection, error) {
	connection, err := step[Connection]{stage: StageHealth, parent: cache.Identity(found), own: connectionKey{symmetry, width},
		run: func(ctx context.Context, _ *cache.Progress) (*Connection, error) {
			k, connected, err := graph.ConnectingK(ctx, found.lists.Prefix(width), symmetry)
			if !connected {
				k = 0
			}
			return &Connection{k, width}, err
		}}.get(r)
	if err != nil {
		return Connection{}, err
	}
	return *connection, nil
}

func dominantColumn(result *Result) (name string, share float64) {
	data := result.Data
	switch result.Settings.Metric {
	case knn.Euclidean, knn.SqEuclidean, knn.Manhattan, knn.Chebyshev:
		if data.Graph == nil && data.Points.Cols > 1 {
			column, share := graph.DominantColumn(data.Points)
			return FeatureName(data, column), share
		}
	}
	return "", 0
}
