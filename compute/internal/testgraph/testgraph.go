// Package testgraph makes points and neighbour lists for tests, in the plainest way.
package testgraph

import (
	"cmp"
	"math/rand/v2"
	"runtime"
	"slices"

	"knnrank/compute/matrix"
)

// Random returns a seeded generator.
func Random(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 0)) }

// Blobs draws n normal points about the given number of centres, point i about centre i mod clusters.
func Blobs(random *rand.Rand, n, dims, clusters int, apart float64) matrix.Dense {
	centres, values := make([]float64, clusters*dims), make([]float64, n*dims)
	for i := range centres {
		centres[i] = apart * random.NormFloat64()
	}
	for i := range values {
		values[i] = centres[i%len(centres)] + random.NormFloat64()
	}
	return matrix.Dense{Rows: n, Cols: dims, F64: values}
}

type neighbour struct {
	index   int32
	squared float64
}

// Nearest finds each point's k nearest by comparing all pairs.
func Nearest(points matrix.Dense, k int) matrix.Sparse {
	a, b := make([]float64, points.Cols), make([]float64, points.Cols)
	return choose(points.Rows, k, func(i int, offer func(neighbour)) {
		row := points.Row(i, a)
		for j := range points.Rows {
			squared := 0.0
			for c, value := range points.Row(j, b) {
				squared += (value - row[c]) * (value - row[c])
			}
			offer(neighbour{int32(j), squared})
		}
	})
}

// Strip lists the k nearest, within two cells, of n points that lie one to a
// cell on a strip of the given width, numbered at random.
func Strip(random *rand.Rand, n, width, k int) matrix.Sparse {
	cellOf, pointIn := random.Perm(n), make([]int32, n)
	x, y := make([]float64, n), make([]float64, n)
	for point, cell := range cellOf {
		pointIn[cell], x[cell], y[cell] = int32(point), float64(cell/width)+random.Float64(), float64(cell%width)+random.Float64()
	}
	reach := max(2, k/width)
	return choose(n, k, func(i int, offer func(neighbour)) {
		own := cellOf[i]
		for along := max(own/width-reach, 0); along <= own/width+reach; along++ {
			for across := max(own%width-2, 0); across < min(own%width+3, width); across++ {
				if cell := along*width + across; cell < n {
					dx, dy := x[cell]-x[own], y[cell]-y[own]
					offer(neighbour{pointIn[cell], dx*dx + dy*dy})
				}
			}
		}
	})
}

func choose(n, k int, candidates func(i int, offer func(neighbour))) matrix.Sparse {
	lists := matrix.Sparse{Start: []int{0}}
	var best []neighbour
	for i := range n {
		best = best[:0]
		candidates(i, func(c neighbour) {
			if int(c.index) == i || len(best) == k && c.squared > best[k-1].squared {
				return
			}
			at, _ := slices.BinarySearchFunc(best, c, func(a, b neighbour) int {
				return cmp.Or(cmp.Compare(a.squared, b.squared), cmp.Compare(a.index, b.index))
			})
			best = slices.Insert(best, at, c)
			best = best[:min(k, len(best))]
		})
		for _, c := range best {
			lists.Index, lists.Value = append(lists.Index, c.index), append(lists.Value, c.squared)
		}
		lists.Start = append(lists.Start, len(lists.Index))
	}
	return lists
}

// Ragged makes lists of up to most entries, with loops and empty rows, whose values come from value.
func Ragged(random *rand.Rand, n, most int, value func() float64) matrix.Sparse {
	lists := matrix.Sparse{Start: []int{0}}
	for range n {
		for _, j := range random.Perm(n)[:random.IntN(min(most, n)+1)] {
			lists.Index, lists.Value = append(lists.Index, int32(j)), append(lists.Value, value())
		}
		lists.Start = append(lists.Start, len(lists.Index))
	}
	return lists
}

// Table writes lists out as a square table.
func Table(lists matrix.Sparse) [][]float64 {
	table := make([][]float64, lists.Len())
	for i := range table {
		table[i] = make([]float64, lists.Len())
		index, value := lists.Row(i)
		for e, j := range index {
			table[i][j] = value[e]
		}
	}
	return table
}

// OnThreads returns what job gives on so many threads.
func OnThreads[T any](threads int, job func() T) T {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	return job()
}

// Must returns value, and panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
