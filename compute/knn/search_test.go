package knn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"knnrank/compute/internal/simd"
	"knnrank/compute/matrix"
)

// measurable returns the space, or nil if the metric refuses a row.
func measurable(t *testing.T, points matrix.Dense, metric Metric) *Space {
	s, err := NewSpace(t.Context(), points, metric)
	if fault := new(RowError); err != nil && !errors.As(err, &fault) {
		t.Fatal(err)
	}
	return s
}

func TestExactSearchOnHostileData(t *testing.T) {
	for name, value := range hostile() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// In turn: a tree, all pairs on float32, and all pairs on bytes.
			for _, size := range [][2]int{{330, 2}, {90, 7}, {260, 131}} {
				points := generate(size[0], size[1], value)
				for _, metric := range Metrics() {
					if metric == Haversine && points.Cols != 2 {
						continue
					}
					if s := measurable(t, points, metric); s != nil {
						checkExact(t, s, mustSearch(t, s, Options{K: 7, Method: Exact}).Lists, 12)
					}
				}
			}
		})
	}
}

func TestExactSearchOnRandomShapesAndEveryTier(t *testing.T) {
	random, shapes := rand.New(rand.NewPCG(1, 2)), hostile()
	var names []string
	for name := range shapes {
		names = append(names, name)
	}
	slices.Sort(names)
	for range 120 {
		rows, metric := 2+random.IntN(1<<random.IntN(11)), Metrics()[random.IntN(len(Metrics()))]
		cols, name := 1+random.IntN(1<<random.IntN(9)), names[random.IntN(len(names))]
		if metric == Haversine {
			cols = 2
		}
		points, o := generate(rows, cols, shapes[name]), Options{K: 1 + random.IntN(min(rows-1, 70)), Method: Exact, Seed: random.Uint64()}
		if random.IntN(2) == 0 {
			points = single(points)
		}
		var first *Result
		onEveryTier(t, func(tier simd.Tier) {
			s := measurable(t, points, metric)
			if s == nil {
				return
			}
			result := mustSearch(t, s, o)
			if first == nil {
				first = result
				checkExact(t, s, result.Lists, 10)
			}
			if !result.Exact || result.Recall(o.K) != 1 || !sameLists(result.Lists, first.Lists) {
				t.Fatalf("%s, %d×%d, %s, %+v differs on %v", name, rows, cols, metric, o, tier)
			}
		})
	}
}

func TestTreeServesManyColumnsOfWhichFewMatter(t *testing.T) {
	for _, metric := range []Metric{Euclidean, Manhattan, Chebyshev} {
		s := mustSpace(t, generate(5000, 20, hostile()["one wide"]), metric)
		j, err := s.newJob(t.Context(), 16, 0)
		if err != nil {
			t.Fatal(err)
		}
		if tree, _ := j.usefulTree(Auto, true); tree == nil {
			t.Errorf("%s: no tree", metric)
		}
		checkExact(t, s, mustSearch(t, s, Options{K: 9}).Lists, 20)
	}
}

func TestHaversineAcrossTheDateLineAndPoles(t *testing.T) {
	s := mustSpace(t, generate(2000, 2, func(r *rand.Rand, i, c int) float64 {
		edge := math.Copysign(math.Pi/2*float64(1+c), r.NormFloat64())
		return edge * (1 - r.Float64()*math.Pow(1e-4, float64(i%4)))
	}), Haversine)
	checkExact(t, s, mustSearch(t, s, Options{K: 12}).Lists, 100)
}

func TestManyCopiesCostNoMoreThanAFew(t *testing.T) {
	s := mustSpace(t, generate(200_000, 3, func(_ *rand.Rand, i, _ int) float64 { return float64(i % 2) }), Euclidean)
	for _, method := range []Method{Exact, Descent} {
		if rows, _ := mustSearch(t, s, Options{K: 3, Method: method}).Lists.Row(199_999); !slices.Equal(rows, []int32{1, 3, 5}) {
			t.Errorf("%s: the last row lists %v", method, rows)
		}
	}
}

