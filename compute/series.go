package compute

import (
	"context"

	"knnrank/compute/internal/cache"
	"knnrank/compute/rank"
)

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
