// Package compute turns points into neighbours, weights and scores.
//
// NeighbourGraph does the first steps in one call. Everything else goes through
// a Pipeline, whose stages are
//
//	input → neighbours → weights → scores → agreement
//	     ╰→ map
//
// Each stage is cached under its parent and its own settings, so a new α reruns
// only the scores and a new σ never searches again. Results are immutable.
package compute

import (
	"cmp"
	"context"
	"io"
	"os"
	"runtime/debug"
	"sync/atomic"

	"knnrank/compute/dataset"
	"knnrank/compute/internal/cache"
	"knnrank/compute/internal/memory"
)

// Stage names a step of the pipeline, as progress and timings show it.
type Stage string

// The stages.
const (
	StageLoad       Stage = "load"
	StageNeighbours Stage = "neighbours"
	StageWeights    Stage = "weights"
	StageBalance    Stage = "balance"
	StagePageRank   Stage = "pagerank"
	StageAgreement  Stage = "agreement"
	StageSeries     Stage = "series"
	StageHealth     Stage = "health"
	StageLayout     Stage = "layout"
	StageSweep      Stage = "sweep"
	StageTrials     Stage = "trials"
)

// Pipeline computes results from settings. It is safe for concurrent use, and
// callers that need the same stage share one computation of it. The zero value
// works, and keeps nothing.
type Pipeline struct {
	cache          *cache.Cache
	stdin          dataset.Source
	tunesCollector bool
}

// Config sets up a Pipeline.
type Config struct {
	// Stdin is what the file name "-" reads.
	Stdin io.Reader
	// Slots bounds how many stages start at once; 0 is no bound. A server uses
	// it to keep a core free for answering keys.
	Slots int
	// CheapBytes bounds the cache of weights and scores; 0 suits it to the machine.
	CheapBytes int64
	// OwnsProcess lets the pipeline tune the garbage collector, which affects the whole program.
	OwnsProcess bool
}

// New returns a pipeline whose cache suits the machine's memory.
func New(config Config) *Pipeline {
	if config.OwnsProcess {
		memory.Enforce()
	}
	limit := memory.Limit()
	return &Pipeline{
		cache:          cache.New(cmp.Or(config.CheapBytes, min(limit/16, 64<<20)), min(limit/4, 1<<30), config.Slots),
		stdin:          dataset.Stream(StandardInputName, config.Stdin),
		tunesCollector: config.OwnsProcess && os.Getenv("GOGC") == "",
	}
}

// Work is how often a stage has run, and for how long in all.
type Work = cache.Work

// Work reports what each stage has cost so far.
func (p *Pipeline) Work() map[string]Work { return p.cache.Work() }

// Guarded turns a panic in run into an error.
func Guarded[T any](run func() (T, error)) (T, error) { return cache.Guarded(run) }

// Request is one caller's use of the pipeline. Its methods compute; Status and
// Partial may be called from another goroutine meanwhile.
type Request struct {
	ctx      context.Context
	pipeline *Pipeline
	waiting  atomic.Pointer[waitingOn]
}

type waitingOn struct {
	stage    Stage
	progress *cache.Progress
}

// Request starts a request that ends when ctx does.
func (p *Pipeline) Request(ctx context.Context) *Request {
	return &Request{ctx: ctx, pipeline: p}
}

// Context is the context that ends the request.
func (r *Request) Context() context.Context { return r.ctx }

// Status is the stage that the request last waited on, and how much of it is done.
func (r *Request) Status() (Stage, float64) {
	if w := r.waiting.Load(); w != nil {
		return w.stage, w.progress.Fraction()
	}
	return "", 0
}

// Partial is the latest unfinished result of a call that streams: a *layout.Map,
// *Sweep or *Trials. It is nil before the first.
func (r *Request) Partial() any {
	if w := r.waiting.Load(); w != nil {
		return w.progress.Partial()
	}
	return nil
}

// report makes the request's status that of a loop which it runs itself.
func (r *Request) report(stage Stage) *cache.Progress {
	progress := new(cache.Progress)
	r.waiting.Store(&waitingOn{stage, progress})
	return progress
}

// By default garbage may grow as large as all that is live. A large heap here is
// mostly numbers, which cost nothing to scan, so it is collected far sooner.
const largeResult, largeHeapGarbage = 64 << 20, 15 // bytes, and percent

// step is one cached computation. Its own settings are of a type that no other
// step of the same stage and parent uses. run may outlive a caller that is
// cancelled, so it must not capture a named result, or anything else that the
// caller goes on to change.
type step[T any] struct {
	stage  Stage
	parent any
	own    any
	tier   cache.Tier
	run    func(context.Context, *cache.Progress) (*T, error)
}

func (s step[T]) key() cache.Key {
	return cache.Key{Stage: string(s.stage), Parent: s.parent, Own: s.own}
}

func (s step[T]) get(r *Request) (*T, error) {
	job := cache.Job[T]{Key: s.key(), Tier: s.tier, Run: s.run, Bytes: func(result *T) int64 {
		sized, ok := any(result).(interface{ Bytes() int64 })
		if !ok {
			return 0
		}
		if r.pipeline.tunesCollector && sized.Bytes() > largeResult {
			debug.SetGCPercent(largeHeapGarbage)
		}
		return sized.Bytes()
	}}
	return cache.Get(r.ctx, r.pipeline.cache, job, func(progress *cache.Progress) {
		r.waiting.Store(&waitingOn{s.stage, progress})
	})
}

// keep caches a result that was made outside the step, from other steps.
func (s step[T]) keep(r *Request, result *T) (*T, error) {
	s.run = func(context.Context, *cache.Progress) (*T, error) { return result, nil }
	return s.get(r)
}
