package graph

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"

	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/radix"
	"knnrank/compute/internal/sparse"
	"knnrank/compute/matrix"
)

const (
	hubFactor    = 2 // a hub is on more than this many times k lists
	mostOutliers = 1000
)

// HealthOptions say what is known about the points beside their lists.
type HealthOptions struct {
	Labels          []int32 // per point; nil or -1 for none
	HasDistances    bool    // false for imported weights, which have no outliers or duplicates
	DuplicateWithin float64
}

// Health describes neighbour lists. Where rows differ in length, k is their mean length.
type Health struct {
	Listed      []int32 // N_k: per point, the lists that contain it
	Histogram   []int   // per value of N_k from 0, the points that have it
	Skewness    float64 // of N_k; 0 if it is constant
	RobinHood   float64 // Σ|N_k − k| / 2nk
	Reciprocity float64 // the share of arcs whose reverse exists
	Hubs        []int32 // N_k above 2k, by N_k descending
	Antihubs    []int32 // N_k = 0, ascending

	MeanDistance []float64 // per point, to its neighbours; NaN if it has none; nil without distances
	Outliers     []int32   // the most isolated, farthest first: a tenth of the points, at most 1,000

	LabelAgreement float64   // the mean of Agreement; NaN without labels
	Agreement      []float32 // per point, the share of its labelled neighbours with its label, or NaN; nil without labels
	Mislabelled    []int32   // more than half of the neighbours carry one other label; least Agreement first

	Duplicates     *Groups // within DuplicateWithin; never nil
	NearDuplicates *Groups // within NearWithin, so these include the duplicates; never nil
	NearWithin     float64
}

// Diagnose measures lists whose rows are nearest first.
func Diagnose(ctx context.Context, lists matrix.Sparse, o HealthOptions) (*Health, error) {
	const bytesPerArc, bytesPerPoint = 10, 96 // the transpose; the report, and the sort of the outliers
	if err := memory.Check("the health report", bytesPerArc*int64(len(lists.Index))+bytesPerPoint*int64(lists.Len())); err != nil {
		return nil, err
	}
	h := &Health{LabelAgreement: math.NaN(), Duplicates: &Groups{}, NearDuplicates: &Groups{}}
	if err := h.countArcs(ctx, lists); err != nil {
		return nil, err
	}
	h.measureHubness(len(lists.Index))
	if o.HasDistances {
		if err := h.findOutliers(ctx, lists); err != nil {
			return nil, err
		}
		h.NearWithin = max(nearWithin(lists), o.DuplicateWithin)
		h.Duplicates, h.NearDuplicates = FindGroups(lists, o.DuplicateWithin), FindGroups(lists, h.NearWithin)
	}
	if o.Labels != nil {
		if err := h.compareLabels(ctx, lists, o.Labels); err != nil {
			return nil, err
		}
	}
	return h, nil
}

// Bytes is the memory that the report takes.
func (h *Health) Bytes() int64 {
	narrow := len(h.Listed) + len(h.Hubs) + len(h.Antihubs) + len(h.Outliers) + len(h.Agreement) + len(h.Mislabelled)
	return 4*int64(narrow) + 8*int64(len(h.Histogram)+len(h.MeanDistance)) + h.Duplicates.Bytes() + h.NearDuplicates.Bytes()
}

// countArcs finds N_k and reciprocity.
func (h *Health) countArcs(ctx context.Context, lists matrix.Sparse) error {
	n := lists.Len()
	arcs, err := transpose(ctx, lists)
	if err != nil {
		return err
	}
	h.Listed = make([]int32, n)
	var returned atomic.Int64
	marks, blocks := make([][]uint8, parallel.Workers()), make([]listers, parallel.Workers())
	err = parallel.For(ctx, n, sparse.BlockRows, func(worker, lo, hi int) {
		if marks[worker] == nil {
			marks[worker] = make([]uint8, n)
		}
		isOwn, listers, count := marks[worker], &blocks[worker], int64(0)
		listers.load(arcs, lo)
		for i := lo; i < hi; i++ {
			own, _ := lists.Row(i)
			for _, j := range own {
				isOwn[j] = 1
			}
			for _, arc := range listers.row(i) {
				count += int64(isOwn[arc.source])
			}
			for _, j := range own {
				isOwn[j] = 0
			}
			h.Listed[i] = int32(len(listers.row(i)))
		}
		returned.Add(count)
	})
	h.Reciprocity = float64(returned.Load()) / float64(max(len(lists.Index), 1))
	return err
}

