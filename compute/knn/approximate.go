package knn

import "errors"

// errExactIsFaster says that an approximate search gave way.
var errExactIsFaster = errors.New("exact search is faster")

// approximate returns j.width neighbours a row, and the sample that they were
// measured on. Unless insisted on, it gives way when it has no clear lead.
func (j *job) approximate(insisted bool) (ranking, truth, error) {
	j.codes.estimate()
	p, t, err := j.draft(insisted)
	j.codes.bound(j.tuning.delta, j.rule.ratio)
	if err != nil {
		return ranking{}, t, err
	}
	graph := newRanking(j.Len() * j.width)
	return graph, t, j.settle(p.cells.members.rows, graph, j.width, func(w *worker, row int32, nearest ranking) bool {
		return w.rankEstimates(row, p.lists, nearest)
	})
}

// draft builds lists that reach the recall floor, with scores as estimates.
func (j *job) draft(insisted bool) (p *prober, t truth, err error) {
	c, err := j.newCells()
	if err != nil {
		return nil, t, err
	}
	if !insisted && j.outweighsExact(c.firstRows(j.sample)) {
		return nil, t, errExactIsFaster
	}
	j.codes.bound(j.tuning.delta, j.rule.ratio)
	if t, err = j.newTruth(draw(j.random, j.rows, recallRows), j.width); err != nil {
		return nil, t, err
	}
	j.codes.estimate()
	if p, err = j.newProber(c); err != nil {
		return nil, t, err
	}
	return p, t, p.improve(t, insisted)
}

// outweighsExact reports whether exact search is about as fast as having each row meet so many.
func (j *job) outweighsExact(rows float64) bool { return rows > 0.7*allPairsCost(len(j.rows), 1) }

// improve works on the lists until the sample assures their recall. Each step
// is a deeper probe or a round of NN-descent, whichever promises more for its cost.
func (p *prober) improve(t truth, insisted bool) error {
	round := roundCost(p.codes) / p.codes.pair // in rows met, as plans are
	allowed := 0.95 * (1 - recallFloor)        // the misses to aim for
	var before plan                            // what was left to do before the last step, if that was a round
	for owed := insisted; ; owed = false {
		found, least, err := p.assess(t)
		if err != nil || least >= recallFloor && !owed {
			return err
		}
		f, err := p.forecast(t, found)
		if err != nil {
			return err
		}
		// A first round is taken to mend half of the misses. A later one is judged by the last.
		whole, half := f.planFor(1-allowed), f.planFor(1-2*allowed)
		descend := owed || whole.rows-half.rows > round || whole.rows > 8*round
		if before.rows > 0 {
			descend = before.rows-whole.rows > round/2
		}
		switch {
		case descend:
			if before = whole; half.rows < 2*round {
				err, before.rows = p.deepen(half), whole.rows-half.rows
			}
			if err == nil {
				err = p.descend(p.lists, p.cells.members.rows)
			}
		case allowed < 0.002 || !insisted && p.outweighsExact(whole.rows):
			err = errExactIsFaster
		default:
			err, allowed, before = p.deepen(whole), 0.7*allowed, plan{}
		}
		if err != nil {
			return err
		}
	}
}

// rankEstimates ranks a row's list in the pool, and reports whether its codes were fine enough to trust it.
func (w *worker) rankEstimates(row int32, lists *pool, nearest ranking) bool {
	j := w.job
	w.rank(row, lists.Keys(int(row)), nearest, false)
	radius := nearest.radius()
	return radius == 0 || finite(radius) && j.codes.haze(row, j.rule.gap(radius), j.rule.ratio) <= hazeLimit
}

// assess returns what the sampled rows would end with now, and its least
// assured recall over every k that the width serves.
func (p *prober) assess(t truth) (found ranking, least float64, err error) {
	found = newRanking(len(t.rows) * t.k)
	err = p.each(len(t.rows), p.chunk()/t.k+1, func(w *worker, lo, hi int) {
		for at := lo; at < hi; at++ {
			if nearest := found.part(at, t.k); !w.rankEstimates(t.rows[at], p.lists, nearest) {
				nearest.copyFrom(t.of(at)) // it will be mended
			}
		}
	})
	least = 1
	for k := t.k; k > 0 && Width(k, p.Len()) == t.k && p.ctx.Err() == nil; k -= 1 + t.k/64 {
		_, assured := t.recall(k, func(at int) ranking { return found.part(at, t.k) })
		least = min(least, assured)
	}
	return found, least, err
}
