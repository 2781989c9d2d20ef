package compute

import (
	"context"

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

// Series gives the convergence curves of a subject, which serve every α. A
// glance at a large graph stops early: each step is three passes over its edges,
// and the whole would take several times as long as the scores.
func (r *Request) Series(result *Result, subject Subject, glance bool) (*rank.Series, error) {
	g, from, err := r.subject(result, subject)
	if err != nil {
		return nil, err
	}
	key, trace := seriesKey{result.Settings.From, MostSteps}, rank.Converge
	if glance && g.Edges > 100_000 {
		key.steps, trace = 10, rank.Glance
	}
	return step[rank.Series]{stage: StageSeries, parent: cache.Identity(g), own: key,
		run: func(ctx context.Context, _ *cache.Progress) (*rank.Series, error) {
			return trace(ctx, g, from, key.steps)
		},
	}.get(r)
}

type seriesKey struct {
	from  string
	steps int
}
