package compute

import (
	"context"
	"errors"
	"fmt"

	"knnrank/compute/graph"
	"knnrank/compute/internal/cache"
	"knnrank/compute/internal/memory"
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

	pattern *graph.Pattern // held so that the next σ finds it
}

type balanceKey struct{}

// bytesPerArc covers an arc and its reverse in the pattern, the graph and the solver's copy.
const bytesPerArc = 64

func (r *Request) weights(n *Neighbours, s Settings) (w *Weights, err error) {
	w = &Weights{Neighbours: n, Symmetry: s.Symmetry()}
	if err := r.chooseKernel(w, s); err != nil {
		return nil, err
	}
	w.pattern, err = step[graph.Pattern]{stage: StageWeights, parent: cache.Identity(n.Lists), own: w.Symmetry,
		run: func(ctx context.Context, _ *cache.Progress) (*graph.Pattern, error) {
			arcs := len(n.Lists.Index)
			if err := memory.Check(fmt.Sprintf("a graph of %d arcs", arcs), bytesPerArc*int64(arcs)); err != nil {
				return nil, err
			}
			return graph.Link(ctx, *n.Lists, w.Symmetry)
		}}.get(r)
	if err != nil {
		return nil, err
	}
	w.Unbalanced, err = step[graph.Graph]{stage: StageWeights, parent: cache.Identity(w.pattern), own: w.Kernel,
		run: func(ctx context.Context, _ *cache.Progress) (*graph.Graph, error) {
			return w.pattern.Weigh(ctx, w.Kernel)
		},
	}.get(r)
	if errors.Is(err, graph.ErrNoEdges) && w.Kernel.Sigma > 0 {
		return nil, usagef("sigma %.3g is too small: no edge is left (automatic sigma is %.4g)", w.Kernel.Sigma, w.AutoSigma)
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

func (r *Request) chooseKernel(w *Weights, s Settings) (err error) {
	switch {
	case !w.HasDistances():
		if s.Kernel == Perplexity || s.Sigma > 0 {
			return usagef("%s holds finished weights, so sigma and perplexity do not apply", w.Data.Name)
		}
	case s.Kernel == Perplexity:
		if w.Kernel.Perplexity = s.PerplexityAt(w.K); w.Kernel.Perplexity > float64(w.K) {
			return usagef("perplexity %g is above k = %d: it must lie between 1 and k", s.Perplexity, w.K)
		}
	default:
		w.AutoSigma, err = r.AutoSigma(w.Data, s)
		if w.Kernel.Sigma = s.Sigma; s.Sigma == 0 {
			w.Kernel.Sigma = w.AutoSigma
		}
	}
	return err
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
