package compute

import (
	"context"
	"fmt"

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
	s, err := options.settings()
	if err != nil {
		return matrix.Sparse{}, err
	}
	if values := len(points.F32) + len(points.F64); points.Cols < 1 || values != points.Rows*points.Cols || points.F32 != nil && points.F64 != nil {
		return matrix.Sparse{}, Usagef("%d values, all in F32 or all in F64, must fill %d rows of %d columns", values, points.Rows, points.Cols)
	}
	r := new(Pipeline).Request(ctx)
	n, err := r.neighbours(&dataset.Data{Name: "the input", Points: points, InputRows: points.Rows}, s, forOnce)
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

// settings checks the options as the command line would.
func (o GraphOptions) settings() (Settings, error) {
	s := Defaults()
	s.Seed = o.Seed
	given := map[string]string{"k": fmt.Sprint(o.K), "metric": string(o.Metric), "method": string(o.Method), "perplexity": fmt.Sprint(o.Perplexity)}
	for _, option := range Options() {
		if value := given[option.Name]; value != "" && value != "0" {
			if err := option.Set(&s, value); err != nil {
				return s, err
			}
		}
	}
	return s, nil
}
