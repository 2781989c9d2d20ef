package knn

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"knnrank/compute/internal/simd"
)

// treeAxes is the most columns that a tree splits on. The gap over some of the
// columns is never more than the gap over all, so its boxes still prune safely.
const treeAxes = 16

// tree is a k-d tree whose leaves each fill a panel. Node 1 is the root, and
// node i halves its leaves between nodes 2i and 2i + 1.
type tree struct {
	fold   simd.Op
	axes   int
	bunch  int       // the most leaves to scan rather than test, since boxes prune less on many axes
	coords []float64 // of each row, on the axes
	order  []int32   // the rows, leaf by leaf
	boxes  []float64 // of each node: its least coordinates, then its greatest
}

// node is a node's number and its leaves.
type node struct{ id, lo, hi int }

func (n node) halves() (node, node) {
	mid := (n.lo + n.hi) / 2
	return node{2 * n.id, n.lo, mid}, node{2*n.id + 1, mid, n.hi}
}

func (t *tree) root() node { return node{1, 0, (len(t.order) + simd.Lanes - 1) / simd.Lanes} }
func (t *tree) rows(n node) []int32 {
	return t.order[n.lo*simd.Lanes : min(n.hi*simd.Lanes, len(t.order))]
}
func (t *tree) at(row int32) []float64 {
	return t.coords[int(row)*t.axes : (int(row)+1)*t.axes]
}

func (t *tree) box(n node) (low, high []float64) {
	box := t.boxes[2*n.id*t.axes : 2*(n.id+1)*t.axes]
	return box[:t.axes], box[t.axes:]
}

// boxable reports whether a box bounds the metric's gaps.
func (s *Space) boxable() bool {
	return !s.rule.ratio && (s.rule.fold == simd.Squares || s.rule.fold == simd.Absolute || s.rule.fold == simd.Largest)
}

// widest returns the columns in which the sample varies most, and their share of all its variation.
func (j *job) widest() (columns []int32, share float64) {
	spread, scratch := make([]float64, j.dims), make([]float64, j.dims)
	for _, row := range j.sample {
		for c, x := range j.prepared(int(row), scratch) {
			spread[c] += float64(square(clamp((x-j.codes.centre[c])*j.codes.unit, reach)))
		}
	}
	columns = sequence(j.dims)
	slices.SortStableFunc(columns, func(a, b int32) int { return cmp.Compare(spread[b], spread[a]) })
	var kept, all float64
	for at, c := range columns {
		if all += spread[c]; at < treeAxes {
			kept = all
		}
	}
	return columns[:min(j.dims, treeAxes)], kept / all
}

func (j *job) newTree(columns []int32) (*tree, error) {
	t := &tree{fold: j.rule.fold, axes: len(columns), bunch: min(max(len(columns)-1, 1), 4), order: slices.Clone(j.rows)}
	t.coords, t.boxes = make([]float64, j.Len()*t.axes), make([]float64, 8*t.root().hi*t.axes)
	_ = j.measure(j.ctx, j.Len(), j.chunk(), func(g *gauge, lo, hi int) {
		for i := lo; i < hi; i++ {
			row := j.prepared(i, g.mine)
			for axis, c := range columns {
				t.coords[i*t.axes+axis] = row[c]
			}
		}
	})
	// The top is split a level at a time, and below it each subtree is one worker's.
	keys, level := make([]float64, len(t.order)), []node{t.root()}
	var top []node
	for level[0].hi > 128 && j.ctx.Err() == nil {
		next := make([]node, 2*len(level))
		_ = j.each(len(level), 1, func(_ *worker, at, _ int) { next[2*at], next[2*at+1] = t.split(level[at], keys) })
		top, level = append(top, level...), next
	}
	if err := j.each(len(level), 1, func(_ *worker, at, _ int) { t.grow(level[at], keys) }); err != nil {
		return nil, err
	}
	for _, n := range slices.Backward(top) {
		t.join(n)
	}
	return t, nil
}

func (t *tree) grow(n node, keys []float64) {
	if n.hi-n.lo == 1 {
		low, high := t.box(n)
		t.enclose(low, high, t.rows(n))
		return
	}
	left, right := t.split(n, keys)
	t.grow(left, keys)
	t.grow(right, keys)
	t.join(n)
}

// split orders a node's rows about their median on the axis where a few of them differ most.
func (t *tree) split(n node, keys []float64) (left, right node) {
	rows := t.rows(n)
	var spread [treeAxes]float64
	for at, step := 0, len(rows)/32; at+step < len(rows); at += step {
		next := t.at(rows[(at+len(rows)/2)%len(rows)])
		for axis, x := range t.at(rows[at]) {
			spread[axis] += math.Abs(x - next[axis])
		}
	}
	axis := slices.Index(spread[:], slices.Max(spread[:]))
	keys = keys[n.lo*simd.Lanes:][:len(rows)]
	for at, row := range rows {
		keys[at] = t.coords[int(row)*t.axes+axis]
	}
	left, right = n.halves()
	nth(keys, rows, len(t.rows(left)))
	return left, right
}

