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
