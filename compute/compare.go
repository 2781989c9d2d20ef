package compute

import (
	"context"

	"knnrank/compute/graph"
	"knnrank/compute/internal/cache"
	"knnrank/compute/rank"
)

// Comparison is where degree and PageRank agree and where not, beyond a Result's Agreement.
type Comparison struct {
	Kendall float64 // NaN when all are tied
	Overlap []rank.Overlap
	Movers  []int32
	Bounds  rank.Bounds
}

const (
	overlapPoints = 400
	moversKept    = 500
)

// Compare looks closely at a result's two rankings.
func (r *Request) Compare(result *Result) (*Comparison, error) {
	degree, pageRank := result.Degree, result.PageRank
	return step[Comparison]{stage: StageAgreement, parent: cache.Identity(pageRank),
		run: func(context.Context, *cache.Progress) (*Comparison, error) {
			return &Comparison{
				Kendall: rank.Kendall(degree, pageRank),
				Overlap: rank.OverlapCurve(degree, pageRank, overlapPoints),
				Movers:  rank.Movers(degree, pageRank, moversKept),
				Bounds:  rank.Grolmusz(result.Graph, degree.Scores, pageRank.Scores, result.Settings.Alpha, result.From),
			}, nil
		}}.get(r)
}

// MostSteps is the length of the convergence curves.
const MostSteps = 60

// Series gives the convergence curves of a result's graph. They serve every α.
func (r *Request) Series(result *Result) (*rank.Series, error) {
	return r.series(result.Graph, result.From, result.Settings.From)
}

// series is shorter on a large graph, where each step is two passes over millions of edges.
func (r *Request) series(g *graph.Graph, from []int32, fromList string) (*rank.Series, error) {
	steps := MostSteps
	if g.Len() > 20_000 {
		steps = 20
	}
	return step[rank.Series]{stage: StageSeries, parent: cache.Identity(g), own: fromList,
		run: func(ctx context.Context, _ *cache.Progress) (*rank.Series, error) {
			return rank.Converge(ctx, g, from, steps)
		},
	}.get(r)
}
