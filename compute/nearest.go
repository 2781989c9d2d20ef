package compute

import (
	"cmp"
	"context"
	"slices"

	"knnrank/compute/internal/cache"
)

// Nearest is the points closest to a result's From points by plain distance,
// those points themselves first.
type Nearest struct {
	Points  []int32
	Squared []float64
}

const (
	nearestKept    = 1000
	nearestSources = 32 // each costs a scan of all the points
)

type nearestKey string

// Nearest ranks by distance what personalised PageRank ranks by walking. It is
// nil for an imported graph, which has no points to measure.
func (r *Request) Nearest(result *Result) (*Nearest, error) {
	space, from := result.space, result.From
	if space == nil || from == nil || len(from) > nearestSources {
		return nil, nil
	}
	return step[Nearest]{stage: StageAgreement, parent: cache.Identity(space), own: nearestKey(result.Settings.From),
		run: func(ctx context.Context, _ *cache.Progress) (*Nearest, error) {
			least := map[int32]float64{}
			for _, source := range from {
				points, squared, err := space.Nearest(ctx, int(source), min(nearestKept, space.Len()-1))
				if err != nil {
					return nil, err
				}
				for i, point := range points {
					if known, ok := least[point]; !ok || squared[i] < known {
						least[point] = squared[i]
					}
				}
			}
			var others []int32
			for point := range least {
				if !slices.Contains(from, point) {
					others = append(others, point)
				}
			}
			slices.SortFunc(others, func(a, b int32) int { return cmp.Or(cmp.Compare(least[a], least[b]), cmp.Compare(a, b)) })
			nearest := &Nearest{slices.Concat(from, others[:min(len(others), nearestKept)]), make([]float64, len(from))}
			for _, point := range nearest.Points[len(from):] {
				nearest.Squared = append(nearest.Squared, least[point])
			}
			return nearest, nil
		}}.get(r)
}
