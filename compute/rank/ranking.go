package rank

import (
	"iter"

	"gonum.org/v1/gonum/floats"

	"knnrank/compute/internal/radix"
)

// flatSpread is the range of scores, over their mean, below which all are tied.
const flatSpread = 1e-6

// Ranking is scores and the order that they give.
type Ranking struct {
	Scores   []float64
	Order    []int32 // points, best first; the lower row wins a tie
	Position []int32 // per point, its place in Order
	Flat     bool    // the order says nothing
}

// NewRanking orders scores, which it keeps.
func NewRanking(scores []float64) *Ranking {
	n := len(scores)
	r := &Ranking{Scores: scores, Order: radix.Descending(scores), Position: make([]int32, n), Flat: true}
	for position, point := range r.Order {
		r.Position[point] = int32(position)
	}
	if n > 0 {
		spread := scores[r.Order[0]] - scores[r.Order[n-1]]
		r.Flat = spread == 0 || spread < flatSpread*floats.Sum(scores)/float64(n)
	}
	return r
}

// Bytes is the memory that the ranking takes, scores included.
func (r *Ranking) Bytes() int64 { return 16 * int64(len(r.Scores)) }

// ties yields each run of equal scores: its first position, and its points.
func (r *Ranking) ties() iter.Seq2[int, []int32] {
	return func(yield func(int, []int32) bool) {
		for lo, hi := 0, 0; lo < len(r.Order); lo = hi {
			score := r.Scores[r.Order[lo]]
			for hi++; hi < len(r.Order) && r.Scores[r.Order[hi]] == score; {
				hi++
			}
			if !yield(lo, r.Order[lo:hi]) {
				return
			}
		}
	}
}

// midranks gives tied points the mean of their positions.
func (r *Ranking) midranks() []float64 {
	ranks := make([]float64, len(r.Order))
	for first, points := range r.ties() {
		for _, point := range points {
			ranks[point] = float64(first) + float64(len(points)-1)/2
		}
	}
	return ranks
}
