package knn

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"knnrank/compute/internal/simd"
)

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
			s := mustSpace(t, single(generate(1600, cols, value)), metric)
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
			points := generate(520, 64, value)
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
	j, err := s.newJob(t.Context(), 16, 0, nil)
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
		w.rank(row, lists.Keys(int(row)), nearest, false)
		return true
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

func TestApproximateSearchGivesWayOnStructurelessData(t *testing.T) {
	s := mustSpace(t, generate(3000, 100, gaussian), Euclidean)
	j, err := s.newJob(t.Context(), 16, 0, nil)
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
