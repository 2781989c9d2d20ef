package rank

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Agreement says how alike two rankings are.
type Agreement struct {
	Tied              bool // one of them is flat: every figure is undefined, and left at 0
	Pearson, Spearman float64
	Overlap           []Overlap // m = 5, 10 and 20, as far as there are points
}

// Overlap is the share of the top M that two rankings have in common.
type Overlap struct {
	M     int
	Share float64
}

// Agree compares two rankings of the same points.
func Agree(a, b *Ranking) Agreement {
	result := Agreement{Tied: a.Flat || b.Flat}
	for _, m := range []int{5, 10, 20} {
		if m <= len(a.Order) {
			result.Overlap = append(result.Overlap, Overlap{M: m})
		}
	}
	if !result.Tied {
		result.Pearson, result.Spearman = correlation(a.Scores, b.Scores), correlation(a.midranks(), b.midranks())
		measureOverlaps(a, b, result.Overlap)
	}
	return result
}

func correlation(x, y []float64) float64 { return min(max(stat.Correlation(x, y, nil), -1), 1) }

// measureOverlaps fills in the shares of a curve whose sizes ascend.
func measureOverlaps(a, b *Ranking, curve []Overlap) {
	common, top := 0, int32(0)
	for i := range curve {
		for ; int(top) < curve[i].M; top++ {
			if b.Position[a.Order[top]] <= top {
				common++
			}
			if a.Position[b.Order[top]] < top {
				common++
			}
		}
		curve[i].Share = float64(common) / float64(top)
	}
}

// OverlapCurve returns the overlap for every m from 1 to n or, if those are
// too many, for so many points evenly spread in log m. It is nil if either ranking is flat.
func OverlapCurve(a, b *Ranking, points int) []Overlap {
	n := len(a.Order)
	if a.Flat || b.Flat || points < 1 {
		return nil
	}
	curve := make([]Overlap, min(points, n))
	last := len(curve) - 1
	for i, m := 0, 1; i < last; i++ {
		curve[i].M = m
		left := last - i
		m = min(max(int(float64(m)*math.Pow(float64(n)/float64(m), 1/float64(left))), m+1), n-left+1)
	}
	curve[last].M = n
	measureOverlaps(a, b, curve)
	return curve
}

// Kendall returns τ-b, or NaN if either ranking is flat. It goes down a, and
// counts in a Fenwick tree how many of the points so far b puts above and below.
func Kendall(a, b *Ranking) float64 {
	if a.Flat || b.Flat {
		return math.NaN()
	}
	n := len(a.Order)
	pairs := func(points int) int64 { return int64(points) * int64(points-1) / 2 }
	untiedA, untiedB := pairs(n), pairs(n)
	level := make([]int32, n) // per position in a, the first position of its tie in b
	for first, points := range b.ties() {
		untiedB -= pairs(len(points))
		for _, point := range points {
			level[a.Position[point]] = int32(first)
		}
	}
	tree, atLevel := make([]int32, n+1), make([]int32, n)
	var surplus int64 // concordant pairs less discordant ones
	for first, points := range a.ties() {
		untiedA -= pairs(len(points))
		levels := level[first : first+len(points)]
		for _, l := range levels {
			above := int64(0)
			for node := l; node > 0; node &= node - 1 {
				above += int64(tree[node])
			}
			surplus += above - (int64(first) - above - int64(atLevel[l]))
		}
		for _, l := range levels {
			atLevel[l]++
			for node := int(l) + 1; node <= n; node += node & -node {
				tree[node]++
			}
		}
	}
	return float64(surplus) / math.Sqrt(float64(untiedA)*float64(untiedB))
}

// Movers returns at most so many points whose positions differ, the largest
// change first and the better placed in b on a tie. It is nil if either ranking is flat.
func Movers(a, b *Ranking, most int) []int32 {
	if a.Flat || b.Flat || most < 1 {
		return nil
	}
	move := func(point int32) int32 {
		change := a.Position[point] - b.Position[point]
		return max(change, -change)
	}
	counts := make([]int32, len(a.Order))
	for point := range a.Position {
		counts[move(int32(point))]++
	}
	least := int32(len(counts))
	for found := 0; least > 1 && found < most; found += int(counts[least]) {
		least--
	}
	var movers []int32
	for point := range a.Position {
		if move(int32(point)) >= least {
			movers = append(movers, int32(point))
		}
	}
	slices.SortFunc(movers, func(p, q int32) int {
		return cmp.Or(cmp.Compare(move(q), move(p)), cmp.Compare(b.Position[p], b.Position[q]))
	})
	return movers[:min(most, len(movers))]
}
