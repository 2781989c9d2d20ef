package dataset

import (
	"math"
	"slices"

	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/sparse"
	"knnrank/compute/matrix"
)

// tidy brings each row to the form that Imported promises, and counts the arcs
// that repeated another.
func (j *job) tidy(arcs *matrix.Sparse, meaning GraphValues) (repeats int, err error) {
	kept, merged := make([]int, arcs.Len()), make([]int, parallel.Workers())
	err = parallel.For(j.ctx, arcs.Len(), 1024, func(worker, lo, hi int) {
		var row []matrix.Entry
		for source := lo; source < hi; source++ {
			targets, values := arcs.Row(source)
			row = row[:0]
			for i, target := range targets {
				row = append(row, matrix.Entry{Index: target, Value: values[i]})
			}
			if row = mergeRepeats(row, meaning); len(row) < len(targets) {
				merged[worker] += len(targets) - len(row)
			}
			row = order(row, meaning)
			arcs.SetRow(source, row)
			kept[source] = len(row)
		}
	})
	end := 0
	for source, n := range kept {
		if start := arcs.Start[source]; start != end {
			copy(arcs.Index[end:], arcs.Index[start:start+n])
			copy(arcs.Value[end:], arcs.Value[start:start+n])
		}
		arcs.Start[source], end = end, end+n
	}
	arcs.Start[len(kept)], arcs.Index, arcs.Value = end, arcs.Index[:end], arcs.Value[:end]
	for _, n := range merged {
		repeats += n
	}
	return repeats, err
}

// mergeRepeats leaves one arc for each target. Weights add up, as in SciPy.
func mergeRepeats(row []matrix.Entry, meaning GraphValues) []matrix.Entry {
	if meaning != Weights && !mayRepeat(row) {
		return row
	}
	slices.SortStableFunc(row, matrix.ByIndex)
	merged := row[:0]
	for _, a := range row {
		switch last := len(merged) - 1; {
		case last < 0 || merged[last].Index != a.Index:
			merged = append(merged, a)
		case meaning == Weights:
			merged[last].Value = min(merged[last].Value+a.Value, math.MaxFloat64)
		default:
			merged[last].Value = min(merged[last].Value, a.Value)
		}
	}
	return merged
}

// mayRepeat spares most neighbour lists two sorts: it is false only if no two
// targets end in the same bits.
func mayRepeat(row []matrix.Entry) bool {
	var seen [64]uint64
	for _, a := range row {
		word, bit := &seen[a.Index>>6&63], uint64(1)<<(a.Index&63)
		if *word&bit != 0 {
			return true
		}
		*word |= bit
	}
	return false
}

// order drops weights that are no edge, or squares distances and sorts them.
func order(row []matrix.Entry, meaning GraphValues) []matrix.Entry {
	if meaning == Weights {
		return slices.DeleteFunc(row, func(a matrix.Entry) bool { return a.Value < sparse.LeastWeight })
	}
	if meaning == Distances {
		for i := range row {
			row[i].Value *= row[i].Value
		}
	}
	slices.SortFunc(row, matrix.ByValue)
	return row
}