func TestDescentReachesItsRecallUnderEveryMetric(t *testing.T) {
	for _, metric := range Metrics() {
		t.Run(string(metric), func(t *testing.T) {
			t.Parallel()
			cols, value := 24, shape(curved)
			switch metric {
			case Haversine:
				cols, value = 2, positive
			case Hamming, Jaccard:
				value = func(r *rand.Rand, i, c int) float64 { return math.Round(curved(r, i, c)) - 2 }
			}
			s := mustSpace(t, single(generate(2500, cols, value)), metric)
			result := mustSearch(t, s, Options{K: 16, Method: Descent})
			for _, k := range []int{5, 16} {
				got := checkRecall(t, s, result.Lists.Prefix(k), 60)
				if result.Exact || got < recallFloor || result.Recall(k) < recallFloor || math.Abs(got-result.Recall(k)) > 0.015 {
					t.Errorf("k = %d: recall %v, reported as %v, exact %v", k, got, result.Recall(k), result.Exact)
				}
			}
		})
	}
}

func TestDescentOnHostileData(t *testing.T) {
	for name, value := range hostile() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			points := generate(1100, 32, value)
			for _, metric := range []Metric{Euclidean, Cosine, Manhattan} {
				s := mustSpace(t, points, metric)
				if got := checkRecall(t, s, mustSearch(t, s, Options{K: 10, Method: Descent}).Lists, 40); got < recallFloor {
					t.Errorf("%s: recall %v", metric, got)
				}
			}
		})
	}
}

func TestDescentOnVeryFewPoints(t *testing.T) {
	for n := 2; n < 200; n += 1 + n/3 {
		s := mustSpace(t, generate(n, 5, gaussian), Euclidean)
		checkExact(t, s, mustSearch(t, s, Options{K: min(n-1, 20), Method: Descent}).Lists, n)
	}
}

func TestRoundsOfDescentMendARandomGraph(t *testing.T) {
	s := mustSpace(t, generate(2000, 5, gaussian), Euclidean)
	j, err := s.newJob(t.Context(), 16, 0)
	if err != nil {
		t.Fatal(err)
	}
	lists := newPool(s.tier, s.Len(), 16)
	_ = j.each(s.Len(), s.Len(), func(w *worker, _, _ int) {
		for _, row := range j.rows {
			w.load(j.codes.Table, []int32{row})
			w.share(lists, draw(j.random, j.rows, 17), false)
		}
	})
	for range 4 {
		if err := j.descend(lists, j.rows); err != nil {
			t.Fatal(err)
		}
	}
	graph := newRanking(16 * s.Len())
	_ = j.settle(j.rows, graph, 16, func(w *worker, row int32, nearest ranking) bool {
		return w.rank(row, lists.Keys(int(row)), nearest, false) || true
	})
	if got := checkRecall(t, s, j.lists(graph, 16), 50); got < 0.99 {
		t.Errorf("recall %v after four rounds", got)
	}
}

func TestApproximateGraphDependsOnTheSeedAndWidthAlone(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	points := single(generate(3000, 24, gaussian))
	for _, metric := range []Metric{Cosine, Manhattan} {
		want := mustSearch(t, mustSpace(t, points, metric), Options{K: 16, Method: Descent, Seed: 3})
		if want.Recall(16) == 1 {
			t.Fatal("the graph is too good to tell")
		}
		check := func(threads, k int) {
			runtime.GOMAXPROCS(threads)
			s := mustSpace(t, points, metric)
			got := mustSearch(t, s, Options{K: k, Method: Descent, Seed: 3})
			if !sameLists(got.Lists, want.Lists.Prefix(k)) || got.Recall(k) != want.Recall(k) {
				t.Errorf("%s differs at k = %d with %d threads on %v", metric, k, threads, s.tier)
			}
		}
		check(1, 5)
		onEveryTier(t, func(tier simd.Tier) { check([]int{16, 2, 5, 3}[tier], 16-int(tier)) })
	}
}

func TestAutoChoosesFromSizes(t *testing.T) {
	for _, c := range []struct {
		rows, cols int
		metric     Metric
		exact      bool
	}{{1797, 64, Euclidean, true}, {1e6, 2, Euclidean, true}, {1e6, 2, Haversine, true}, {1e6, 2, Canberra, false}, {70000, 784, Euclidean, false}} {
		s := &Space{points: matrix.Dense{Rows: c.rows}, dims: c.cols, rule: c.metric.rule(c.cols)}
		if s.AlwaysExact(15, Auto) != c.exact || !s.AlwaysExact(15, Exact) || s.AlwaysExact(15, Descent) {
			t.Errorf("%+v", c)
		}
	}
}

