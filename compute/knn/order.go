package knn

import (
	"math/rand/v2"
	"slices"
)

// sequence returns 0 to n − 1.
func sequence(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

// draw returns up to n of rows, in random order and without repeats.
func draw(random *rand.Rand, rows []int32, n int) []int32 {
	if n*64 > len(rows) {
		rows = slices.Clone(rows)
		n = min(n, len(rows))
		for at := range n {
			from := at + random.IntN(len(rows)-at)
			rows[at], rows[from] = rows[from], rows[at]
		}
		return rows[:n]
	}
	drawn, seen := make([]int32, 0, n), make(map[int]bool, n)
	for len(drawn) < n {
		if at := random.IntN(len(rows)); !seen[at] {
			seen[at], drawn = true, append(drawn, rows[at])
		}
	}
	return drawn
}

// nth reorders values so that none before position n is greater than the one
// there and none after it is less, and returns that one. Rows, unless it is
// nil, is reordered alike.
func nth(values []float64, rows []int32, n int) float64 {
	var random rand.PCG
	lo, hi := 0, len(values)
	// front moves what is less than pivot, or equal if asked, to the front. It has no branch to mispredict.
	front := func(pivot float64, orEqual bool) int {
		end := lo
		for at := lo; at < hi; at++ {
			x := values[at]
			values[at], values[end] = values[end], x
			if rows != nil {
				rows[at], rows[end] = rows[end], rows[at]
			}
			end += one(x < pivot) | one(x == pivot)&one(orEqual)
		}
		return end
	}
	for hi-lo > 1 {
		pick := func() float64 { return values[lo+int(random.Uint64()>>32*uint64(hi-lo)>>32)] }
		a, b := pick(), pick()
		pivot := max(min(a, b), min(max(a, b), pick()))
		switch end := front(pivot, false); {
		case end > n:
			hi = end
		case end > lo:
			lo = end
		default:
			if lo = front(pivot, true); lo > n {
				return pivot
			}
		}
	}
	return values[n]
}

// quantile reorders values and returns the one that a share of them are below.
func quantile(values []float64, share float64) float64 {
	return nth(values, nil, min(int(share*float64(len(values))), len(values)-1))
}

func one(truth bool) int {
	if truth {
		return 1
	}
	return 0
}

// groups lists rows by a number given to each.
type groups struct {
	start []int
	rows  []int32
}

// groupBy puts each row in the group of its label, keeping their order.
func groupBy(count int, rows, labels []int32) (g groups) {
	g.fill(count, [][]int32{rows}, [][]int32{labels})
	return g
}

// fill is groupBy for rows that come in parts, reusing g's memory.
func (g *groups) fill(count int, rows, labels [][]int32) {
	start := make([]int, count+2)
	for _, part := range labels {
		for _, label := range part {
			start[label+2]++
		}
	}
	for label := range count {
		start[label+2] += start[label+1]
	}
	g.start, g.rows = start, slices.Grow(g.rows[:0], start[count+1])[:start[count+1]]
	for p, part := range labels {
		for at, label := range part {
			g.rows[start[label+1]] = rows[p][at]
			start[label+1]++
		}
	}
}

func (g groups) of(label int) []int32 { return g.rows[g.start[label]:g.start[label+1]] }
