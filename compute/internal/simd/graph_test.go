package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestExpMatchesTheLibraryOnEveryTier(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	exponents := []float64{0, -700, 700, -1e-300, -700.1, math.Inf(-1), math.NaN(), -1}
	for range 20001 {
		exponents = append(exponents, (random.Float64()*2-1)*math.Pow(700, random.Float64()))
	}
	portable := slices.Clone(exponents)
	Portable.Exp(portable, 1)
	for i, x := range exponents {
		want := 0.0
		if x >= -700 {
			want = math.Exp(x)
		}
		if !(math.Abs(portable[i]-want) <= 5e-16*want) {
			t.Fatalf("exp(%g) = %g, want %g", x, portable[i], want)
		}
	}
	for _, tier := range Tiers() {
		halves := slices.Clone(exponents)
		for i := range halves {
			halves[i] /= -2
		}
		if tier.Exp(halves, -2); !slices.Equal(halves, portable) {
			t.Errorf("%v differs from the portable kernel", tier)
		}
	}
}

func TestSumSlicesAddsEachRowInOrder(t *testing.T) {
	t.Run("float64", testSumSlices[float64])
	t.Run("float32", testSumSlices[float32])
}

func testSumSlices[V float32 | float64](t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	depths, x := []int32{9, 0, 1, 300, 0}, make([]float64, 100)
	for i := range x {
		x[i] = random.NormFloat64()
	}
	var index []int32
	var value []V
	want := make([]float64, SliceRows*len(depths))
	var rows []uint16
	for _, row := range random.Perm(len(want)) {
		rows = append(rows, uint16(row))
	}
	for slice, depth := range depths {
		for e := range SliceRows * int(depth) {
			j, w := random.Int32N(100), V(random.Float64())
			index, value = append(index, j), append(value, w)
			want[rows[slice*SliceRows+e%SliceRows]] += float64(float64(w) * x[j])
		}
	}
	for _, tier := range Tiers() {
		got := slices.Repeat([]float64{7}, len(want))
		if SumSlices(tier, got, rows, depths, index, value, x); !slices.Equal(got, want) {
			t.Errorf("%v: got %v, want %v", tier, got, want)
		}
	}
}
