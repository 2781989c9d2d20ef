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

// Overlaps is the sizes that an Agreement of so many points has, with no shares yet.
func Overlaps(points int) (overlaps []Overlap) {
	for _, m := range []int{5, 10, 20} {
		if m <= points {
			overlaps = append(overlaps, Overlap{M: m})
		}
	}
	return overlaps
}

// Agree compares two rankings of the same points.
func Agree(a, b *Ranking) Agreement {
	result := Agreement{Tied: a.Flat || b.Flat, Overlap: Overlaps(len(a.Order))}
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
