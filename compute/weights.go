package compute

import (
	"context"
	"errors"
	"fmt"

	"knnrank/compute/graph"
	"knnrank/compute/internal/cache"
	"knnrank/compute/matrix"
	"knnrank/compute/rank"
)

// Weights is the similarity graph.
type Weights struct {
	*Neighbours
	// Kernel has σ or the perplexity, or neither for imported weights.
	Kernel    graph.Kernel
	AutoSigma float64 // set with the Gaussian kernel
	Symmetry  graph.Symmetry

	// Graph is what is ranked: Unbalanced, or its scaling if Balanced is set.
	Graph      *graph.Graph
	Unbalanced *graph.Graph
	Balanced   *rank.Balanced

	// These are held so that the next request finds them in the cache.
	numbering *graph.Numbering
	pattern   *graph.Pattern
	linked    *matrix.Sparse
}

type (
	numberingKey struct{ depth int }
	balanceKey   struct{}
)

func (r *Request) weights(n *Neighbours, s Settings) (*Weights, error) {
	w := &Weights{Neighbours: n, Symmetry: s.Symmetry(), linked: n.Lists}
	err := r.chooseKernel(w, s)
	if err != nil {
		return nil, err
	}
	if err := r.link(w); err != nil {
		return nil, err
	}
	w.Unbalanced, err = step[graph.Graph]{stage: StageWeights, parent: cache.Identity(w.pattern), own: w.Kernel,
		run: func(ctx context.Context, _ *cache.Progress) (*graph.Graph, error) {
			return w.pattern.Weigh(ctx, w.Kernel)
		},
	}.get(r)
	if errors.Is(err, graph.ErrNoEdges) && w.Kernel.Sigma > 0 {
		return nil, Usagef("sigma %.3g is too small: no edge is left (automatic sigma is %.4g)", w.Kernel.Sigma, w.AutoSigma)
	}
	if err == nil && !n.HasDistances() {
		n.Lists, err = r.heaviestFirst(w.Unbalanced)
	}
	if w.Graph = w.Unbalanced; err != nil || !s.Balance {
		return w, err
	}
	w.Balanced, err = r.balance(w.Unbalanced)
	if stuck := (*rank.NoScalingError)(nil); errors.As(err, &stuck) {
		return nil, fmt.Errorf("%w (see row %d)", err, n.Data.Row(int(stuck.Point)))
	} else if err != nil {
		return nil, err
	}
	w.Graph = w.Balanced.Graph
	return w, nil
}

// link finds the shape of the graph, which no kernel changes.
func (r *Request) link(w *Weights) (err error) {
	w.numbering, err = step[graph.Numbering]{stage: StageWeights, parent: cache.Identity(w.search), own: numberingKey{min(w.K, graph.NumberingDepth)},
		run: func(ctx context.Context, _ *cache.Progress) (*graph.Numbering, error) {
			numbering, err := graph.Number(ctx, *w.linked)
			return &numbering, err
		}}.get(r)
	if err != nil {
		return err
	}
	w.pattern, err = step[graph.Pattern]{stage: StageWeights, parent: cache.Identity(w.linked), own: w.Symmetry,
		run: func(ctx context.Context, _ *cache.Progress) (*graph.Pattern, error) {
			return w.numbering.Link(ctx, *w.linked, w.Symmetry)
		}}.get(r)
	return err
}

func (r *Request) chooseKernel(w *Weights, s Settings) (err error) {
	switch {
	case !w.HasDistances():
		if s.Kernel == Perplexity || s.Sigma > 0 {
			return Usagef("%s holds finished weights, so sigma and perplexity do not apply", w.Data.Name)
		}
	case s.Kernel == Perplexity:
		if w.Kernel.Perplexity = s.PerplexityAt(w.K); w.Kernel.Perplexity > float64(w.K) {
			return Usagef("perplexity %g is above k = %d: it must lie between 1 and k", s.Perplexity, w.K)
		}
	default:
		w.AutoSigma, err = r.AutoSigma(w.Data, s)
		if w.Kernel.Sigma = s.Sigma; s.Sigma == 0 {
			w.Kernel.Sigma = w.AutoSigma
		}
	}
	return err
}

type heaviestKey struct{}

// heaviestFirst makes neighbour lists of a graph's edges. Which way round an
// undirected edge happened to be written then makes no difference to them.
func (r *Request) heaviestFirst(g *graph.Graph) (*matrix.Sparse, error) {
	return step[matrix.Sparse]{stage: StageWeights, parent: cache.Identity(g), own: heaviestKey{},
		run: func(context.Context, *cache.Progress) (*matrix.Sparse, error) {
			lists := g.HeaviestFirst()
			return &lists, nil
		}}.get(r)
}

func (r *Request) balance(g *graph.Graph) (*rank.Balanced, error) {
	return step[rank.Balanced]{stage: StageBalance, parent: cache.Identity(g), own: balanceKey{},
		run: func(ctx context.Context, progress *cache.Progress) (*rank.Balanced, error) {
			return rank.Balance(ctx, g, progress.Report)
		}}.get(r)
}

// KernelName is the kernel that made the weights, or "" if they were imported.
func (w *Weights) KernelName() Kernel {
	switch {
	case w.Kernel.Sigma > 0:
		return Gaussian
	case w.Kernel.Perplexity > 0:
		return Perplexity
	}
	return ""
}
