package cache

import (
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// linger is how long an abandoned dear computation waits for the request
	// that replaces its caller: a change of σ in mid-search keeps the search.
	linger = 100 * time.Millisecond
	// slotLease is how long a computation may keep others queueing. After that
	// it runs on beside them, so one dear request delays nobody for long.
	slotLease = 25 * time.Millisecond
)

// Progress is how a running computation tells its callers how far it is.
type Progress struct {
	fraction atomic.Uint64
	partial  atomic.Pointer[any]
}

// Report sets the share of the work that is done.
func (p *Progress) Report(fraction float64) { p.fraction.Store(math.Float64bits(fraction)) }

// Fraction is the share last reported.
func (p *Progress) Fraction() float64 { return math.Float64frombits(p.fraction.Load()) }

// Publish offers an unfinished result, which must not change afterwards.
func (p *Progress) Publish(partial any) { p.partial.Store(&partial) }

// Partial is the unfinished result last published, or nil.
func (p *Progress) Partial() any {
	if partial := p.partial.Load(); partial != nil {
		return *partial
	}
	return nil
}

// Job says how to make the result for a key.
type Job[T any] struct {
	Key   Key
	Tier  Tier
	Bytes func(*T) int64 // nil for a result of negligible size
	Run   func(context.Context, *Progress) (*T, error)
}

// flight is a computation under way, and the callers waiting for it.
type flight struct {
	progress Progress
	cancel   context.CancelFunc
	waiters  int
	landed   chan struct{}
	result   any
	err      error
}

// Get returns the job's result: cached, shared with a caller that is already
// waiting for it, or computed. If it has to wait it first hands the progress to
// watch. The computation stops when its last caller's context is done. Errors
// are not kept. A nil cache just runs the job.
func Get[T any](ctx context.Context, c *Cache, job Job[T], watch func(*Progress)) (*T, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if c == nil {
		return job.Run(ctx, new(Progress))
	}
	c.mu.Lock()
	if result := c.lookup(job.Key); result != nil {
		c.mu.Unlock()
		return result.(*T), nil
	}
	f := c.flights[job.Key]
	if f == nil {
		f = launch(c, job)
	}
	f.waiters++
	c.mu.Unlock()

	watch(&f.progress)
	select {
	case <-f.landed:
		return f.result.(*T), f.err
	case <-ctx.Done():
		if job.Tier == Dear {
			time.AfterFunc(linger, func() { c.leave(job.Key, f) })
		} else {
			c.leave(job.Key, f)
		}
		return nil, ctx.Err()
	}
}

func launch[T any](c *Cache, job Job[T]) *flight {
	ctx, cancel := context.WithCancel(context.Background())
	f := &flight{cancel: cancel, landed: make(chan struct{})}
	c.flights[job.Key] = f
	go func() {
		defer cancel()
		defer close(f.landed)
		release := c.queue(ctx)
		began := time.Now()
		result, err := Guarded(func() (*T, error) { return job.Run(ctx, &f.progress) })
		release()
		f.result, f.err = result, err
		var bytes int64
		if err == nil && job.Bytes != nil {
			bytes = job.Bytes(result)
		}

		c.mu.Lock()
		defer c.mu.Unlock()
		if c.flights[job.Key] != f {
			return // abandoned, and another flight may have the key by now
		}
		delete(c.flights, job.Key)
		if err == nil {
			store(c, job.Key, job.Tier, result, bytes)
			work := c.work[job.Key.Stage]
			c.work[job.Key.Stage] = Work{work.Runs + 1, work.Time + time.Since(began)}
		}
	}()
	return f
}

// Guarded turns a panic in run into an error, so that a fault in one request
// ends neither the explorer nor a server's other sessions.
func Guarded[T any](run func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return run()
}

func (c *Cache) leave(key Key, f *flight) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if f.waiters--; f.waiters == 0 && c.flights[key] == f {
		delete(c.flights, key)
		f.cancel()
	}
}

// queue waits for a slot and returns the function that gives it back.
func (c *Cache) queue(ctx context.Context) (release func()) {
	if c.slots == nil {
		return func() {}
	}
	select {
	case c.slots <- struct{}{}:
	case <-ctx.Done():
		return func() {}
	}
	free := sync.OnceFunc(func() { <-c.slots })
	lease := time.AfterFunc(slotLease, free)
	return func() {
		lease.Stop()
		free()
	}
}
