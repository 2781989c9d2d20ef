// Package radix orders float64 values in linear time.
package radix

import (
	"math"
	"math/bits"
)

// item is a position and a key that ascends as the value there descends.
type item struct {
	key      uint64
	position int32
}

// Descending returns the positions of values from the largest to the smallest,
// the lower position first on a tie.
func Descending(values []float64) []int32 {
	items := make([]item, 2*len(values))
	for i, value := range values {
		key := math.Float64bits(value + 0) // −0 becomes 0
		items[i] = item{key ^ ^uint64(int64(key)>>63)>>1, int32(i)}
	}
	sortItems(items[:len(values)], items[len(values):])
	order := make([]int32, len(values))
	for i := range order {
		order[i] = items[i].position
	}
	return order
}

// sortItems is a stable sort by the leading bits of the range that the keys
// really span, which takes two or three rounds where fixed digits take eight.
func sortItems(items, scratch []item) {
	const few, widestDigit = 24, 11
	if len(items) <= few {
		insertionSort(items)
		return
	}
	least, most := items[0].key, items[0].key
	for _, it := range items {
		least, most = min(least, it.key), max(most, it.key)
	}
	if least == most {
		return
	}
	digit := min(bits.Len(uint(len(items))), widestDigit)
	shift := uint(max(bits.Len64(most-least)-digit, 0)) & 63
	next := make([]int32, (most-least)>>shift+2)
	for _, it := range items {
		next[(it.key-least)>>shift+1]++
	}
	for bucket := range len(next) - 1 {
		next[bucket+1] += next[bucket]
	}
	for _, it := range items {
		bucket := (it.key - least) >> shift
		scratch[next[bucket]] = it
		next[bucket]++
	}
	copy(items, scratch)
	lo := int32(0)
	for _, hi := range next[:len(next)-1] {
		if hi-lo > few {
			sortItems(items[lo:hi], scratch[lo:hi])
		}
		lo = hi
	}
	insertionSort(items) // the small buckets, all at once
}

func insertionSort(items []item) {
	for i := 1; i < len(items); i++ {
		it, j := items[i], i
		for ; j > 0 && items[j-1].key > it.key; j-- {
			items[j] = items[j-1]
		}
		items[j] = it
	}
}