func TestApproximateSearchGivesWayOnStructurelessData(t *testing.T) {
	s := mustSpace(t, generate(3000, 100, gaussian), Euclidean)
	j, err := s.newJob(t.Context(), 16, 0)
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := j.approximate(false); !errors.Is(err, errExactIsFaster) {
		t.Fatalf("got %v", err)
	}
	graph := newRanking(4 * s.Len())
	if err := j.allPairs(graph, 4); err != nil {
		t.Fatal(err)
	}
	checkExact(t, s, j.lists(graph, 4), 20)
}

// countdown is a context that ends once it has been asked so many times.
type countdown struct {
	context.Context
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestSearchStopsCleanlyAtAnyPoint(t *testing.T) {
	for _, c := range []struct {
		cols   int
		method Method
	}{{2, Exact}, {60, Exact}, {60, Descent}} {
		s := mustSpace(t, generate(600, c.cols, gaussian), Euclidean)
		for asks := int64(0); ; asks += 1 + asks/8 {
			ctx := &countdown{Context: t.Context()}
			ctx.left.Store(asks)
			result, err := Search(ctx, s, Options{K: 5, Method: c.method})
			if err == nil {
				if checkRecall(t, s, result.Lists, 20) < recallFloor {
					t.Errorf("%+v: a cancelled search gave a result", c)
				}
				break
			}
			if !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
		}
	}
}

func TestProgressGrowsToOne(t *testing.T) {
	for _, method := range []Method{Exact, Descent} {
		var seen []float64
		mustSearch(t, mustSpace(t, generate(2000, 8, gaussian), Euclidean), Options{K: 5, Method: method, Progress: func(f float64) { seen = append(seen, f) }})
		if len(seen) < 5 || !slices.IsSorted(seen) || seen[0] <= 0 || seen[len(seen)-1] != 1 {
			t.Errorf("%s: %v", method, seen)
		}
	}
}

func TestSearchRefusesBadOptions(t *testing.T) {
	s := mustSpace(t, generate(10, 2, gaussian), Euclidean)
	for _, o := range []Options{{K: 0}, {K: 10}, {K: 3, Method: "guess"}} {
		if _, err := Search(t.Context(), s, o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}

func TestWidth(t *testing.T) {
	for _, c := range [][3]int{{1, 100, 16}, {16, 100, 16}, {17, 100, 32}, {65, 100, 99}, {1, 2, 1}, {MaxK, 5000, MaxK}} {
		if got := Width(c[0], c[1]); got != c[2] {
			t.Errorf("Width(%d, %d) = %d", c[0], c[1], got)
		}
	}
}

func TestMeasureRecall(t *testing.T) {
	s := mustSpace(t, generate(900, 6, gaussian), Manhattan)
	lists := mustSearch(t, s, Options{K: 10}).Lists
	for _, want := range []float64{1, 0.8} {
		if got, err := s.MeasureRecall(t.Context(), lists, 1); err != nil || math.Abs(got-want) > 1e-12 {
			t.Errorf("recall %v (%v), want %v", got, err, want)
		}
		for i := range s.Len() {
			rows, _ := lists.Row(i)
			rows[0], rows[1] = int32(i), rows[2]
		}
	}
	lists.Index = slices.Repeat([]int32{900}, len(lists.Index))
	if _, err := s.MeasureRecall(t.Context(), lists, 1); err == nil {
		t.Error("a row out of range was accepted")
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, c := range []struct {
		rows, cols int
		metric     Metric
		method     Method
	}{
		{70, 2, Euclidean, Auto}, {1797, 64, Euclidean, Auto}, {200_000, 2, Euclidean, Auto},
		{20_000, 100, Cosine, Exact}, {50_000, 100, Euclidean, Descent}, {50_000, 100, Manhattan, Auto},
	} {
		b.Run(fmt.Sprintf("%dx%d/%s/%s", c.rows, c.cols, c.metric, c.method), func(b *testing.B) {
			s := mustSpace(b, single(generate(c.rows, c.cols, curved)), c.metric)
			for b.Loop() {
				mustSearch(b, s, Options{K: 15, Method: c.method})
			}
		})
	}
}
