package compute

import (
	"context"
	"math"

	"knnrank/compute/dataset"
	"knnrank/compute/graph"
	"knnrank/compute/internal/cache"
	"knnrank/compute/rank"
)

// Subject is the matrix that a Playback iterates on.
type Subject int

// The subjects. The two random matrices come from the notebook's stream.
const (
	CurrentGraph Subject = iota
	Random20
	Random6
	Subjects // how many there are
)

func (s Subject) String() string {
	return [...]string{"this graph", "random 20×20", "random 6×6"}[s]
}

// Playback is power iteration and Sinkhorn's, both stopped after the same step.
type Playback struct {
	Subject  Subject
	Graph    *graph.Graph
	Alpha    float64
	Walk     *rank.PowerState
	Sinkhorn *rank.SinkhornState
	Heat     *Heat
	// Degree and PageRank are the scores of a random matrix as Sinkhorn has scaled it so far.
	Degree, PageRank []float64

	from  string
	order []int32
}

// stepsPerReport spreads the cost of a state, which is that of several steps.
const stepsPerReport = 20

// Playback stops both iterations after the given step, at most MostSteps. It goes
// on from earlier, which may be nil, if that lies on the way.
func (r *Request) Playback(result *Result, subject Subject, at int, earlier *Playback) (p *Playback, err error) {
	p = &Playback{Subject: subject, Alpha: result.Settings.Alpha, from: result.Settings.From}
	var from []int32
	if p.Graph, from, err = r.subject(result, subject); err != nil {
		return nil, err
	}
	sameGraph := earlier != nil && earlier.Graph == p.Graph
	if sameGraph && earlier.Alpha == p.Alpha && earlier.from == p.from && earlier.Walk.Step <= at {
		p.Walk, p.Sinkhorn = earlier.Walk, earlier.Sinkhorn
	} else {
		p.Walk, p.Sinkhorn = rank.StartPower(p.Graph, p.Alpha, from), rank.StartSinkhorn(p.Graph)
	}
	for progress := r.report(StageSeries); p.Walk.Step < at; progress.Report(float64(p.Walk.Step) / float64(at)) {
		steps := min(at-p.Walk.Step, stepsPerReport)
		if p.Walk, err = p.Walk.After(r.ctx, steps); err != nil {
			return nil, err
		}
		if p.Sinkhorn, err = p.Sinkhorn.After(r.ctx, steps); err != nil {
			return nil, err
		}
	}

	switch {
	case sameGraph:
		p.order = earlier.order
	case subject == CurrentGraph:
		p.order = bandOrder(p.Graph, result.Data.Labels)
	default:
		p.order = bandOrder(p.Graph, nil)
	}
	p.Heat = heatOf(p.Graph, p.Sinkhorn, p.order)
	if subject != CurrentGraph {
		err = p.scoreScaled(r.ctx)
	}
	return p, err
}

func (p *Playback) scoreScaled(ctx context.Context) (err error) {
	n := p.Graph.Len()
	entries := make([]float64, n*n)
	for at := range entries {
		entries[at] = p.Sinkhorn.Entry(at/n, at%n)
	}
	scaled := graph.FromDense(n, entries)
	p.Degree = rank.Degree(scaled)
	// Scaling rows and then columns breaks the symmetry that α = 1 needs.
	p.PageRank, err = rank.PageRank(ctx, scaled, math.Min(p.Alpha, rank.MaxAlpha), nil, nil)
	return err
}

// subject is a subject's matrix, and the points that its walk restarts at.
func (r *Request) subject(result *Result, subject Subject) (g *graph.Graph, from []int32, err error) {
	if subject == CurrentGraph {
		return result.Graph, result.From, nil
	}
	g, err = r.randomMatrix(subject, result.Settings)
	return g, nil, err
}

type randomKey struct {
	subject Subject
	seed    uint64
}

// randomMatrix draws as the notebook does: its data, 100 trials, a 20×20 matrix,
// and a 6×6 one that is averaged with its transpose.
func (r *Request) randomMatrix(subject Subject, s Settings) (*graph.Graph, error) {
	g, err := step[graph.Graph]{stage: StageSeries, own: randomKey{subject, s.Seed},
		run: func(context.Context, *cache.Progress) (*graph.Graph, error) {
			stream, err := dataset.NewGenerator(Defaults().Dataset, 0, 0, s.Seed)
			if err != nil {
				return nil, err
			}
			for range 1 + DefaultTrials {
				stream.Next()
			}
			if large := stream.UniformMatrix(20); subject == Random20 {
				return graph.FromDense(20, large), nil
			}
			drawn, symmetric := stream.UniformMatrix(6), make([]float64, 6*6)
			for at := range symmetric {
				symmetric[at] = (drawn[at] + drawn[at%6*6+at/6]) / 2
			}
			return graph.FromDense(6, symmetric), nil
		}}.get(r)
	if err != nil || !s.Balance {
		return g, err
	}
	balanced, err := r.balance(g)
	if err != nil {
		return nil, err
	}
	return balanced.Graph, nil
}
