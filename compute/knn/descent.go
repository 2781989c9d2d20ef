package knn

import (
	"slices"
)

// joinWidth is the most neighbours in each direction that a row introduces to each other.
const joinWidth = 32

// descend is one round of NN-descent (Dong, Charikar and Li, 2011). The rows
// that list a row, or that it lists, are offered to each other, unless both
// were there last round. Every join reads the lists as the round found them.
func (j *job) descend(lists *pool, order []int32) error {
	j.meter.stage(0.3, float64(len(order)))
	half := min(joinWidth, lists.Width())
	// A link is a row and, in its lowest bit, whether it is fresh.
	const none = ^uint32(0)
	forward, backward, inbound := make([]uint32, j.Len()*half), make([]uint32, j.Len()*half), make([]uint8, j.Len())
	err := j.each(len(j.rows), 1024, func(_ *worker, lo, hi int) {
		for _, row := range j.rows[lo:hi] {
			keys := lists.Keys(int(row))[:half]
			for place, key := range keys {
				if forward[int(row)*half+place] = uint32(key); !key.Vacant() {
					keys[place] = key.Aged()
				}
			}
		}
	})
	// A row that many list keeps those that rank it highest.
	for place := 0; place < half && err == nil; place, err = place+1, j.ctx.Err() {
		for _, row := range j.rows {
			link := forward[int(row)*half+place]
			if to := int(link >> 1); link != none && int(inbound[to]) < half {
				backward[to*half+int(inbound[to])] = uint32(row)<<1 | link&1
				inbound[to]++
			}
		}
	}
	return j.each(len(order), 64, func(w *worker, lo, hi int) {
		var fresh, old []int32
		for _, row := range order[lo:hi] {
			fresh, old = fresh[:0], old[:0]
			for _, links := range [...][]uint32{forward[int(row)*half:][:half], backward[int(row)*half:][:inbound[row]]} {
				for _, link := range links {
					switch other := int32(link >> 1); {
					case link == none || slices.Contains(fresh, other) || slices.Contains(old, other):
					case link&1 != 0:
						fresh = append(fresh, other)
					default:
						old = append(old, other)
					}
				}
			}
			if len(fresh) > 0 {
				w.load(j.codes.Table, fresh)
				w.share(lists, fresh, false)
				w.share(lists, old, true)
			}
		}
		j.meter.advance(float64(hi - lo))
	})
}
