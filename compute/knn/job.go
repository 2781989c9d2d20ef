package knn

import (
	"context"
	"math/rand/v2"
	"sync"

	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/simd"
	"knnrank/compute/matrix"
)

// job is the state of one search. Once its context ends every step does
// nothing, so steps check for that only before they read another's results.
type job struct {
	*Space
	ctx     context.Context
	width   int     // what every choice goes by, so that none depends on k
	rows    []int32 // the rows searched: all but surplus copies
	copies  []copied
	sample  []int32 // of rows, for tuning
	sparse  matrix.Sparse
	codes   *codes
	tuning  tuning
	random  *rand.Rand
	workers []*worker
	meter   meter
}

// worker is one goroutine's tools.
type worker struct {
	scanner
	ruler ruler
	job   *job
	id    int

	// Scratch space.
	listed []int32
	scores [][simd.Lanes]float32
}

func (s *Space) newJob(ctx context.Context, width int, seed uint64, progress func(float64)) (j *job, err error) {
	j = &job{Space: s, ctx: ctx, width: width, random: rand.New(rand.NewPCG(seed, 0)), workers: make([]*worker, parallel.Workers())}
	j.meter.report = progress
	if j.rows, j.copies, err = s.thin(ctx, width, draw(j.random, sequence(s.Len()), min(4096, s.Len()/8))); err != nil {
		return nil, err
	}
	j.sample = draw(j.random, j.rows, 256)
	if j.sparse, err = s.sparseRows(ctx, j.sample[:min(len(j.sample), 64)]); err != nil {
		return nil, err
	}
	return j, j.tune()
}

// each is parallel.For with a worker at hand.
func (j *job) each(n, chunk int, body func(w *worker, lo, hi int)) error {
	return parallel.For(j.ctx, n, chunk, func(id, lo, hi int) {
		if j.workers[id] == nil {
			g := j.newGauge()
			j.workers[id] = &worker{scanner: scanner{ctx: j.ctx, tile: j.tier.NewTile(), sieve: j.tier.NewSieve(), lists: j.tier.NewLists()}, ruler: g, job: j, id: id}
			if j.sparse.Len() > 0 {
				j.workers[id].ruler = &sparseGauge{gauge: g, rows: j.sparse}
			}
		}
		body(j.workers[id], lo, hi)
	})
}

// meter reports a search's progress, a stage at a time.
type meter struct {
	report            func(fraction float64)
	lock              sync.Mutex
	done, shown, step float64
}

// stage begins a stage that has the given amount of work, and a share of what is left.
func (m *meter) stage(share, work float64) { m.step = share * (1 - m.done) / work }

func (m *meter) advance(work float64) {
	if m.report == nil {
		return
	}
	m.lock.Lock()
	defer m.lock.Unlock()
	if m.done = min(m.done+work*m.step, 1); m.done >= m.shown+0.002 {
		m.shown = m.done
		m.report(m.done)
	}
}
