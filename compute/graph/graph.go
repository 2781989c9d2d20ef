// Package graph turns neighbour lists into a weighted graph, and reports on
// the health of those lists.
//
// Link does the work that depends on the lists and the symmetry alone. Weigh
// then applies a kernel, so a change of sigma costs one pass over the edges.
package graph

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/sparse"
	"knnrank/compute/matrix"
)

// ErrNoEdges means that no weight is left. With a Gaussian kernel, sigma is too small.
var ErrNoEdges = errors.New("the graph has no edges")

// ErrOverflow means that the weights at one point add up to more than a float64 holds.
var ErrOverflow = errors.New("the weights are too large to add up: divide them all by one number")

// Graph is a matrix of weights W, where W[i][j] is the step from i to j.
type Graph struct {
	Directed             bool
	Edges                int     // pairs, or arcs if directed; a loop is one
	Components           int     // ignoring direction; a lone point is one
	Dangling             int     // points that no weight leaves
	Component            []int32 // per point; 0 is the largest, and the lower row wins a tie
	ComponentSizes       []int
	MinWeight, MaxWeight float64

	store    Store
	hasLoops bool
}

// Store is a graph as the solvers read it: by place, not by point.
type Store struct {
	Numbering
	Out, In           sparse.Matrix // W and its transpose; one matrix if undirected
	Leaving, Arriving []float64     // their row sums
	// RoughOut and RoughIn are Out and In with faster, rounded products. They are
	// nil if the graph is too small to gain, or its weights do not fit a float32.
	RoughOut, RoughIn sparse.Matrix
}

// Store returns the graph's own storage, which must not be changed.
func (g *Graph) Store() *Store { return &g.store }

// FromDense makes a graph of a small row-major n×n matrix w, diagonal included.
// It is directed unless w is symmetric. The weights must have finite sums.
func FromDense(n int, w []float64) *Graph {
	symmetry, index := Union, make([]int32, n*n)
	for e := range index {
		i, j := e/n, e%n
		index[e] = int32(j)
		if w[e] != w[j*n+i] {
			symmetry = None
		}
	}
	// On a small matrix, neither step can fail without a cancellation or an overflow.
	pattern, _ := Link(context.Background(), matrix.Uniform(max(n, 1), index, w), symmetry)
	g, _ := pattern.weigh(context.Background(), Kernel{})
	return g
}

// Reweigh returns the graph with each weight replaced. Points are given by
// place. On an undirected graph, replace must not depend on the direction.
func (g *Graph) Reweigh(ctx context.Context, replace func(from, to int32, weight float64) float64) (*Graph, error) {
	next := &Graph{Directed: g.Directed, hasLoops: g.hasLoops, store: Store{Numbering: g.store.Numbering}}
	var err error
	next.store.Out, err = g.store.Out.Map(ctx, func(i, j int32, w float64) float64 { return edgeOrZero(replace(i, j, w)) })
	if err == nil && g.Directed {
		next.store.In, err = g.store.In.Map(ctx, func(j, i int32, w float64) float64 { return edgeOrZero(replace(i, j, w)) })
	}
	if err != nil {
		return nil, err
	}
	return next, next.summarise(ctx)
}

// Len is the number of points.
func (g *Graph) Len() int { return g.store.Out.Len() }

// Bytes is the memory that the graph keeps alive, some of it shared with its Pattern.
func (g *Graph) Bytes() int64 {
	bytes := max(g.store.Out.Bytes(), g.store.RoughOut.Bytes()) + 8*int64(g.Len())
	if g.Directed {
		bytes *= 2
	}
	return bytes + g.store.Bytes() + 4*int64(g.Len()) + 8*int64(g.Components)
}

// Arcs yields the target and weight of every step that leaves point, its own
// neighbours first and in their order.
func (g *Graph) Arcs(point int) iter.Seq2[int32, float64] {
	return func(yield func(int32, float64) bool) {
		for place, weight := range g.store.Out.Row(int(g.store.Place(int32(point)))) {
			if !yield(g.store.Point(place), weight) {
				return
			}
		}
	}
}

// Weight is W[i][j], which is 0 where there is no edge.
func (g *Graph) Weight(i, j int) float64 {
	for target, weight := range g.Arcs(i) {
		if int(target) == j {
			return weight
		}
	}
	return 0
}

// Matrix returns W with each row sorted by index, and no zeros.
func (g *Graph) Matrix() matrix.Sparse {
	return g.sorted(matrix.ByIndex)
}

// HeaviestFirst is Matrix with each row sorted by weight, the lower index first on a tie.
func (g *Graph) HeaviestFirst() matrix.Sparse {
	return g.sorted(func(a, b matrix.Entry) int { return cmp.Or(cmp.Compare(b.Value, a.Value), matrix.ByIndex(a, b)) })
}

func (g *Graph) sorted(order func(a, b matrix.Entry) int) matrix.Sparse {
	n := g.Len()
	w := matrix.Sparse{Start: make([]int, n+1)}
	for place := range n {
		for range g.store.Out.Row(place) {
			w.Start[g.store.Point(int32(place))+1]++
		}
	}
	for i := range n {
		w.Start[i+1] += w.Start[i]
	}
	w.Index, w.Value = make([]int32, w.Start[n]), make([]float64, w.Start[n])
	_ = parallel.For(context.Background(), n, sparse.BlockRows, func(_, lo, hi int) { // never cancelled
		var arcs []matrix.Entry
		for place := lo; place < hi; place++ {
			point := int(g.store.Point(int32(place)))
			arcs = arcs[:0]
			for target, weight := range g.Arcs(point) {
				arcs = append(arcs, matrix.Entry{Index: target, Value: weight})
			}
			slices.SortFunc(arcs, order)
			w.SetRow(point, arcs)
		}
	})
	return w
}

// WeightHistogram counts edges in equal bins over [0, MaxWeight]. Past a few
// thousand points it counts those of an evenly spread sample.
func (g *Graph) WeightHistogram(bins int) []int {
	const sampled = 4096
	counts := make([]int, max(bins, 0))
	stride := max(min(g.Len(), g.Edges/8)/sampled, 1)
	for i := 0; bins > 0 && i < g.Len(); i += stride {
		for j, weight := range g.store.Out.Row(i) {
			if g.Directed || int(j) >= i {
				counts[min(int(weight/g.MaxWeight*float64(bins)), bins-1)]++
			}
		}
	}
	return counts
}
