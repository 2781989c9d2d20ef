package compute

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"knnrank/compute/dataset"
	"knnrank/compute/internal/cache"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/matrix"
)

type reuseKey struct {
	file string
	seed uint64
}

// reuseLists takes the lists from a file of squared distances instead of searching.
func (r *Request) reuseLists(n *Neighbours, s Settings) (err error) {
	n.search, err = step[search]{stage: StageNeighbours, parent: cache.Identity(n.space), own: reuseKey{s.Neighbours, s.Seed}, tier: cache.Dear,
		run: func(ctx context.Context, progress *cache.Progress) (*search, error) {
			stored, err := dataset.Read(ctx, dataset.File(s.Neighbours), dataset.Options{Graph: dataset.Squared, Progress: progress.Report})
			if err != nil {
				return nil, err
			}
			lists, err := listsFor(n.Data, stored)
			if err == nil {
				err = checkDistances(ctx, n, lists)
			}
			if err != nil {
				return nil, fmt.Errorf("%s does not belong to %s under the %s metric: %w", s.Neighbours, n.Data.Name, s.Metric, err)
			}
			recall, err := n.space.MeasureRecall(ctx, lists, s.Seed)
			return &search{lists, FromFile, func(int) float64 { return recall }}, err
		}}.get(r)
	if err != nil {
		return err
	}
	n.MaxK = min(n.MaxK, n.search.lists.Width())
	if s.K > n.MaxK {
		return Usagef("k is %d, but %s lists only %d neighbours per point", s.K, s.Neighbours, n.MaxK)
	}
	n.K = min(n.K, n.MaxK)
	return nil
}

// listsFor takes a list for each of the data's points from a stored graph, which
// counts input rows and so may have rows that the data left out.
func listsFor(data, stored *dataset.Data) (matrix.Sparse, error) {
	if stored.Graph == nil || stored.Graph.Values != dataset.Squared {
		return matrix.Sparse{}, errors.New("it is not a graph of squared distances")
	}
	arcs := stored.Graph.Arcs
	width := arcs.Width()
	if width == 0 || len(arcs.Index) != width*data.Len() || stored.InputRows > data.InputRows {
		return matrix.Sparse{}, fmt.Errorf("it has %d entries for %d rows, not the same number for each of %d", len(arcs.Index), stored.InputRows, data.Len())
	}
	pointOf, listed := make([]int32, stored.Len()), 0
	for at := range pointOf {
		point, kept := data.Point(stored.Row(at))
		if pointOf[at] = int32(point); !kept {
			pointOf[at] = -1
		}
		if index, _ := arcs.Row(at); kept && len(index) == width {
			listed++
		}
	}
	index := make([]int32, len(arcs.Index))
	for at, other := range arcs.Index {
		index[at] = pointOf[other]
	}
	if listed != data.Len() || slices.Contains(index, -1) {
		return matrix.Sparse{}, errors.New("its lists are not for the same rows")
	}
	return matrix.Uniform(width, index, arcs.Value), nil
}

// checkDistances measures each list's nearest and farthest entry again. Every
// point takes part, so a single edited row is noticed.
func checkDistances(ctx context.Context, n *Neighbours, lists matrix.Sparse) error {
	const tolerance = 1e-9
	wrong := make([]bool, lists.Len())
	err := parallel.For(ctx, lists.Len(), 1024, func(_, lo, hi int) {
		for point := lo; point < hi; point++ {
			index, squared := lists.Row(point)
			for _, at := range []int{0, len(index) - 1} {
				other := int(index[at])
				if want := n.space.Squared(point, other); other == point || math.Abs(squared[at]-want) > tolerance*want {
					wrong[point] = true
				}
			}
		}
	})
	if point := slices.Index(wrong, true); point >= 0 {
		return fmt.Errorf("its distances from row %d are not those of the points", n.Data.Row(point))
	}
	return err
}
