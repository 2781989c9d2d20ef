// Package cache keeps the results of pipeline stages within a budget of bytes,
// and lets callers that want the same result share one computation.
package cache

import (
	"container/list"
	"maps"
	"sync"
	"time"
	"weak"
)

// Key names a result by its stage, the result it was made from, and the stage's
// own settings. Parent and Own must be comparable.
type Key struct {
	Stage  string
	Parent any
	Own    any
}

// Identity stands for a result in a Key without keeping it alive. Keying by
// identity, not by the settings behind the parent, means that a file read again
// after it changed can never meet the neighbours of its old content.
func Identity[T any](result *T) any { return weak.Make(result) }

// Tier separates results by what they cost to remake, so that a held key's
// flood of cheap results cannot push out a search.
type Tier int

// The tiers.
const (
	Cheap Tier = iota
	Dear
)

// Work is what a stage has cost so far.
type Work struct {
	Runs int
	Time time.Duration
}

// Cache is safe for concurrent use.
type Cache struct {
	slots chan struct{} // nil when computations need not queue

	mu      sync.Mutex
	entries map[Key]*entry
	flights map[Key]*flight
	pools   [2]pool
	pruneAt int
	work    map[string]Work
}

// pool holds entries strongly, most recently used first.
type pool struct {
	// The budget grows with the size of the entries, up to most, so that a long
	// session on small data does not fill what is there for large data.
	budget, most, used int64
	recent             list.List
}

// entry outlives its eviction for as long as someone else holds the result, so
// what is on screen is never recomputed, however far over budget it is.
type entry struct {
	find  func() any // nil once the result has been collected
	held  any
	bytes int64
	pool  *pool
	place *list.Element // nil once evicted
}

const (
	// entryOverhead stands for the key and bookkeeping, which bounds the number of tiny results.
	entryOverhead = 1 << 10
	// A pool wants room for so many of its largest entry, and at least so many bytes.
	largestHeld, leastBudget = 16, 32 << 20
)

// New returns a cache with a limit in bytes for each tier. With slots above
// zero, only that many computations start at once.
func New(cheapBytes, dearBytes int64, slots int) *Cache {
	c := &Cache{entries: map[Key]*entry{}, flights: map[Key]*flight{}, work: map[string]Work{}}
	c.pools[Cheap].most, c.pools[Dear].most = cheapBytes, dearBytes
	if slots > 0 {
		c.slots = make(chan struct{}, slots)
	}
	return c
}

// Peek returns the result for key if it is at hand, and nil otherwise.
func Peek[T any](c *Cache, key Key) *T {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	result, _ := c.lookup(key).(*T)
	return result
}

// Work reports the runs and time of each stage that has finished a run.
func (c *Cache) Work() map[string]Work {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.work)
}

func (c *Cache) lookup(key Key) any {
	e := c.entries[key]
	if e == nil {
		return nil
	}
	result := e.find()
	if result != nil {
		e.hold(result)
	}
	return result
}

func store[T any](c *Cache, key Key, tier Tier, result *T, bytes int64) {
	pointer := weak.Make(result)
	e := &entry{bytes: bytes + entryOverhead, pool: &c.pools[tier], find: func() any {
		if alive := pointer.Value(); alive != nil {
			return alive
		}
		return nil
	}}
	c.entries[key] = e
	e.hold(result)
	if len(c.entries) > c.pruneAt {
		maps.DeleteFunc(c.entries, func(_ Key, e *entry) bool { return e.place == nil && e.find() == nil })
		c.pruneAt = 2*len(c.entries) + 64
	}
}

// hold makes e the most recent entry of its pool and evicts what no longer fits.
func (e *entry) hold(result any) {
	p := e.pool
	if e.place != nil {
		p.recent.MoveToFront(e.place)
		return
	}
	if p.budget = min(max(p.budget, leastBudget, largestHeld*e.bytes), p.most); e.bytes > p.budget/2 {
		return // it would push out all else, and its user holds it anyway
	}
	e.held, e.place = result, p.recent.PushFront(e)
	for p.used += e.bytes; p.used > p.budget; {
		oldest := p.recent.Remove(p.recent.Back()).(*entry)
		p.used -= oldest.bytes
		oldest.held, oldest.place = nil, nil
	}
}
