package graph

import (
	"cmp"
	"context"
	"math"
	"slices"

	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/sparse"
	"knnrank/compute/matrix"
)

// mean averages the values that are not NaN, and is NaN if there are none.
type mean struct{ total, count float64 }

func (m *mean) add(value float64) {
	if !math.IsNaN(value) {
		m.total, m.count = m.total+value, m.count+1
	}
}

func (m *mean) value() float64 { return m.total / m.count }

// labelShare is the share of the labelled neighbours that carry label. It is
// NaN if there are none, or if label is none.
func labelShare(neighbours, labels []int32, label int32) float64 {
	if label < 0 {
		return math.NaN()
	}
	same, labelled := 0, 0
	for _, j := range neighbours {
		if labels[j] == label {
			same++
		}
		if labels[j] >= 0 {
			labelled++
		}
	}
	return float64(same) / float64(labelled)
}

// leadingLabel is the label that most labelled neighbours carry, if any does (Boyer and Moore's vote).
func leadingLabel(neighbours, labels []int32) int32 {
	leader, lead := int32(-1), 0
	for _, j := range neighbours {
		switch {
		case labels[j] < 0:
		case lead == 0 || labels[j] == leader:
			leader, lead = labels[j], lead+1
		default:
			lead--
		}
	}
	return leader
}

func (h *Health) compareLabels(ctx context.Context, lists matrix.Sparse, labels []int32) error {
	n := lists.Len()
	own, rival := make([]float64, n), make([]float64, n)
	err := parallel.For(ctx, n, sparse.BlockRows, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			neighbours, _ := lists.Row(i)
			if own[i] = labelShare(neighbours, labels, labels[i]); own[i] < 0.5 {
				rival[i] = labelShare(neighbours, labels, leadingLabel(neighbours, labels))
			}
		}
	})
	if err != nil {
		return err
	}
	h.Agreement = make([]float32, n)
	var overall mean
	for point, share := range own {
		h.Agreement[point] = float32(share)
		overall.add(share)
		if rival[point] > 0.5 {
			h.Mislabelled = append(h.Mislabelled, int32(point))
		}
	}
	h.LabelAgreement = overall.value()
	slices.SortFunc(h.Mislabelled, func(a, b int32) int {
		return cmp.Or(cmp.Compare(own[a], own[b]), cmp.Compare(rival[b], rival[a]), cmp.Compare(a, b))
	})
	return nil
}
