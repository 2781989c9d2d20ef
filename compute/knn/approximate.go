package knn

import (
	"errors"
	"math"
)

// errExactIsFaster says that an approximate search gave way.
var errExactIsFaster = errors.New("exact search is faster")

// approximate returns j.width neighbours a row, and the sample that they were
// measured on. Unless insisted on, it gives way when it has no clear lead.
func (j *job) approximate(insisted bool) (ranking, truth, error) {
	t, err := j.newTruth(draw(j.random, j.rows, recallRows), j.width)
	if err != nil {
		return ranking{}, t, err
	}
	j.codes.estimate()
	p, err := j.newProber()
	if err == nil {
		err = p.improve(t, insisted)
	}
	j.codes.bound(j.tuning.delta, j.rule.ratio)
	if err != nil {
		return ranking{}, t, err
	}
	graph := newRanking(j.Len() * j.width)
	return graph, t, j.settle(p.cells.members.rows, graph, j.width, func(w *worker, row int32, nearest ranking) bool {
		return w.rankEstimates(row, p.lists, nearest)
	})
}

// improve works on the lists until the sample assures their recall. Each step
// is a deeper probe or a round of NN-descent, whichever promises more for its cost.
func (p *prober) improve(t truth, insisted bool) error {
	pair := p.codes.pair
	allowed, before := 0.95*(1-recallFloor), math.Inf(1) // the misses to aim for, and those before the last round
	for owed := insisted; ; {
		found, least, err := p.assess(t)
		if err != nil || least >= recallFloor && !owed {
			return err
		}
		f, err := p.forecast(t, found)
		if err != nil {
			return err
		}
		// A round that still works is taken to leave half of the misses.
		whole, half := f.planFor(1-allowed), f.planFor(1-2*allowed)
		descend := owed || 1-least < 0.7*before && (whole.rows-half.rows)*pair > roundCost(p.codes)
		step := whole
		if descend {
			step = half
			if early := f.planFor(0.8); (half.rows-early.rows)*pair > 4*roundCost(p.codes) && least > 0.5 {
				step = early
			}
		}
		if allowed < 0.002 || !insisted && step.rows > 0.7*allPairsCost(len(p.rows), 1) {
			return errExactIsFaster
		}
		if err := p.deepen(step); err != nil {
			return err
		}
		if !descend {
			allowed, before = 0.7*allowed, math.Inf(1)
			continue
		}
		if step.rows > 0 {
			if _, least, err = p.assess(t); err != nil {
				return err
			}
		}
		owed, before = false, 1-least
		if err := p.descend(p.lists, p.cells.members.rows); err != nil {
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
