package simd

import (
	"math"
	"slices"
	"sync/atomic"
)

// Key is a score and a row, which order as the number does: by score, then row.
// Its lowest bit marks it as fresh.
type Key uint64

// Vacant is the key of an unused place in a list.
const Vacant Key = infinity<<32 | math.MaxUint32

// infinity is the bits of a float32.
const infinity = 0x7f800000

// NewKey returns a fresh key. A negative score counts as 0.
func NewKey(score float32, row int32) Key {
	return Key(max(int32(math.Float32bits(score)), 0))<<32 | Key(row)<<1 | 1
}

// Score is the key's score.
func (k Key) Score() float32 { return math.Float32frombits(uint32(k >> 32)) }

// Row is the key's row.
func (k Key) Row() int32 { return int32(uint32(k) >> 1) }

// Vacant reports whether the key stands for no row.
func (k Key) Vacant() bool { return k.Row() == math.MaxInt32 }

// Aged is the same key, no longer fresh.
func (k Key) Aged() Key { return k &^ 1 }

// Offer proposes a key for one list.
type Offer struct {
	List uint64
	Key  Key
}

// Lists each keep the least keys ever offered, in order and without repeats, so
// what they end with does not depend on the order of the offers.
type Lists struct {
	tier   Tier
	width  int
	keys   []Key
	limits []uint32
}

// NewLists returns no lists: call Reset.
func (t Tier) NewLists() *Lists { return &Lists{tier: t} }

// Reset makes n vacant lists of at least the given width.
func (l *Lists) Reset(n, width int) {
	l.width = (width + 3) &^ 3
	l.keys, l.limits = slices.Grow(l.keys[:0], n*l.width)[:n*l.width], slices.Grow(l.limits[:0], n)[:n]
	for i := range l.keys {
		l.keys[i] = Vacant
	}
	for i := range l.limits {
		l.limits[i] = infinity
	}
}

// Expect tells a vacant list that it will be offered enough keys within limit to fill it.
func (l *Lists) Expect(i int, limit float32) {
	keys, placeholder := l.Keys(i), NewKey(limit, math.MaxInt32)
	for at := range keys {
		keys[at] = placeholder
	}
	l.limits[i] = uint32(placeholder >> 32)
}

// Width is the length of each list.
func (l *Lists) Width() int { return l.width }

// Keys returns list i.
func (l *Lists) Keys(i int) []Key { return l.keys[i*l.width : (i+1)*l.width] }

// Limit is the last score in list i. It may be read during a Merge.
func (l *Lists) Limit(i int) float32 { return math.Float32frombits(atomic.LoadUint32(&l.limits[i])) }

// PrefetchLimits starts to bring some lists' limits into the cache.
func (l *Lists) PrefetchLimits(lists []int32) { Prefetch(l.limits, 1, lists) }

// Merge takes up the offers. Concurrent calls must be for different lists.
func (l *Lists) Merge(offers []Offer) {
	for _, offer := range offers[l.merge(offers):] {
		keys := l.Keys(int(offer.List))
		last := len(keys) - 1
		at := len(keys)
		for at > 0 && keys[at-1] > offer.Key {
			at--
		}
		if at > last || at > 0 && keys[at-1]|1 == offer.Key {
			continue
		}
		copy(keys[at+1:], keys[at:])
		keys[at] = offer.Key
		atomic.StoreUint32(&l.limits[offer.List], uint32(keys[last]>>32))
	}
}
