package knn

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"knnrank/compute/matrix"
)

func TestSearchBytesIsNearWhatASearchAllocates(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for cols, method := range map[int]Method{2: Exact, 24: Descent} {
		s := mustSpace(t, generate(8000, cols, curved), Euclidean)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		mustSearch(t, s, Options{K: 15, Method: method})
		runtime.ReadMemStats(&after)
		if share := float64(s.SearchBytes(15, method)) / float64(after.TotalAlloc-before.TotalAlloc); share < 0.33 || share > 2 {
			t.Errorf("%s: the estimate is %v of what was allocated", method, share)
		}
	}
}

func TestManyCopiesCostNoMoreThanAFew(t *testing.T) {
	s := mustSpace(t, generate(200_000, 3, func(_ *rand.Rand, i, _ int) float64 { return float64(i % 2) }), Euclidean)
	for _, method := range []Method{Exact, Descent} {
		if rows, _ := mustSearch(t, s, Options{K: 3, Method: method}).Lists.Row(199_999); !slices.Equal(rows, []int32{1, 3, 5}) {
			t.Errorf("%s: the last row lists %v", method, rows)
		}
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
