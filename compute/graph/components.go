package graph

import (
	"context"
	"slices"

	"knnrank/compute/internal/sparse"
	"knnrank/compute/matrix"
)

// forest is a union-find structure whose roots are the lowest members of their sets.
type forest struct {
	parent []int32
	sets   int
}

func newForest(n int) *forest {
	f := &forest{parent: make([]int32, n), sets: n}
	for i := range f.parent {
		f.parent[i] = int32(i)
	}
	return f
}

func (f *forest) root(i int32) int32 {
	parent := f.parent
	for parent[i] != i {
		parent[i] = parent[parent[i]]
		i = parent[i]
	}
	return i
}

func (f *forest) join(i, j int32) {
	if a, b := f.root(i), f.root(j); a != b {
		f.parent[max(a, b)] = min(a, b)
		f.sets--
	}
}

// label numbers the sets by size descending, then by lowest point.
func (f *forest) label(numbering Numbering) (of []int32, sizes []int) {
	of = make([]int32, len(f.parent))
	found, counts := make([]int32, len(f.parent)), make([]int, 0, f.sets)
	for point := range of {
		root := f.root(numbering.Place(int32(point)))
		if found[root] == 0 {
			counts = append(counts, 0)
			found[root] = int32(len(counts))
		}
		of[point] = found[root] - 1
		counts[of[point]]++
	}
	if len(counts) <= 1 {
		return of, counts
	}
	next := make([]int32, slices.Max(counts)+1) // per size, the next free number
	for _, size := range counts {
		next[size-1]++
	}
	for size := len(next) - 2; size >= 0; size-- {
		next[size] += next[size+1]
	}
	number, sizes := found, make([]int, len(counts))
	for set, size := range counts {
		number[set], sizes[next[size]] = next[size], size
		next[size]++
	}
	for point, set := range of {
		of[point] = number[set]
	}
	return of, sizes
}

// findComponents joins each point to a few neighbours, which gathers most of a
// kNN graph into one set. Only the points outside it need their other edges
// read (Afforest: Sutton, Ben-Nun and Barak 2018).
func (g *Graph) findComponents(ctx context.Context) error {
	const firstEdges, samples = 3, 64
	s, n := &g.store, g.Len()
	f := newForest(n)
	for i := range n {
		if i%sparse.BlockRows == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		b := s.Out.Block(i)
		e, end := b.Span(i)
		for end = min(end, e+firstEdges*sparse.Lanes); e < end; e += sparse.Lanes {
			if b.Value[e] != 0 {
				f.join(int32(i), b.Index[e])
			}
		}
	}
	giant, votes := int32(0), 0 // a majority vote among evenly spread points
	for i := 0; i < n; i += n/samples + 1 {
		if root := f.root(int32(i)); root == giant || votes == 0 {
			giant, votes = root, votes+1
		} else {
			votes--
		}
	}
	sides := []sparse.Matrix{s.Out}
	if g.Directed {
		sides = append(sides, s.In)
	}
	for i := 0; i < n && f.sets > 1; i++ {
		if i%sparse.BlockRows == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		if giant = f.root(giant); f.root(int32(i)) == giant {
			continue
		}
		for _, side := range sides {
			for j := range side.Row(i) {
				f.join(int32(i), j)
			}
		}
	}
	g.Component, g.ComponentSizes = f.label(s.Numbering)
	g.Components = f.sets
	return nil
}

// ConnectingK returns the least k, up to the width of the lists, at which they
// form one component. It does not know of edges that a kernel would drop.
func ConnectingK(ctx context.Context, lists matrix.Sparse, s Symmetry) (k int, found bool, err error) {
	n, width := lists.Len(), lists.Width()
	f := newForest(n)
	for k = 1; k <= width; k++ {
		for i := 0; i < n && f.sets > 1; i++ {
			if i%sparse.BlockRows == 0 && ctx.Err() != nil {
				return 0, false, ctx.Err()
			}
			own, _ := lists.Row(i)
			if len(own) < k || f.root(int32(i)) == f.root(own[k-1]) {
				continue
			}
			// A mutual edge appears with the later of its two arcs.
			if theirs, _ := lists.Row(int(own[k-1])); s != Mutual || slices.Contains(theirs[:min(k, len(theirs))], int32(i)) {
				f.join(int32(i), own[k-1])
			}
		}
		if f.sets == 1 {
			return k, true, nil
		}
	}
	return 0, false, nil
}
