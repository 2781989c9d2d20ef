package knn

import (
	"context"
	"math/bits"
	"sync"

	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/simd"
)

// scanner scores its loaded queries against other rows, and keeps the best in
// lists of its own or in a pool. It belongs to one goroutine.
type scanner struct {
	ctx     context.Context
	tile    *simd.Tile
	table   *simd.Table
	queries []int32
	sieve   *simd.Sieve
	lists   *simd.Lists
	offers  []simd.Offer
	outbox  [][]simd.Offer // offers on their way to each shard of a pool
}

// blockRows is how many queries to load at once, enough to repay gathering
// each other row, and few enough that a batch takes about a millisecond.
func (j *job) blockRows() int {
	return max(simd.Lanes, min(1024, 1<<20/j.codes.RowBytes(), 1<<17/j.width)&^(simd.Lanes-1))
}

func (s *scanner) load(table *simd.Table, queries []int32) {
	s.table, s.queries = table, queries
	s.tile.Load(table, queries)
}

// begin loads queries, and gives each a vacant list of the scanner's own.
func (s *scanner) begin(table *simd.Table, queries []int32, width int) {
	s.load(table, queries)
	s.lists.Reset(len(queries), width)
}

// stage hands body the rows of table in batches, each with its limits, all staged in the tile.
func (s *scanner) stage(table *simd.Table, rows []int32, body func(batch []int32, limits []float32)) {
	for len(rows) > 0 && s.ctx.Err() == nil {
		limits := s.tile.Stage(table, rows)
		body(rows[:len(limits)], limits)
		rows = rows[len(limits):]
	}
}

// prime gives the queries' lists a head start from the first few of rows, all
// of which must then be offered to them. List q of the scanner's own is the
// q-th query's, and in any others a list is its row's.
func (s *scanner) prime(lists *simd.Lists, table *simd.Table, rows []int32, pair float64) {
	// The x-th row makes width/x offers, so it pays to sift rows until that costs less.
	const offerCost = 90
	depth := lists.Width() + 1 // a query may meet itself
	rows = rows[:min(len(rows), int(offerCost*float64(depth)/(pair+float64(depth)/16)))]
	if s.sieve == nil || len(rows) < 2*depth {
		return
	}
	s.sieve.Reset(len(s.queries), depth)
	s.stage(table, rows, func([]int32, []float32) {
		for first := 0; first < len(s.queries); first += simd.Lanes {
			s.sieve.Sift(s.tile, first)
		}
	})
	for q, row := range s.queries {
		if lists == s.lists {
			row = int32(q)
		}
		lists.Expect(int(row), s.sieve.Limit(q))
		s.setLimit(q, lists.Limit(int(row)))
	}
}

func (s *scanner) setLimit(q int, limit float32) {
	s.tile.Limits(q &^ (simd.Lanes - 1))[q%simd.Lanes] = limit
}

// collect offers rows of table to the scanner's own lists. No row is offered to itself.
func (s *scanner) collect(table *simd.Table, rows []int32) {
	s.stage(table, rows, func(batch []int32, _ []float32) {
		for first := 0; first < len(s.queries); first += simd.Lanes {
			offers := s.offers[:0]
			for _, hit := range s.tile.Score(first) {
				if row := batch[hit.Staged]; row != s.queries[hit.Query] || table != s.table {
					offers = append(offers, simd.Offer{List: uint64(hit.Query), Key: simd.NewKey(hit.Score, row)})
				}
			}
			if s.offers = offers; len(offers) == 0 {
				continue
			}
			s.lists.Merge(offers)
			limits := s.tile.Limits(first)
			for lane := range limits {
				limits[lane] = s.lists.Limit(first + lane)
			}
		}
	})
}

// pool is a list for every row, which all workers add to. What it ends with
// does not depend on their timing, since a stale limit only lets more through.
type pool struct {
	*simd.Lists
	locks []sync.Mutex // shard i is the lists whose rows shard gives i
}

// lockSpacing gives each lock a cache line.
const lockSpacing = 8

func newPool(tier simd.Tier, n, width int) *pool {
	shards := 1 << bits.Len(uint(2*parallel.Workers()-1))
	p := &pool{tier.NewLists(), make([]sync.Mutex, shards*lockSpacing)}
	p.Reset(n, width)
	return p
}

// share offers rows to the queries' lists in the pool and, if mutual, the queries to theirs.
func (s *scanner) share(p *pool, rows []int32, mutual bool) {
	shards := len(p.locks) / lockSpacing
	if len(s.outbox) != shards {
		s.outbox = make([][]simd.Offer, shards, shards+4)
	}
	pending := 0
	post := func(to, row int32, score float32) {
		pending++
		box := &s.outbox[int(to>>4)&(shards-1)]
		*box = append(*box, simd.Offer{List: uint64(to), Key: simd.NewKey(score, row)})
	}
	refresh := func() {
		for first := 0; first < len(s.queries); first += simd.Lanes {
			mine := s.tile.Limits(first)
			for lane := range mine {
				mine[lane] = p.Limit(int(s.queries[first+lane]))
			}
		}
	}
	refresh()
	s.stage(s.table, rows, func(batch []int32, theirs []float32) {
		if rows = rows[len(batch):]; mutual {
			for at, row := range batch {
				theirs[at] = p.Limit(int(row))
			}
			p.PrefetchLimits(rows[:min(len(rows), len(batch))])
		}
		for first := 0; first < len(s.queries); first += simd.Lanes {
			mine := s.tile.Limits(first)
			for _, hit := range s.tile.Score(first) {
				query, row := s.queries[hit.Query], batch[hit.Staged]
				if query == row {
					continue
				}
				if hit.Score <= mine[int(hit.Query)-first] {
					post(query, row, hit.Score)
				}
				if hit.Score <= theirs[hit.Staged] {
					post(row, query, hit.Score)
				}
			}
		}
		// Offers wait until there are enough to fetch their lists ahead.
		if pending >= 64*shards {
			s.deliver(p)
			refresh()
			pending = 0
		}
	})
	s.deliver(p)
}

// deliver empties the outbox, first into the shards that are free.
func (s *scanner) deliver(p *pool) {
	for _, wait := range [...]bool{false, true} {
		for shard, offers := range s.outbox {
			lock := &p.locks[shard*lockSpacing]
			switch {
			case len(offers) == 0:
				continue
			case wait:
				lock.Lock()
			case !lock.TryLock():
				continue
			}
			p.Merge(offers)
			lock.Unlock()
			s.outbox[shard] = offers[:0]
		}
	}
}
