package knn

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"knnrank/compute/internal/simd"
	"knnrank/compute/matrix"
)

// scipy.json holds four rows, four places, and the squared distances of their
// pairs from SciPy's cdist and scikit-learn's haversine_distances.
func TestDistancesMatchSciPy(t *testing.T) {
	var want struct {
		Rows, Places []float64
		Squared      map[Metric][]float64
	}
	text, err := os.ReadFile("testdata/scipy.json")
	if err = errors.Join(err, json.Unmarshal(text, &want)); err != nil {
		t.Fatal(err)
	}
	onEveryTier(t, func(tier simd.Tier) {
		for _, metric := range Metrics() {
			values := want.Rows
			if metric == Haversine {
				values = want.Places
			}
			s := mustSpace(t, matrix.Dense{Rows: 4, Cols: len(values) / 4, F64: values}, metric)
			for at, pair := range [][2]int{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}} {
				i, j := pair[0], pair[1]
				if got := s.Squared(i, j); math.Abs(got/want.Squared[metric][at]-1) > 1e-13 || got != s.Squared(j, i) || s.Squared(i, i) != 0 {
					t.Errorf("%s on %v: %v is %v, want %v", metric, tier, pair, got, want.Squared[metric][at])
				}
			}
		}
	})
}

func TestEdgesOfMetrics(t *testing.T) {
	for _, c := range []struct {
		metric Metric
		pair   []float64
		want   float64
	}{
		{Euclidean, []float64{1.7e9 + 1, 1.7e9, 1.7e9 - 1, 1.7e9}, 4},
		{Cosine, []float64{49, 0, 1, 0}, 0},
		{Cosine, []float64{1e-200, 0, 0, 1e200}, 1},
		{Jaccard, []float64{0, 0, 0, math.Copysign(0, -1)}, 0},
		{Canberra, []float64{0, 1, 0, -3}, 1},
		{BrayCurtis, []float64{0, 0, 0, 0}, 0},
		{BrayCurtis, []float64{1, -2, -1, 2}, farthest},
	} {
		if got := mustSpace(t, matrix.Dense{Rows: 2, Cols: 2, F64: c.pair}, c.metric).Squared(0, 1); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestUnmeasurableRowsAreRefused(t *testing.T) {
	for _, c := range []struct {
		metric Metric
		row    [2]float64
		cause  string
	}{
		{Cosine, [2]float64{0, 0}, "zeros"},
		{Correlation, [2]float64{0.1, 0.1}, "all equal"},
		{Hellinger, [2]float64{2, -1}, "negative"},
		{Hellinger, [2]float64{0, 0}, "zeros"},
		{Haversine, [2]float64{51.5, -0.1}, "radians"},
		{Euclidean, [2]float64{1e160, 0}, "overflow"},
		{SqEuclidean, [2]float64{1e80, 0}, "overflow"},
		{Chebyshev, [2]float64{math.NaN(), 0}, "not a number"},
		{Hamming, [2]float64{0, math.Inf(-1)}, "infinite"},
	} {
		points := generate(9000, 2, positive)
		copy(points.F64[2*4321:], c.row[:])
		copy(points.F64[2*8000:], c.row[:])
		_, err := NewSpace(t.Context(), points, c.metric)
		if fault := new(RowError); !errors.As(err, &fault) || fault.Row != 4321 ||
			!strings.Contains(fault.Reason, c.cause) || !strings.Contains(fault.Reason, string(c.metric)) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
	if _, err := NewSpace(t.Context(), generate(5, 3, positive), Haversine); err == nil {
		t.Error("haversine took three columns")
	}
}

func TestParseMetric(t *testing.T) {
	for name, want := range map[string]Metric{"L2": Euclidean, "l1": Manhattan, "Linf": Chebyshev, "Cosine": Cosine, "dot": ""} {
		if got, err := ParseMetric(name); got != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q, %v", name, got, err)
		}
	}
}

func TestNearest(t *testing.T) {
	s := mustSpace(t, generate(300, 3, hostile()["small grid"]), Manhattan)
	for _, m := range []int{1, 40, 299, 1000} {
		rows, squared, err := s.Nearest(t.Context(), 7, m)
		if want, wantSquared := bruteForce(s, 7, min(m, 299)); err != nil || !slices.Equal(rows, want) || !slices.Equal(squared, wantSquared) {
			t.Errorf("m = %d: %v, %v", m, rows, err)
		}
	}
	if _, _, err := s.Nearest(t.Context(), 300, 1); err == nil {
		t.Error("a row out of range was accepted")
	}
}

func sortedMedian(s *Space) float64 {
	var all []float64
	for i := range s.Len() {
		for j := range i {
			if d := s.Squared(i, j); d > 0 {
				all = append(all, d)
			}
		}
	}
	if len(all) == 0 {
		return 1
	}
	slices.Sort(all)
	return math.Sqrt(all[len(all)/2]/2 + all[(len(all)-1)/2]/2)
}

func TestMedianDistanceIsExactForFewPoints(t *testing.T) {
	for name, value := range hostile() {
		for at, size := range [][2]int{{2, 3}, {30, 17}, {270, 2}} {
			metric := []Metric{Euclidean, BrayCurtis, Manhattan}[at]
			s := mustSpace(t, generate(size[0], size[1], value), metric)
			if got, err := s.MedianDistance(t.Context(), 1); err != nil || got != sortedMedian(s) {
				t.Errorf("%s, %v: %v (%v), want %v", name, size, got, err, sortedMedian(s))
			}
		}
	}
}

func TestScreeningPairsLeavesTheMedianExact(t *testing.T) {
	for name, value := range hostile() {
		for metric, cols := range map[Metric]int{Euclidean: 40, SqEuclidean: 1, Cosine: 5, Haversine: 2} {
			if s := measurable(t, generate(263, cols, value), metric); s != nil {
				if got, err := s.MedianDistance(t.Context(), 1); err != nil || got != sortedMedian(s) {
					t.Errorf("%s, %s: %v (%v), want %v", name, metric, got, err, sortedMedian(s))
				}
			}
		}
	}
	onEveryTier(t, func(tier simd.Tier) {
		s := mustSpace(t, generate(300, 2, positive), Haversine)
		want := sortedMedian(s)
		if got, found, err := s.screenedMedian(t.Context(), bracket{0.9 * want * want, 0, 1.1 * want * want}); err != nil || !found || math.Sqrt(got) != want {
			t.Errorf("%v: %v (%v, %v), want the square of %v", tier, got, found, err, want)
		}
	})
}

func TestMedianDistanceIsCloseForMany(t *testing.T) {
	for name, value := range map[string]shape{
		"gaussian":          gaussian,
		"two equal groups":  func(r *rand.Rand, i, _ int) float64 { return 30*float64(i%2) + r.NormFloat64() },
		"nearly all copies": func(r *rand.Rand, i, _ int) float64 { return float64(one(i%500 == 0)) * r.NormFloat64() },
		"all equal":         hostile()["all equal"],
	} {
		s := mustSpace(t, generate(2001, 2, value), Euclidean)
		// Counting every pair is checked against a sort above.
		squared, _, _ := s.medianWithin(t.Context(), bracket{0, 1, math.Inf(1)})
		if got, err := s.MedianDistance(t.Context(), 1); err != nil || math.Abs(got/math.Sqrt(squared)-1) > 0.01 {
			t.Errorf("%s: %v (%v), want %v", name, got, err, math.Sqrt(squared))
		}
	}
}

func BenchmarkMedianDistance(b *testing.B) {
	s := mustSpace(b, generate(1797, 64, gaussian), Euclidean)
	for b.Loop() {
		if _, err := s.MedianDistance(b.Context(), 1); err != nil {
			b.Fatal(err)
		}
	}
}
