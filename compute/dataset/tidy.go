package dataset

import (
	"math"
	"slices"

	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/sparse"
	"knnrank/compute/matrix"
)

type arc struct {
	target int32
	value  float64
}

// tidy brings each row to the form that Imported promises, and counts the arcs
// that repeated another.
func (j *job) tidy(arcs *matrix.Sparse, meaning GraphValues) (repeats int, err error) {
	kept, merged := make([]int, arcs.Len()), make([]int, parallel.Workers())
	err = parallel.For(j.ctx, arcs.Len(), 1024, func(worker, lo, hi int) {
		var row []arc
		for source := lo; source < hi; source++ {
			targets, values := arcs.Row(source)
			row = row[:0]
			for i, target := range targets {
				row = append(row, arc{target, values[i]})
			}
			if row = mergeRepeats(row, meaning); len(row) < len(targets) {
				merged[worker] += len(targets) - len(row)
			}
			row = order(row, meaning)
			for i, a := range row {
				targets[i], values[i] = a.target, a.value
			}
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
func mergeRepeats(row []arc, meaning GraphValues) []arc {
	if meaning != Weights && !mayRepeat(row) {
		return row
	}
	slices.SortStableFunc(row, func(a, b arc) int { return int(a.target - b.target) })
	merged := row[:0]
	for _, a := range row {
		switch last := len(merged) - 1; {
		case last < 0 || merged[last].target != a.target:
			merged = append(merged, a)
		case meaning == Weights:
			merged[last].value = min(merged[last].value+a.value, math.MaxFloat64)
		default:
			merged[last].value = min(merged[last].value, a.value)
		}
	}
	return merged
}

// mayRepeat spares most neighbour lists two sorts: it is false only if no two
// targets end in the same bits.
func mayRepeat(row []arc) bool {
	var seen [64]uint64
	for _, a := range row {
		word, bit := &seen[a.target>>6&63], uint64(1)<<(a.target&63)
		if *word&bit != 0 {
			return true
		}
		*word |= bit
	}
	return false
}

// order drops weights that are no edge, or squares distances and sorts them.
func order(row []arc, meaning GraphValues) []arc {
	if meaning == Weights {
		return slices.DeleteFunc(row, func(a arc) bool { return a.value < sparse.LeastWeight })
	}
	if meaning == Distances {
		for i := range row {
			row[i].value *= row[i].value
		}
	}
	slices.SortFunc(row, func(a, b arc) int {
		switch {
		case a.value < b.value:
			return -1
		case a.value > b.value:
			return 1
		}
		return int(a.target - b.target)
	})
	return row
}
