package knn

import (
	"slices"
	"sync"

	"knnrank/compute/internal/simd"
)

// feed calls scan with every row that could be within the limits of w's queries.
type feed func(w *worker, scan func(rows []int32))

func everyRow(w *worker, scan func(rows []int32)) { scan(w.job.rows) }

// rank measures a row's shortlist in float64, and keeps the nearest. If the
// keys are bounds, it stops at the first that has no claim, and reports whether
// there was one: that proves that no row outside the shortlist has a claim.
func (w *worker) rank(row int32, keys []simd.Key, nearest ranking, bounds bool) (proven bool) {
	j := w.job
	nearest.vacate()
	w.ruler.from(int(row))
	listed := w.listed[:0]
	for _, key := range keys {
		if !key.Vacant() {
			listed = append(listed, key.Row())
		}
	}
	w.listed = listed
	for at, other := range listed {
		if bounds && at >= len(nearest.rows) && keys[at] > j.codes.bar(&j.rule, nearest) {
			return true
		}
		if at%4 == 0 && j.dims > 3 && j.sparse.Len() == 0 {
			j.fetch(listed[min(at, 1)*min(at+4, len(listed)) : min(at+8, len(listed))])
		}
		nearest.add(at, other, w.ruler.to(int(other)))
	}
	return len(listed) < len(keys)
}

// mend makes the queries' rankings exact, by measuring every row whose bound gives it a claim.
func (w *worker) mend(queries []int32, rankings []ranking, source feed) {
	j := w.job
	w.load(j.codes.Table, queries)
	bars := make([]simd.Key, len(queries))
	raise := func(q int) {
		bars[q] = j.codes.bar(&j.rule, rankings[q])
		w.setLimit(q, bars[q].Score())
	}
	for q := range queries {
		raise(q)
	}
	var claims [simd.Lanes][]simd.Key
	source(w, func(rows []int32) {
		w.stage(j.codes.Table, rows, func(batch []int32, _ []float32) {
			for first := 0; first < len(queries) && j.ctx.Err() == nil; first += simd.Lanes {
				hits := w.tile.Score(first)
				if len(hits) == 0 {
					continue
				}
				for _, hit := range hits {
					row, lane := batch[hit.Staged], int(hit.Query)-first
					if key := simd.NewKey(hit.Score, row); key <= bars[hit.Query] && row != queries[hit.Query] && rankings[hit.Query].admits(row, 0) {
						claims[lane] = append(claims[lane], key)
					}
				}
				for lane, keys := range claims {
					if len(keys) == 0 {
						continue
					}
					nearest := rankings[first+lane]
					w.ruler.from(int(queries[first+lane]))
					for _, key := range keys {
						nearest.add(len(nearest.rows), key.Row(), w.ruler.to(int(key.Row())))
					}
					raise(first + lane)
					claims[lane] = keys[:0]
				}
			}
		})
	})
}

// solve finds the exact neighbours of a block of queries among the rows that source gives.
func (w *worker) solve(queries []int32, rankingOf func(q int) ranking, source feed) {
	j := w.job
	w.begin(j.codes.Table, queries, j.places(len(rankingOf(0).rows)))
	primed := false
	source(w, func(rows []int32) {
		if !primed {
			w.prime(w.lists, j.codes.Table, rows, j.codes.pair)
			primed = true
		}
		w.collect(j.codes.Table, rows)
	})
	var doubtful []int32
	var rankings []ranking
	for q, row := range queries {
		if j.ctx.Err() == nil && !w.rank(row, w.lists.Keys(q), rankingOf(q), true) {
			doubtful, rankings = append(doubtful, row), append(rankings, rankingOf(q))
		}
	}
	if doubtful != nil {
		w.mend(doubtful, rankings, source)
	}
}

// settle ranks each row's list in the pool into graph, then mends the rows that sure rejects.
func (j *job) settle(order []int32, graph ranking, k int, sure func(w *worker, row int32, nearest ranking) bool) error {
	var doubtful []int32
	var lock sync.Mutex
	j.meter.stage(0.8, float64(len(order)))
	err := j.each(len(order), j.chunk()/k+1, func(w *worker, lo, hi int) {
		for _, row := range order[lo:hi] {
			if !sure(w, row, graph.part(int(row), k)) {
				lock.Lock()
				doubtful = append(doubtful, row)
				lock.Unlock()
			}
		}
		j.meter.advance(float64(hi - lo))
	})
	if err != nil || doubtful == nil {
		return err
	}
	j.meter.stage(1, float64(len(doubtful)))
	return j.each(len(doubtful), j.block(len(doubtful)), func(w *worker, lo, hi int) {
		rankings := make([]ranking, hi-lo)
		for q, row := range doubtful[lo:hi] {
			rankings[q] = graph.part(int(row), k)
		}
		w.mend(doubtful[lo:hi], rankings, everyRow)
		j.meter.advance(float64(hi - lo))
	})
}

// block is how many of n queries a worker takes at once, so that all workers have some.
func (j *job) block(n int) int {
	return min(j.blockRows(), (n/(2*len(j.workers)*simd.Lanes)+1)*simd.Lanes)
}

// allPairs scores each pair once, for both its rows.
func (j *job) allPairs(graph ranking, k int) error {
	if err := j.sharpen(k); err != nil {
		return err
	}
	// In random order a list changes about k·ln(n/k) times, even if the rows came sorted.
	order := draw(j.random, j.rows, len(j.rows))
	n, lists := len(order), newPool(j.tier, j.Len(), j.places(k))
	j.meter.stage(0.9, square(float64(n))/2)
	_ = j.each(n, j.block(n), func(w *worker, lo, hi int) {
		w.load(j.codes.Table, order[lo:hi])
		w.prime(lists.Lists, j.codes.Table, order, j.codes.pair)
	})
	err := j.each(n, j.block(n/4), func(w *worker, lo, hi int) {
		w.load(j.codes.Table, order[lo:hi])
		w.share(lists, order[lo:hi], false)
		for rows := range slices.Chunk(order[:lo], 1<<16) {
			w.share(lists, rows, true)
			j.meter.advance(float64(len(rows) * (hi - lo)))
		}
	})
	if err != nil {
		return err
	}
	return j.settle(j.rows, graph, k, func(w *worker, row int32, nearest ranking) bool {
		return w.rank(row, lists.Keys(int(row)), nearest, true)
	})
}
