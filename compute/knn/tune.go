package knn

import (
	"math"

	"knnrank/compute/internal/simd"
)

// tuning is how much room the codes' rounding needs on this data.
type tuning struct {
	delta float64 // for codes.bound
	// A shortlist by bounds needs crowd places for each neighbour to prove them,
	// and a shortlist by estimates needs spread places for each to hold them.
	crowd, spread float64
}

// hazeLimit is the haze beyond which a row's estimates do not order its neighbours.
const hazeLimit = 0.2

// tune codes the rows as coarsely as still tells neighbours apart: as bytes, as
// 16-bit numbers or as float32. It leaves the scores as bounds.
func (j *job) tune() error {
	first := byteOp(j.rule.fold)
	if j.dims <= 4 || len(j.rows)*j.dims <= 1<<15 {
		first = j.rule.fold
	}
	return j.tuneFrom(first)
}

func (j *job) tuneFrom(op simd.Op) (err error) {
	j.codes = nil // so that the old codes' memory can serve the new
	if j.codes, err = j.encode(j.ctx, op, j.rule.ratio, j.sample, &j.meter); err != nil {
		return err
	}
	usable := true
	if j.tuning = (tuning{delta: 0x1p-12, crowd: 1.05, spread: 1.05}); j.codes.compact() && !j.codes.lossless {
		j.tuning, usable = j.try()
	}
	if !usable {
		return j.tuneFrom(j.finer())
	}
	j.codes.bound(j.tuning.delta, j.rule.ratio)
	return j.ctx.Err()
}

func (j *job) finer() simd.Op {
	if j.codes.op == simd.ByteDot {
		return simd.ShortDot
	}
	return j.rule.fold
}

// sharpen moves to finer codes if comparing all pairs on them costs less than
// measuring what the present ones cannot rule out. That happens in very many
// dimensions, where all distances are alike.
func (j *job) sharpen(k int) error {
	if !j.codes.compact() || j.codes.lossless || j.rule.ratio || j.sparse.Len() > 0 {
		return nil
	}
	doubt := float64(j.places(k)-k) * measureCost(j.dims) * max(j.tuning.crowd/4, 0.5)
	if doubt < allPairsCost(len(j.rows), pairCost(j.finer(), j.dims)-j.codes.pair)+10*measureCost(j.dims) {
		return nil
	}
	return j.tuneFrom(j.finer())
}

// try searches for a few rows with long shortlists, to see how much of them is needed.
func (j *job) try() (t tuning, usable bool) {
	k, long := j.width, min(4*j.width+64, len(j.rows))
	queries := j.sample[:min(len(j.sample), simd.Lanes)]
	found := newRanking(len(queries) * k)
	var hazes, spreads, crowds []float64
	_ = j.each(1, 1, func(w *worker, _, _ int) {
		w.begin(j.codes.Table, queries, long)
		w.collect(j.codes.Table, j.rows)
		unclear := 0
		for q, row := range queries {
			if j.ctx.Err() != nil {
				return
			}
			nearest, keys := found.part(q, k), w.lists.Keys(q)
			w.rank(row, keys, nearest, false)
			needed := len(keys)
			for needed > k && !nearest.holds(keys[needed-1].Row()) {
				needed--
			}
			if nearest.radius() == 0 {
				continue
			}
			haze := j.codes.haze(row, j.rule.gap(nearest.radius()), j.rule.ratio)
			hazes, spreads = append(hazes, haze), append(spreads, float64(needed)/float64(k))
			unclear += one(haze > hazeLimit || needed > 2*k+8 && haze > 0)
		}
		if usable = unclear*8 <= len(queries); !usable {
			return
		}
		t.delta, t.spread = 0x1p-12, 1
		if len(hazes) > 0 {
			t.delta, t.spread = max(t.delta, 2*quantile(hazes, 0.6)), min(quantile(spreads, 0.8), 3)
		}
		j.codes.bound(t.delta, j.rule.ratio)
		w.begin(j.codes.Table, queries, long)
		w.collect(j.codes.Table, j.rows)
		for q := range queries {
			bar, crowd := j.codes.bar(&j.rule, found.part(q, k)), 0
			for _, key := range w.lists.Keys(q) {
				crowd += one(key <= bar)
			}
			crowds = append(crowds, float64(crowd)/float64(k))
		}
		t.crowd = 1.05 * quantile(crowds, 0.94)
	})
	return t, usable
}

// places is the length of a shortlist by bounds that proves k neighbours for most rows.
func (j *job) places(k int) int {
	if j.codes.lossless {
		return k + 1
	}
	// Fewer neighbours need nearly as many spare places.
	spare := (max(j.tuning.crowd, 1) - 1) * math.Sqrt(float64(k*j.width))
	return min(k+1+int(spare), len(j.rows))
}
