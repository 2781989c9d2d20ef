package rank

import (
	"context"
	"slices"

	"knnrank/compute/graph"
	"knnrank/compute/internal/sparse"
)

// NoScalingError says why a graph has no doubly stochastic scaling.
type NoScalingError struct {
	Point  int32 // a point at which the fault shows
	reason string
}

func (e *NoScalingError) Error() string {
	return "cannot balance this graph: " + e.reason + "; a larger k or sigma may help"
}

const (
	sendsNothing = "a point sends no weight, so its row can never sum to 1"
	getsNothing  = "a point receives no weight, so its column can never sum to 1"
	noMatching   = "some points lead only to a smaller set of points, which cannot take all their weight"
	noSupport    = "some edges would have to shrink to nothing before every row and column summed to 1"

	visitsPerCheck = 4096 // between looks at the context
)

// checkSupport decides whether a scaling exists. By Sinkhorn and Knopp (1967)
// it does if every edge belongs to some perfect matching of rows to columns.
func checkSupport(ctx context.Context, s *graph.Store) error {
	if i := slices.Index(s.Leaving, 0); i >= 0 {
		return &NoScalingError{s.Point(int32(i)), sendsNothing}
	}
	if j := slices.Index(s.Arriving, 0); j >= 0 {
		return &NoScalingError{s.Point(int32(j)), getsNothing}
	}
	m := matching{rows: s.Out}
	unmatched, err := m.complete(ctx)
	if err != nil {
		return err
	}
	if unmatched >= 0 {
		return &NoScalingError{s.Point(unmatched), noMatching}
	}
	row, err := m.findIdleEdge(ctx, s.In)
	if err == nil && row >= 0 {
		return &NoScalingError{s.Point(row), noSupport}
	}
	return err
}

// matching pairs rows with columns. -1 stands for no partner.
type matching struct {
	rows            sparse.Matrix
	columnOf, rowOf []int32
}

// complete matches every row, or returns one that cannot be matched.
//
// Each round grows a tree of alternating paths from every free row at once,
// breadth first, and a tree stops at its first free column. On a kNN graph such
// paths are short, so most rounds read a small part of the graph.
func (m *matching) complete(ctx context.Context) (unmatched int32, err error) {
	n := m.rows.Len()
	none := []int32{-1}
	m.columnOf, m.rowOf = slices.Repeat(none, n), slices.Repeat(none, n)
	var free []int32
	for i := range int32(n) {
		if i%visitsPerCheck == 0 && ctx.Err() != nil {
			return -1, ctx.Err()
		}
		if m.columnOf[i] < 0 && !m.swap(i) {
			free = append(free, i)
		}
	}
	free = slices.DeleteFunc(free, func(i int32) bool { return m.columnOf[i] >= 0 })
	reachedIn, reachedFrom, root := make([]int32, n), make([]int32, n), make([]int32, n)
	var queue []int32
	for round := int32(1); len(free) > 0; round++ {
		queue = append(queue[:0], free...)
		for _, i := range free {
			root[i] = i
		}
		for head := 0; head < len(queue); head++ {
			if head%visitsPerCheck == 0 && ctx.Err() != nil {
				return -1, ctx.Err()
			}
			i := queue[head]
			if m.columnOf[root[i]] >= 0 {
				continue
			}
			if j := m.freeColumn(i); j >= 0 {
				reachedFrom[j], reachedIn[j] = i, round
				m.flip(j, reachedFrom)
				continue
			}
			for j := range m.rows.Row(int(i)) {
				if reachedIn[j] != round {
					reachedIn[j], reachedFrom[j], root[m.rowOf[j]] = round, i, root[i]
					queue = append(queue, m.rowOf[j])
				}
			}
		}
		before := len(free)
		if free = slices.DeleteFunc(free, func(i int32) bool { return m.columnOf[i] >= 0 }); len(free) == before {
			return free[0], nil
		}
	}
	return -1, nil
}

// swap matches point i and a free neighbour with each other. Every free row
// then has a free column at the same point, so no path need go far for one.
func (m *matching) swap(i int32) bool {
	for j := range m.rows.Row(int(i)) {
		if m.columnOf[j] >= 0 {
			continue
		}
		for back := range m.rows.Row(int(j)) {
			if back == i {
				m.columnOf[i], m.rowOf[i], m.columnOf[j], m.rowOf[j] = j, j, i, i
				return true
			}
		}
	}
	return false
}

func (m *matching) freeColumn(i int32) int32 {
	for j := range m.rows.Row(int(i)) {
		if m.rowOf[j] < 0 {
			return j
		}
	}
	return -1
}

// flip swaps matched and unmatched edges along the path from free column j back to its root.
func (m *matching) flip(j int32, reachedFrom []int32) {
	for j >= 0 {
		i := reachedFrom[j]
		m.rowOf[j] = i
		j, m.columnOf[i] = m.columnOf[i], j
	}
}

// findIdleEdge returns a row next to an edge that no perfect matching uses, or -1.
//
// Let row i lead to the partner of each of its columns. An edge is used if it
// lies on a cycle, and all do if each row reaches just the rows that reach it.
func (m *matching) findIdleEdge(ctx context.Context, columns sparse.Matrix) (row int32, err error) {
	n := m.rows.Len()
	ahead, behind := make([]bool, n), make([]bool, n)
	var queue []int32
	spread := func(start int32, seen []bool, forward bool) []int32 {
		queue, seen[start] = append(queue[:0], start), true
		for head := 0; head < len(queue) && (head%visitsPerCheck > 0 || ctx.Err() == nil); head++ {
			lines, line := m.rows, queue[head]
			if !forward {
				lines, line = columns, m.columnOf[line]
			}
			for next := range lines.Row(int(line)) {
				if forward {
					next = m.rowOf[next]
				}
				if !seen[next] {
					queue, seen[next] = append(queue, next), true
				}
			}
		}
		return queue
	}
	for start := range int32(n) {
		if ahead[start] {
			continue
		}
		reached := len(spread(start, ahead, true))
		reaching := spread(start, behind, false)
		if err := ctx.Err(); err != nil {
			return -1, err
		}
		if at := slices.IndexFunc(reaching, func(i int32) bool { return !ahead[i] }); at >= 0 {
			return reaching[at], nil
		}
		if reached > len(reaching) {
			return m.firstLeaving(reaching, behind), nil
		}
	}
	return -1, nil
}

// firstLeaving returns one of the rows that leads out of their set.
func (m *matching) firstLeaving(rows []int32, inside []bool) int32 {
	return rows[slices.IndexFunc(rows, func(i int32) bool {
		for j := range m.rows.Row(int(i)) {
			if !inside[m.rowOf[j]] {
				return true
			}
		}
		return false
	})]
}
