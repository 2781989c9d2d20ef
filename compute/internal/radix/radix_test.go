package radix

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"knnrank/compute/internal/testgraph"
)

func TestDescendingMatchesAStableSort(t *testing.T) {
	random := testgraph.Random(1)
	for name, draw := range map[string]func() float64{
		"normal":    random.NormFloat64,
		"any size":  func() float64 { return math.Exp(1400*random.Float64() - 700) },
		"last bits": func() float64 { return 1 + float64(random.IntN(50))*0x1p-52 },
		"few kinds": func() float64 { return []float64{0, math.Copysign(0, -1), 1, -1, math.Inf(1), 5e-324}[random.IntN(6)] },
	} {
		for _, n := range []int{0, 1, 24, 25, 1000, 30000} {
			values, want := make([]float64, n), make([]int32, n)
			for i := range values {
				values[i], want[i] = draw(), int32(i)
			}
			slices.SortStableFunc(want, func(a, b int32) int { return cmp.Compare(values[b], values[a]) })
			if !slices.Equal(Descending(values), want) {
				t.Errorf("%s, %d values: wrong order", name, n)
			}
		}
	}
}
