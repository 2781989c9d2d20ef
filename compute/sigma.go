package compute

import (
	"context"
	"math"
	"slices"

	"knnrank/compute/dataset"
	"knnrank/compute/internal/cache"
	"knnrank/compute/words"
)

type autoSigmaKey struct{ seed uint64 }

// AutoSigma is the median distance over all pairs, and needs no search. An
// imported graph has only its own arcs to go by, unless its file carries the σ
// of its points.
func (r *Request) AutoSigma(data *dataset.Data, s Settings) (float64, error) {
	find := step[float64]{stage: StageWeights, parent: cache.Identity(data), own: autoSigmaKey{s.Seed}, tier: cache.Dear}
	switch imported := data.Graph; {
	case imported == nil:
		space, err := r.space(data, s.Metric)
		if err != nil {
			return 0, err
		}
		find.parent = cache.Identity(space)
		find.run = func(ctx context.Context, _ *cache.Progress) (*float64, error) {
			sigma, err := space.MedianDistance(ctx, s.Seed)
			return &sigma, err
		}
	case imported.Sigma > 0:
		return imported.Sigma, nil
	default:
		find.run = func(context.Context, *cache.Progress) (*float64, error) {
			sigma := math.Sqrt(nonzeroMedian(imported.Arcs.Value))
			return &sigma, nil
		}
	}
	sigma, err := find.get(r)
	if err != nil {
		return 0, err
	}
	return *sigma, nil
}

// nonzeroMedian is the median of the positive values, or 1 if there is none.
func nonzeroMedian(values []float64) float64 {
	nonzero := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !(v > 0) })
	if len(nonzero) == 0 {
		return 1
	}
	slices.Sort(nonzero)
	return nonzero[len(nonzero)/2]/2 + nonzero[(len(nonzero)-1)/2]/2
}

// SigmaAt is the σ so many octaves from the automatic one. It keeps three
// digits, so that the value on screen is the value in use.
func SigmaAt(auto, octaves float64) float64 {
	if octaves == 0 {
		return auto
	}
	return words.Rounded(auto*math.Exp2(octaves), 3)
}
