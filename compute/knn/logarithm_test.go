package knn

import (
	"math"
	"math/rand/v2"
	"testing"

	"knnrank/compute/internal/simd"
)

func TestRoughLogKeepsItsError(t *testing.T) {
	for x := 1e-300; x < 1e300; x *= 1.07 {
		if got := roughLog(x); math.Abs(got-math.Log(x)) > roughLogError {
			t.Fatalf("ln %g is %v, want %v", x, got, math.Log(x))
		}
	}
}

func TestCanberraOnLogarithms(t *testing.T) {
	s := mustSpace(t, generate(2000, 40, func(r *rand.Rand, i, c int) float64 {
		return max(curved(r, i, c)-1.3, 0) * math.Pow(10, float64(c%9))
	}), Canberra)
	if j, err := s.newJob(t.Context(), 16, 0, nil); err != nil || j.codes.op != simd.ByteCanberra {
		t.Fatalf("bytes were not chosen: %v", err)
	}
	checkExact(t, s, mustSearch(t, s, Options{K: 15, Method: Exact}).Lists, 100)
	if recall := checkRecall(t, s, mustSearch(t, s, Options{K: 15, Method: Descent}).Lists, 100); recall < recallFloor {
		t.Errorf("recall %v", recall)
	}
}
