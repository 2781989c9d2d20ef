// Package knn finds each point's nearest neighbours under twelve metrics.
//
// Every method shortlists on rounded codes in one tile engine, and then measures
// the shortlist in float64. Exact search proves from the rounding's bounds that
// it missed nothing. Approximate search works until a sample says that it has
// missed little.
package knn

import (
	"context"
	"errors"
	"fmt"

	"knnrank/compute/matrix"
)

// Method names a way to search.
type Method string

// The methods.
const (
	// Auto is exact wherever that is about as fast, and otherwise Descent.
	Auto Method = "auto"
	// Exact finds the true neighbours, with a k-d tree or by comparing all pairs.
	Exact Method = "exact"
	// Descent is NN-descent from a graph built on k-means cells.
	Descent Method = "descent"
)

// MaxK is the most neighbours that a search finds.
const MaxK = 1024

// Options says what to search for.
type Options struct {
	K      int
	Method Method // Auto if empty
	Seed   uint64
	// Progress, unless nil, is given a growing fraction, from any goroutine but from one at a time.
	Progress func(fraction float64)
}

// Result is a neighbour graph.
type Result struct {
	// Lists has K squared distances a row: nearest first, and the lower row on a tie.
	Lists matrix.Sparse
	Exact bool

	recalls []float64 // of the first 1, 2 … K columns
}

// Recall is the share of the first k columns that are no farther than the true
// k-th neighbour, on a seeded sample of rows. It is 1 for an exact graph.
func (r *Result) Recall(k int) float64 {
	if len(r.recalls) == 0 || k < 1 {
		return 1
	}
	return r.recalls[min(k, len(r.recalls))-1]
}

// Width is the number of neighbours that an approximate search for k of n
// points works with: 16, 32, 64 and so on, and at most n − 1.
func Width(k, n int) int {
	width := 16
	for width < min(k, n) {
		width *= 2
	}
	return min(width, n-1)
}

// Search finds the K nearest other rows of every row. The result is the first K
// columns of the one for Width(K), and the same at any thread count and on any tier.
func Search(ctx context.Context, s *Space, o Options) (*Result, error) {
	if most := min(s.Len()-1, MaxK); o.K < 1 || o.K > most {
		return nil, fmt.Errorf("k must be from 1 to %d for %d points, not %d", most, s.Len(), o.K)
	}
	if o.Method != "" && o.Method != Auto && o.Method != Exact && o.Method != Descent {
		return nil, fmt.Errorf("unknown method %q: choose from %s, %s, %s", o.Method, Auto, Exact, Descent)
	}
	j, err := s.newJob(ctx, Width(o.K, s.Len()), o.Seed, o.Progress)
	if err != nil {
		return nil, err
	}
	result, err := j.run(o)
	if err == nil && o.Progress != nil {
		o.Progress(1)
	}
	return result, err
}

func (j *job) run(o Options) (*Result, error) {
	exact := j.exactFor(len(j.rows), j.width, o.Method)
	t, err := j.usefulTree(o.Method, exact)
	if err != nil {
		return nil, err
	}
	if t == nil && !exact {
		graph, sample, err := j.approximate(o.Method == Descent)
		if err == nil {
			result := &Result{recalls: make([]float64, o.K)}
			for k := range result.recalls {
				result.recalls[k], _ = sample.recall(k+1, func(at int) ranking { return graph.part(int(sample.rows[at]), j.width) })
			}
			result.Lists = j.lists(graph.narrowed(j.width, o.K), o.K)
			return result, nil
		}
		if !errors.Is(err, errExactIsFaster) {
			return nil, err
		}
	}
	graph := newRanking(j.Len() * o.K)
	if t != nil {
		err = j.leafwise(t, graph, o.K)
	} else {
		err = j.allPairs(graph, o.K)
	}
	if err != nil {
		return nil, err
	}
	return &Result{Lists: j.lists(graph, o.K), Exact: true}, nil
}

// lists completes a graph with the rows that were left out as copies.
func (j *job) lists(graph ranking, k int) matrix.Sparse {
	for _, c := range j.copies {
		graph.part(int(c.row), k).copyFrom(graph.part(int(c.original), k))
	}
	return matrix.Uniform(k, graph.rows, graph.squared)
}

// narrowed keeps the first k of each run of width places, in the same storage.
func (r ranking) narrowed(width, k int) ranking {
	n := len(r.rows) / width
	for i := 1; i < n && k < width; i++ {
		r.part(i, k).copyFrom(r.part(i, width))
	}
	return r.part(0, n*k)
}