func (t *tree) join(n node) {
	left, right := n.halves()
	low, high := t.box(n)
	leftLow, leftHigh := t.box(left)
	rightLow, rightHigh := t.box(right)
	for axis := range low {
		low[axis], high[axis] = min(leftLow[axis], rightLow[axis]), max(leftHigh[axis], rightHigh[axis])
	}
}

func (t *tree) enclose(low, high []float64, rows []int32) {
	copy(low, t.at(rows[0]))
	copy(high, low)
	for _, row := range rows[1:] {
		for axis, x := range t.at(row) {
			low[axis], high[axis] = min(low[axis], x), max(high[axis], x)
		}
	}
}

// gap is the least gap between a point in a node's box and one in the box from low to high.
func (t *tree) gap(n node, low, high []float64) (gap float64) {
	nodeLow, nodeHigh := t.box(n)
	for axis := range nodeLow {
		below, above := nodeLow[axis]-high[axis], low[axis]-nodeHigh[axis]
		// At most one is positive, and x + |x| is twice what is positive of x.
		apart := ((below + math.Abs(below)) + (above + math.Abs(above))) / 2
		switch t.fold {
		case simd.Squares:
			gap += float64(apart * apart)
		case simd.Absolute:
			gap += apart
		default:
			gap = max(gap, apart)
		}
	}
	return gap
}

// walk is a feed for queries that fill one panel. It starts with a subtree about
// the first query, whole. It then climbs, and visits the nearer half of each
// node first, skipping those beyond every query's limit.
func (t *tree) walk(w *worker, scan func(rows []int32)) {
	var corners [2 * treeAxes]float64
	low, high := corners[:t.axes], corners[treeAxes:][:t.axes]
	t.enclose(low, high, w.queries)
	limits, stretch := w.tile.Limits(0), w.job.codes.stretch*(1-0x1p-22) // limits are rounded to float32
	// wanting drops from a set of queries those that a node is too far for, until it meets one that it is not.
	wanting := func(set uint32, n node, gap float64) uint32 {
		for ; set != 0; set &= set - 1 {
			q := bits.TrailingZeros32(set)
			if limit := float64(limits[q]); gap*stretch <= limit {
				if at := t.at(w.queries[q]); t.gap(n, at, at)*stretch <= limit {
					break
				}
			}
		}
		return set
	}
	take := func(n node) {
		if w.job.dims <= 3 {
			w.job.fetch(t.rows(n)) // for the measuring that follows
		}
		scan(t.rows(n))
	}
	var visit func(set uint32, n node, gap float64)
	visit = func(set uint32, n node, gap float64) {
		switch set = wanting(set, n, gap); {
		case set == 0 || w.ctx.Err() != nil:
		case n.hi-n.lo <= t.bunch:
			take(n)
		default:
			near, far := n.halves()
			nearGap, farGap := t.gap(near, low, high), t.gap(far, low, high)
			if farGap < nearGap {
				near, far, nearGap, farGap = far, near, farGap, nearGap
			}
			visit(set, near, nearGap)
			visit(set, far, farGap)
		}
	}
	var passed [32]node
	n, depth, first := t.root(), 0, t.at(w.queries[0])
	for ; (n.hi-n.lo)*simd.Lanes > max(6*w.job.width, 4*simd.Lanes); depth++ {
		near, far := n.halves()
		if t.gap(far, first, first) < t.gap(near, first, first) {
			near, far = far, near
		}
		n, passed[depth] = near, far
	}
	take(n)
	for _, n := range slices.Backward(passed[:depth]) {
		visit(1<<len(limits)-1, n, t.gap(n, low, high))
	}
}

// leafwise searches the tree a leaf of queries at a time.
func (j *job) leafwise(t *tree, graph ranking, k int) error {
	j.codes.arrange(t.order)
	j.meter.stage(1, float64(t.root().hi))
	return j.each(t.root().hi, 16, func(w *worker, lo, hi int) {
		for leaf := lo; leaf < hi; leaf++ {
			queries := t.rows(node{lo: leaf, hi: leaf + 1})
			simd.Prefetch(t.coords, t.axes, queries)
			simd.Prefetch(graph.rows, k, queries)
			simd.Prefetch(graph.squared, k, queries)
			w.solve(queries, func(q int) ranking { return graph.part(int(queries[q]), k) }, t.walk)
		}
		j.meter.advance(float64(hi - lo))
	})
}

// visits is how many rows a query meets in the tree, judging by a few leaves.
func (j *job) visits(t *tree) float64 {
	leaves := draw(j.random, sequence(t.root().hi), 8)
	counts := make([]int, len(leaves))
	_ = j.each(len(leaves), 1, func(w *worker, at, _ int) {
		w.begin(j.codes.Table, t.rows(node{lo: int(leaves[at]), hi: int(leaves[at]) + 1}), j.places(j.width))
		t.walk(w, func(rows []int32) {
			counts[at] += len(rows)
			w.collect(j.codes.Table, rows)
		})
	})
	total := 0
	for _, count := range counts {
		total += count
	}
	return float64(total) / float64(len(leaves))
}
