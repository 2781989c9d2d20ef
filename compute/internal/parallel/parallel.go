// Package parallel spreads a loop over the processor's cores.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers bounds the worker numbers that For hands out, for sizing scratch space.
func Workers() int { return runtime.GOMAXPROCS(0) }

// For calls body on [0, n) in pieces of at most chunk, and stops between pieces
// once ctx is done. The pieces depend on n and chunk alone, so a sum taken per
// piece and added up in order is the same at any thread count.
//
// A panic in body is raised again on the caller's goroutine, where it can be
// recovered without ending the process.
func For(ctx context.Context, n, chunk int, body func(worker, lo, hi int)) error {
	var (
		next     atomic.Int64
		panicked atomic.Pointer[any]
		group    sync.WaitGroup
	)
	work := func(worker int) {
		defer func() {
			if cause := recover(); cause != nil {
				panicked.Store(&cause)
			}
		}()
		for ctx.Err() == nil && panicked.Load() == nil {
			lo := int(next.Add(int64(chunk))) - chunk
			if lo >= n {
				return
			}
			body(worker, lo, min(lo+chunk, n))
			runtime.Gosched() // with every core busy, a key would otherwise wait to be read
		}
	}
	for worker := 1; worker < min(Workers(), (n+chunk-1)/chunk); worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
	return ctx.Err()
}

// Do runs tasks side by side, and returns the error of the first that has one.
func Do(ctx context.Context, tasks ...func() error) error {
	failures := make([]error, len(tasks))
	err := For(ctx, len(tasks), 1, func(_, i, _ int) { failures[i] = tasks[i]() })
	return cmp.Or(err, cmp.Or(failures...))
}
