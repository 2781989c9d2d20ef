package knn

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
)

// ranking is one row's nearest rows so far, by squared distance and then by row.
type ranking struct {
	rows    []int32
	squared []float64
}

func newRanking(k int) ranking { return ranking{make([]int32, k), make([]float64, k)} }

// part returns the i-th run of k places, for a ranking that stores many.
func (r ranking) part(i, k int) ranking {
	return ranking{r.rows[i*k : (i+1)*k], r.squared[i*k : (i+1)*k]}
}

func (r ranking) vacate() {
	for at := range r.rows {
		r.rows[at], r.squared[at] = math.MaxInt32, math.Inf(1)
	}
}

func (r ranking) copyFrom(other ranking) {
	copy(r.rows, other.rows)
	copy(r.squared, other.squared)
}

// radius is the squared distance in the last place, infinite while that is vacant.
func (r ranking) radius() float64 { return r.squared[len(r.squared)-1] }

func (r ranking) holds(row int32) bool { return slices.Contains(r.rows, row) }

// admits reports whether a row at that distance would displace the last.
func (r ranking) admits(row int32, squared float64) bool {
	return r.before(len(r.rows)-1, row, squared)
}

func (r ranking) before(at int, row int32, squared float64) bool {
	return squared < r.squared[at] || squared == r.squared[at] && row < r.rows[at]
}

// add gives a row its place, if it has one and does not hold it already.
// Only the first used places can be taken so far.
func (r ranking) add(used int, row int32, squared float64) {
	at := min(used, len(r.rows))
	for at > 0 && r.before(at-1, row, squared) {
		at--
	}
	if at == len(r.rows) || at > 0 && r.rows[at-1] == row {
		return
	}
	for from := min(used, len(r.rows)-1); from > at; from-- {
		r.rows[from], r.squared[from] = r.rows[from-1], r.squared[from-1]
	}
	r.rows[at], r.squared[at] = row, squared
}

// Nearest returns the m other rows nearest to one point, or all if there are
// fewer, and their squared distances. It is exact, and reads every point once.
func (s *Space) Nearest(ctx context.Context, point, m int) ([]int32, []float64, error) {
	if point < 0 || point >= s.Len() {
		return nil, nil, fmt.Errorf("there is no row %d among %d points", point, s.Len())
	}
	if m = min(m, s.Len()-1); m < 1 {
		return nil, nil, ctx.Err()
	}
	squared, err := s.squaredFrom(ctx, point)
	if err != nil {
		return nil, nil, err
	}
	squared[point] = math.Inf(1)
	radius := nth(slices.Clone(squared), nil, m-1)
	var rows, tied []int32
	for j, d := range squared {
		if d < radius {
			rows = append(rows, int32(j))
		} else if d == radius && len(tied) < m {
			tied = append(tied, int32(j))
		}
	}
	slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(squared[a], squared[b]) })
	nearest := ranking{append(rows, tied...)[:m], make([]float64, m)}
	for at, j := range nearest.rows {
		nearest.squared[at] = squared[j]
	}
	return nearest.rows, nearest.squared, nil
}

// squaredFrom measures every row from one.
func (s *Space) squaredFrom(ctx context.Context, point int) ([]float64, error) {
	squared := make([]float64, s.Len())
	return squared, s.measure(ctx, s.Len(), s.chunk(), func(g *gauge, lo, hi int) {
		g.from(point)
		for j := lo; j < hi; j++ {
			squared[j] = g.to(j)
		}
	})
}
