package compute

import (
	"context"
	"errors"

	"knnrank/compute/dataset"
	"knnrank/compute/graph"
	"knnrank/compute/internal/cache"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/rank"
)

// Result is the pipeline's answer for one set of settings.
type Result struct {
	*Weights
	Settings  Settings
	From      []int32 // the points that PageRank restarts at; nil for all
	Degree    *rank.Ranking
	PageRank  *rank.Ranking
	Agreement rank.Agreement
	// Copies is the groups of exactly equal points, which distort both scores.
	Copies *graph.Groups

	// These are held so that the next request finds them in the cache.
	solved    *scores
	agreement *rank.Agreement
}

type (
	rankingKey   struct{}
	agreementKey struct{}
	copiesKey    struct{}
	pageRankKey  struct {
		alpha float64
		from  string
	}
)

// scores is a vector that the cache can size.
type scores []float64

func (s *scores) Bytes() int64 { return 8 * int64(len(*s)) }

// Run computes the scores and their agreement.
func (r *Request) Run(s Settings) (*Result, error) {
	data, err := r.Load(s)
	if err != nil {
		return nil, err
	}
	return r.runOn(data, s, forTuning)
}

func (r *Request) runOn(data *dataset.Data, s Settings, wanted purpose) (result *Result, err error) {
	result = &Result{Settings: s}
	if result.From, err = r.sources(data, s.From); err != nil {
		return nil, err
	}
	neighbours, err := r.neighbours(data, s, wanted)
	if err != nil {
		return nil, err
	}
	if result.Weights, err = r.weights(neighbours, s); err != nil {
		return nil, err
	}
	if err := r.score(result); err != nil {
		return nil, err
	}
	result.Copies, err = step[graph.Groups]{stage: StageAgreement, parent: cache.Identity(result.Lists), own: copiesKey{},
		run: func(context.Context, *cache.Progress) (*graph.Groups, error) {
			if !neighbours.HasDistances() {
				return new(graph.Groups), nil
			}
			return graph.FindGroups(*neighbours.Lists, 0), nil
		}}.get(r)
	return result, err
}

func (r *Request) score(result *Result) error {
	g, alpha, from := result.Graph, result.Settings.Alpha, result.From
	pageRank, err := step[scores]{stage: StagePageRank, parent: cache.Identity(g), own: pageRankKey{alpha, result.Settings.From},
		run: func(ctx context.Context, progress *cache.Progress) (*scores, error) {
			values, err := rank.PageRank(ctx, g, alpha, from, progress.Report)
			return (*scores)(&values), err
		}}.get(r)
	if errors.Is(err, rank.ErrDirectedLimit) {
		return UsageError(err.Error())
	} else if err != nil {
		return err
	}
	var byDegree, byPageRank *rank.Ranking
	err = parallel.Do(r.ctx, func() (err error) {
		byDegree, err = r.ranking(cache.Identity(g), func() []float64 { return rank.Degree(g) })
		return err
	}, func() (err error) {
		byPageRank, err = r.ranking(cache.Identity(pageRank), func() []float64 { return *pageRank })
		return err
	})
	if err != nil {
		return err
	}
	agreement, err := step[rank.Agreement]{stage: StageAgreement, parent: cache.Identity(byPageRank), own: agreementKey{},
		run: func(context.Context, *cache.Progress) (*rank.Agreement, error) {
			return new(rank.Agree(byDegree, byPageRank)), nil
		}}.get(r)
	if err != nil {
		return err
	}
	result.Degree, result.PageRank, result.Agreement = byDegree, byPageRank, *agreement
	result.solved, result.agreement = pageRank, agreement
	return nil
}

func (r *Request) ranking(parent any, values func() []float64) (*rank.Ranking, error) {
	return step[rank.Ranking]{stage: StageAgreement, parent: parent, own: rankingKey{},
		run: func(context.Context, *cache.Progress) (*rank.Ranking, error) { return rank.NewRanking(values()), nil },
	}.get(r)
}

// SigmaIsIdle reports that the Gaussian weights are so nearly equal that a larger σ changes next to nothing.
func (r *Result) SigmaIsIdle() bool {
	return r.Kernel.Sigma > 0 && r.Unbalanced.MinWeight > 0.95*r.Unbalanced.MaxWeight
}

// WhyTied explains a result whose agreement is undefined.
func (r *Result) WhyTied() string {
	switch {
	case !r.Agreement.Tied:
		return ""
	case r.Balanced != nil && r.From == nil:
		return "every row and column of the balanced matrix sums to 1, so each point gets 1/n of both scores"
	case r.Balanced != nil:
		return "every column of the balanced matrix sums to 1, so each point has the same degree"
	case r.Degree.Flat:
		return "every point receives the same weight, so degree ranks nothing"
	case r.Settings.Alpha < 0.01:
		return "with α this low the walk hardly follows an edge, so PageRank is uniform"
	}
	return "the walk visits every point equally, so PageRank ranks nothing"
}
