package rank

import (
	"math"
	"math/bits"
	"slices"
)

// Kendall returns τ-b, or NaN if either ranking is flat. It lists b's levels in
// a's order, where the discordant pairs are the inversions (Knight 1966).
func Kendall(a, b *Ranking) float64 {
	if a.Flat || b.Flat {
		return math.NaN()
	}
	n := len(a.Order)
	pairs := func(points int) int64 { return int64(points) * int64(points-1) / 2 }
	var tiedA, tiedB, tiedBoth int64
	level := make([]uint32, n) // per position in a, the first position of its tie in b
	for first, points := range b.ties() {
		tiedB += pairs(len(points))
		for _, point := range points {
			level[a.Position[point]] = uint32(first)
		}
	}
	for first, points := range a.ties() {
		if len(points) == 1 {
			continue
		}
		tiedA += pairs(len(points))
		levels, equal := level[first:first+len(points)], int64(0)
		slices.Sort(levels) // so that a tie holds no inversion
		for i := 1; i < len(levels); i++ {
			if equal++; levels[i] != levels[i-1] {
				equal = 0
			}
			tiedBoth += equal
		}
	}
	discordant := inversions(level, make([]uint32, n), bits.Len(uint(n)))
	concordant := pairs(n) - tiedA - tiedB + tiedBoth - discordant
	return float64(concordant-discordant) / math.Sqrt(float64(pairs(n)-tiedA)*float64(pairs(n)-tiedB))
}

// inversions counts the pairs in which the larger value comes first, among values
// below 2³¹ that differ only in so many low bits. It splits them in place by the
// highest of those, with no branch that depends on a value.
func inversions(values, scratch []uint32, lowBits int) (count int64) {
	const few = 12
	if lowBits == 0 {
		return 0
	}
	if len(values) <= few {
		for i, value := range values {
			for _, earlier := range values[:i] {
				count += int64((value - earlier) >> 31)
			}
		}
		return count
	}
	zeros, ones, shift := 0, 0, uint(lowBits-1)&31
	for _, value := range values {
		bit := int(value >> shift & 1)
		values[zeros], scratch[ones] = value, value
		count += int64(ones & (bit - 1))
		zeros, ones = zeros+1-bit, ones+bit
	}
	copy(values[zeros:], scratch[:ones])
	return count + inversions(values[:zeros], scratch, lowBits-1) + inversions(values[zeros:], scratch, lowBits-1)
}