func (h *Health) measureHubness(arcs int) {
	if len(h.Listed) == 0 {
		return
	}
	n := float64(len(h.Listed))
	k := float64(arcs) / n
	h.Histogram = make([]int, slices.Max(h.Listed)+1)
	for point, listed := range h.Listed {
		h.Histogram[listed]++
		if listed == 0 {
			h.Antihubs = append(h.Antihubs, int32(point))
		} else if float64(listed) > hubFactor*k {
			h.Hubs = append(h.Hubs, int32(point))
		}
	}
	slices.SortFunc(h.Hubs, func(a, b int32) int { return cmp.Or(cmp.Compare(h.Listed[b], h.Listed[a]), cmp.Compare(a, b)) })
	var m1, m2, m3 float64
	for listed, points := range h.Histogram {
		gap, share := float64(listed)-k, float64(points)/n
		m1, m2, m3 = m1+share*math.Abs(gap), m2+share*gap*gap, m3+share*gap*gap*gap
	}
	if m2 > 0 {
		h.Skewness, h.RobinHood = m3/math.Pow(m2, 1.5), m1/(2*k)
	}
}

func (h *Health) findOutliers(ctx context.Context, lists matrix.Sparse) error {
	n := lists.Len()
	h.MeanDistance = make([]float64, n)
	err := parallel.For(ctx, n, 4*sparse.BlockRows, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			_, squared := lists.Row(i)
			total := 0.0
			for _, d := range squared {
				total += math.Sqrt(d)
			}
			h.MeanDistance[i] = total / float64(len(squared))
		}
	})
	if err != nil {
		return err
	}
	for _, point := range radix.Descending(h.MeanDistance) {
		if h.MeanDistance[point] > 0 && len(h.Outliers) < min((n+9)/10, mostOutliers) {
			h.Outliers = append(h.Outliers, point)
		}
	}
	return nil
}

// Listers returns the points whose lists contain point, ascending.
func Listers(lists matrix.Sparse, point int) []int32 {
	const chunk = 1 << 18
	found := make([][]int32, len(lists.Index)/chunk+1)
	_ = parallel.For(context.Background(), len(lists.Index), chunk, func(_, lo, hi int) { // never cancelled
		for e := lo; ; e++ {
			skipped := slices.Index(lists.Index[e:hi], int32(point))
			if skipped < 0 {
				return
			}
			e += skipped
			after, _ := slices.BinarySearch(lists.Start, e+1)
			found[lo/chunk] = append(found[lo/chunk], int32(after-1))
		}
	})
	return slices.Concat(found...)
}

// ListFigures returns the share of antihubs and the label agreement (NaN
// without labels) that the first k entries of each list give.
func ListFigures(lists matrix.Sparse, k int, labels []int32) (antihubShare, labelAgreement float64) {
	n := lists.Len()
	listed, agreement := make([]uint8, n), mean{}
	for i := range n {
		own, _ := lists.Row(i)
		own = own[:min(k, len(own))]
		for _, j := range own {
			listed[j] = 1
		}
		if labels != nil {
			agreement.add(labelShare(own, labels, labels[i]))
		}
	}
	antihubs := n
	for _, isListed := range listed {
		antihubs -= int(isListed)
	}
	return float64(antihubs) / float64(max(n, 1)), agreement.value()
}
