package knn

import (
	"math"
	"slices"

	"knnrank/compute/internal/simd"
)

// cells are rough k-means clusters. Whatever the metric, they go by Euclidean
// distance, in an outline of the space.
type cells struct {
	space   *Space
	codes   *codes // of its rows
	centres *simd.Table
	ids     []int32
	members groups
	nearest []simd.Key // each row's firstProbes nearest centres
}

// firstProbes is how many cells every row visits, its own included.
const firstProbes = 4

func (c *cells) nearestTo(row int32) []simd.Key {
	return c.nearest[int(row)*firstProbes:][:firstProbes]
}

func (c *cells) home(row int32) int32 { return c.nearest[int(row)*firstProbes].Row() }

func (j *job) newCells() (c *cells, err error) {
	const rowsPerCentre, rounds = 24, 3
	n := len(j.rows)
	count := max(1, min(int(2*math.Sqrt(float64(n))), n/max(64, 2*j.width)))
	c = &cells{space: j.Space, codes: j.codes, ids: sequence(count), nearest: make([]simd.Key, j.Len()*firstProbes)}
	if !j.codes.quadratic() || j.rule.ratio {
		op := simd.ByteDot
		if j.rule.fold == simd.Absolute && !j.codes.compact() { // bytes have been found too coarse
			op = simd.ShortDot
		}
		c.space = j.outline()
		if c.codes, err = c.space.encode(j.ctx, op, false, j.sample, &j.meter); err != nil {
			return nil, err
		}
	}
	c.centres = simd.NewTable(c.codes.op, false, count, j.dims)
	training := draw(j.random, j.rows, rowsPerCentre*count)
	c.members = groupBy(count, training[:count], c.ids)
	j.meter.stage(0.2, float64(rounds*len(training)+n))
	for range rounds {
		j.recentre(c)
		j.assign(c, training)
	}
	j.recentre(c)
	j.assign(c, j.rows)
	return c, j.ctx.Err()
}

// pieces cuts the cells into runs of at most size members, the units of work.
func (c *cells) pieces(size int) (members [][]int32) {
	for cell := range c.ids {
		members = slices.AppendSeq(members, slices.Chunk(c.members.of(cell), size))
	}
	return members
}

// firstRows is how many rows a row meets in its first probes, judging by a sample.
func (c *cells) firstRows(sample []int32) float64 {
	rows := 0
	for _, row := range sample {
		for _, key := range c.nearestTo(row)[:min(firstProbes, len(c.ids))] {
			rows += len(c.members.of(int(key.Row())))
		}
	}
	return float64(rows) / float64(len(sample))
}

// recentre moves each centre to its members' mean, then outward to their mean
// distance from the middle of the data. In many dimensions a plain mean lies
// well inside its members, and so seems near to every row.
func (j *job) recentre(c *cells) {
	squares := j.tier.Folder(simd.Squares)
	_ = c.space.measure(j.ctx, len(c.ids), 4, func(g *gauge, lo, hi int) {
		for cell := lo; cell < hi; cell++ {
			rows, mean, middle := c.members.of(cell), g.theirs, c.codes.centre
			if len(rows) == 0 {
				continue
			}
			rows = rows[:min(len(rows), 256)]
			clear(mean)
			share, radius := 1/float64(len(rows)), 0.0
			for _, row := range rows {
				values := c.space.prepared(int(row), g.mine)
				radius += float64(share * math.Sqrt(g.fold(squares, values, middle)))
				for col, x := range values {
					mean[col] += float64(x * share)
				}
			}
			if outward := radius / math.Sqrt(g.fold(squares, mean, middle)); finite(outward) {
				for col, x := range middle {
					mean[col] = x + float64((mean[col]-x)*outward)
				}
			}
			c.codes.put(c.centres, cell, mean, c.codes.step(g, mean))
		}
	})
}

// assign finds the rows' nearest centres, and makes those rows the members.
func (j *job) assign(c *cells, rows []int32) {
	homes := make([]int32, len(rows))
	_ = j.each(len(rows), j.block(len(rows)), func(w *worker, lo, hi int) {
		w.begin(c.codes.Table, rows[lo:hi], firstProbes)
		w.prime(w.lists, c.centres, c.ids, c.codes.pair)
		w.collect(c.centres, c.ids)
		for q, row := range rows[lo:hi] {
			copy(c.nearestTo(row), w.lists.Keys(q))
			if key := w.lists.Keys(q)[0]; !key.Vacant() {
				homes[lo+q] = key.Row()
			}
		}
		j.meter.advance(float64(hi - lo))
	})
	c.members = groupBy(len(c.ids), rows, homes)
}
