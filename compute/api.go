package compute

import (
	"cmp"
	"context"

	"knnrank/compute/dataset"
	"knnrank/compute/knn"
	"knnrank/compute/matrix"
)

// GraphOptions says which graph NeighbourGraph builds. The zero value gives 15
// Euclidean neighbours, found by the fastest method.
type GraphOptions struct {
	K      int
	Metric knn.Metric
	Method knn.Method
	// Seed fixes an approximate search: equal seeds give equal graphs, on any number of cores.
	Seed uint64
	// Perplexity, from 1 to K, turns the distances into probabilities.
	Perplexity float64
}

// NeighbourGraph returns the k-nearest-neighbour graph of the points. Row i of
// the result holds the squared distances from point i, nearest first; or, with
// a perplexity, probabilities that sum to 1, in order of index.
func NeighbourGraph(ctx context.Context, points matrix.Dense, options GraphOptions) (matrix.Sparse, error) {
	if options.K < 0 || options.Perplexity != 0 && !(options.Perplexity >= 1) {
		return matrix.Sparse{}, usagef("k and perplexity must be at least 1")
	}
	s := Settings{
		K: options.K, Seed: options.Seed, Perplexity: options.Perplexity,
		Metric: cmp.Or(options.Metric, knn.Euclidean), Method: cmp.Or(options.Method, knn.Auto),
	}
	if s.Perplexity > 0 {
		s.Kernel = Perplexity
	}
	r := new(Pipeline).Request(ctx)
	n, err := r.neighbours(&dataset.Data{Name: "the input", Points: points, InputRows: points.Rows}, s, exactlyK)
	if err != nil {
		return matrix.Sparse{}, err
	}
	if s.Kernel == "" {
		return *n.Lists, nil
	}
	w, err := r.weights(n, s)
	if err != nil {
		return matrix.Sparse{}, err
	}
	return w.Graph.Matrix(), nil
}
