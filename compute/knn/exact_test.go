package knn

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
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
			for _, size := range [][2]int{{330, 2}, {90, 7}, {255, 131}} {
				points := generate(size[0], size[1], value)
				for _, metric := range Metrics() {
					if metric == Haversine && points.Cols != 2 {
						continue
					}
					if s := measurable(t, points, metric); s != nil {
						checkExact(t, s, mustSearch(t, s, Options{K: 7, Method: Exact}).Lists, 6)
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
	for range 90 {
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
		j, err := s.newJob(t.Context(), 16, 0, nil)
		if err != nil {
			t.Fatal(err)
		}
		if tree, _ := j.usefulTree(Auto, true); tree == nil {
			t.Errorf("%s: no tree", metric)
		}
		checkExact(t, s, mustSearch(t, s, Options{K: 9}).Lists, 20)
	}
}

func TestExactSearchSharpensItsCodesWhereDistancesAreAlike(t *testing.T) {
	s := mustSpace(t, single(generate(500, 3000, gaussian)), Euclidean)
	j, err := s.newJob(t.Context(), 16, 0, nil)
	if err != nil {
		t.Fatal(err)
	}
	graph := newRanking(16 * s.Len())
	if err := j.allPairs(graph, 16); err != nil || j.codes.op != simd.ShortDot {
		t.Fatalf("op %d, error %v", j.codes.op, err)
	}
	checkExact(t, s, j.lists(graph, 16), 20)
}

func TestBoundsNeverExceedTheirGaps(t *testing.T) {
	for name, value := range hostile() {
		points := generate(40, 9, value)
		for _, metric := range []Metric{Euclidean, Cosine, Manhattan, Chebyshev, Canberra, BrayCurtis, Hamming, Jaccard} {
			s, rows := mustSpace(t, points, metric), sequence(points.Rows)
			ops := []simd.Op{s.rule.fold, byteOp(s.rule.fold)}
			if s.rule.fold == simd.Squares {
				ops = append(ops, simd.ShortDot)
			}
			for _, op := range ops {
				c, err := s.encode(t.Context(), op, s.rule.ratio, rows, &meter{})
				if err != nil {
					t.Fatal(err)
				}
				c.bound(0.01, s.rule.ratio)
				tile := s.tier.NewTile()
				tile.Load(c.Table, rows)
				tile.Stage(c.Table, rows)
				for _, hit := range tile.Score(0) {
					last := ranking{[]int32{hit.Staged}, []float64{s.Squared(int(hit.Query), int(hit.Staged))}}
					if bar := c.bar(&s.rule, last); simd.NewKey(hit.Score, hit.Staged) > bar {
						t.Fatalf("%s, %s, op %d: %+v is over the bar of %v", name, metric, op, hit, bar.Score())
					}
				}
			}
		}
	}
}

func TestHaversineAcrossTheDateLineAndPoles(t *testing.T) {
	s := mustSpace(t, generate(2000, 2, func(r *rand.Rand, i, c int) float64 {
		edge := math.Copysign(math.Pi/2*float64(1+c), r.NormFloat64())
		return edge * (1 - r.Float64()*math.Pow(1e-4, float64(i%4)))
	}), Haversine)
	checkExact(t, s, mustSearch(t, s, Options{K: 12}).Lists, 100)
}
