package knn

import (
	"context"
	"fmt"
	"math"
	"slices"

	"knnrank/compute/matrix"
)

const (
	// recallRows is the size of the sample on which recall is measured.
	recallRows = 512
	// recallFloor is what an approximate graph must reach.
	recallFloor = 0.98
)

// truth is the exact neighbours of a sample of rows.
type truth struct {
	rows []int32
	k    int
	all  ranking
}

func (j *job) newTruth(rows []int32, k int) (truth, error) {
	t := truth{rows, k, newRanking(len(rows) * k)}
	j.meter.stage(0.05, float64(len(rows)))
	return t, j.each(len(rows), max(128, j.block(len(rows))), func(w *worker, lo, hi int) {
		w.solve(rows[lo:hi], func(q int) ranking { return t.of(lo + q) }, everyRow)
		j.meter.advance(float64(hi - lo))
	})
}

func (t truth) of(at int) ranking { return t.all.part(at, t.k) }

// score is the share of a sampled row's found neighbours that are no farther than as many true ones.
func (t truth) score(at int, found []float64) float64 {
	radius, right := t.of(at).squared[len(found)-1], 0
	for _, squared := range found {
		right += one(squared <= radius)
	}
	return float64(right) / float64(len(found))
}

// assurance returns the mean of the sampled rows' recalls, and the least that
// another sample of a few hundred rows would find, within so many standard errors.
func assurance(recalls []float64, errors float64) (mean, least float64) {
	const otherRows = 400
	var sum, squares float64
	for _, recall := range recalls {
		sum, squares = sum+recall, squares+float64(recall*recall)
	}
	n := float64(len(recalls))
	mean = sum / n
	variance := max(squares/n-float64(mean*mean), 0)
	return mean, mean - float64(errors*math.Sqrt(variance*(1/n+1.0/otherRows)))
}

// recall measures the first k of the neighbours found for each sampled row.
func (t truth) recall(k int, found func(at int) ranking) (mean, least float64) {
	recalls := make([]float64, len(t.rows))
	for at := range recalls {
		recalls[at] = t.score(at, found(at).squared[:k])
	}
	// With few neighbours a row one miss weighs much, though misses are rarest there.
	return assurance(recalls, float64(2+one(k >= 8)))
}

// MeasureRecall is the share of the listed neighbours that are no farther than
// as many true ones, on a seeded sample of rows. Only the lists' rows are read,
// not their distances, and a row listed twice or in its own list is wrong.
func (s *Space) MeasureRecall(ctx context.Context, lists matrix.Sparse, seed uint64) (float64, error) {
	if lists.Len() != s.Len() {
		return 0, fmt.Errorf("the lists are for %d points, not %d", lists.Len(), s.Len())
	}
	k := min(lists.Width(), s.Len()-1, MaxK)
	if k < 1 {
		return 1, ctx.Err()
	}
	j, err := s.newJob(ctx, Width(k, s.Len()), seed, nil)
	if err != nil {
		return 0, err
	}
	t, err := j.newTruth(draw(j.random, sequence(s.Len()), recallRows), k)
	if err != nil {
		return 0, err
	}
	var right, listed float64
	for at, row := range t.rows {
		others, _ := lists.Row(int(row))
		others = slices.Sorted(slices.Values(others[:min(len(others), k)]))
		found := make([]float64, len(others))
		for place, other := range others {
			if other < 0 || int(other) >= s.Len() {
				return 0, fmt.Errorf("row %d lists row %d, but there are %d points", row, other, s.Len())
			}
			if found[place] = math.Inf(1); other != row && (place == 0 || other != others[place-1]) {
				found[place] = s.Squared(int(row), int(other))
			}
		}
		if len(found) > 0 {
			right, listed = right+math.Round(t.score(at, found)*float64(len(found))), listed+float64(len(found))
		}
	}
	if listed == 0 {
		return 1, nil
	}
	return right / listed, nil
}
