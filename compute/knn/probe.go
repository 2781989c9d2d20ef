package knn

import (
	"slices"

	"knnrank/compute/internal/simd"
)

// prober builds the first graph. Each row visits the cells near it, and it and
// their members are offered to each other, all in dense tiles.
//
// After the first few, a row visits every cell whose centre scores within
// h + depth·(h + r), where h is its own centre's score and r its list's limit.
// So rows whose neighbours are far go to more cells.
type prober struct {
	*job
	cells   *cells
	lists   *pool
	scale   []float32 // h + r
	reached []float32 // the score up to which each row has visited
}

// newProber visits each row's own cell and the next few.
func (j *job) newProber(c *cells) (*prober, error) {
	lists := newPool(j.tier, j.Len(), max(j.width+1, int(j.tuning.spread*float64(j.width))))
	p := &prober{j, c, lists, make([]float32, j.Len()), make([]float32, j.Len())}
	rows := c.members.rows
	j.codes.arrange(rows)
	j.meter.stage(0.05, float64(len(rows)))
	if err := p.meet(c.members, false); err != nil {
		return nil, err
	}
	per := min(firstProbes, len(c.ids)) - 1
	guests, hosts := make([]int32, 0, per*len(rows)), make([]int32, 0, per*len(rows))
	for _, row := range rows {
		for _, key := range c.nearestTo(row)[1 : 1+per] {
			guests, hosts = append(guests, row), append(hosts, key.Row())
		}
	}
	j.meter.stage(0.15, float64(len(guests)+1))
	err := p.meet(groupBy(len(c.ids), guests, hosts), true)
	for _, row := range rows {
		near := c.nearestTo(row)
		p.reached[row], p.scale[row] = near[per].Score(), near[per].Score()
		if c.codes == j.codes { // else the two are in different units
			p.scale[row] = min(lists.Limit(int(row)), 1e37)
		}
		p.scale[row] += near[0].Score()
	}
	return p, err
}

// limit is the greatest score of a centre that a row visits at a depth.
func (p *prober) limit(row int32, depth float64) float32 {
	return float32(float64(p.cells.nearestTo(row)[0].Score()) + float64(depth*float64(p.scale[row])))
}

// depthOf is the inverse of limit, and 0 for a centre that the row has visited.
func (p *prober) depthOf(row int32, score float32) float64 {
	if score <= p.reached[row] {
		return 0
	}
	return float64(score-p.cells.nearestTo(row)[0].Score()) / max(float64(p.scale[row]), 1e-30)
}

// meet offers the members of each cell and its guests to each other. If the
// guests are the members, which is the first meeting, one direction is enough.
func (p *prober) meet(guests groups, mutual bool) error {
	pieces := p.cells.pieces(p.blockRows())
	return p.each(len(pieces), 1, func(w *worker, at, _ int) {
		members, cell := pieces[at], int(p.cells.home(pieces[at][0]))
		if len(guests.of(cell)) == 0 {
			return
		}
		w.load(p.codes.Table, members)
		if !mutual {
			w.prime(p.lists.Lists, p.codes.Table, guests.of(cell), p.codes.pair)
		}
		w.share(p.lists, guests.of(cell), mutual)
		p.meter.advance(float64(len(guests.of(cell))*len(members)) / float64(len(p.cells.members.of(cell))))
	})
}

// centreScores returns the score of every centre, for each of a panel of rows, until the next call.
func (w *worker) centreScores(table *simd.Table, rows []int32, c *cells) [][simd.Lanes]float32 {
	scores := slices.Grow(w.scores[:0], len(c.ids))[:len(c.ids)]
	w.scores = scores
	w.load(table, rows)
	for lane := range rows {
		w.setLimit(lane, simd.NoLimit)
	}
	w.stage(c.centres, c.ids, func(batch []int32, _ []float32) {
		w.tile.Score(0)
		for staged, cell := range batch {
			scores[cell] = *w.tile.Scores(staged)
		}
	})
	return scores
}

// deepen has the rows visit the further cells that a plan reaches. It takes
// the members of a run of cells at a time, to bound memory.
func (p *prober) deepen(to plan) error {
	const visitsPerRun = 1 << 21
	c := p.cells
	// Its share of what is left is judged against measuring the lists at the end.
	cost := (to.rows+float64(len(c.ids)))*p.codes.pair + to.visits*float64(p.codes.RowBytes())
	p.meter.stage(min(0.8, cost/(cost+float64(p.lists.Width())*measureCost(p.dims))), (to.visits+1)*float64(len(p.rows)))
	guests, hosts := make([][]int32, len(p.workers)), make([][]int32, len(p.workers))
	var visitors groups
	share := int(1.3*min(to.visits*float64(len(p.rows)), visitsPerRun)) / len(p.workers)
	for lo, hi := 0, 0; lo < len(c.ids) && to.depth > 0; lo = hi {
		for hi < len(c.ids) && float64(c.members.start[hi]-c.members.start[lo])*to.visits < visitsPerRun {
			hi++
		}
		for id := range guests {
			guests[id], hosts[id] = slices.Grow(guests[id][:0], share), slices.Grow(hosts[id][:0], share)
		}
		err := p.each(hi-lo, 1, func(w *worker, at, _ int) {
			guests[w.id], hosts[w.id] = p.choose(w, lo+at, to.depth, guests[w.id], hosts[w.id])
		})
		if err == nil {
			visitors.fill(len(c.ids), guests, hosts)
			err = p.meet(visitors, true)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// choose appends the members of a cell to guests, and the further cells that
// each should visit to hosts. It tries cells outward, until a batch has none.
func (p *prober) choose(w *worker, cell int, depth float64, guests, hosts []int32) ([]int32, []int32) {
	c := p.cells
	keys, outward := make([]simd.Key, len(c.ids)), make([]int32, len(c.ids))
	for other, scores := range w.centreScores(c.centres, c.ids[cell:cell+1], c) {
		keys[other] = simd.NewKey(scores[0], int32(other))
	}
	slices.Sort(keys)
	for at, key := range keys {
		outward[at] = key.Row()
	}
	for rows := range slices.Chunk(c.members.of(cell), 512) {
		w.load(c.codes.Table, rows)
		for q, row := range rows {
			w.setLimit(q, p.limit(row, depth))
		}
		within := 1
		for part := range slices.Chunk(outward, simd.Batch) {
			if within == 0 {
				break
			}
			within = 0
			w.stage(c.centres, part, func(batch []int32, _ []float32) {
				for first := 0; first < len(rows); first += simd.Lanes {
					for _, hit := range w.tile.Score(first) {
						if within++; hit.Score > p.reached[rows[hit.Query]] {
							guests, hosts = append(guests, rows[hit.Query]), append(hosts, batch[hit.Staged])
						}
					}
				}
			})
		}
		for _, row := range rows {
			p.reached[row] = max(p.reached[row], p.limit(row, depth))
		}
	}
	return guests, hosts
}
