package layout

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"knnrank/compute/dataset"
	"knnrank/compute/internal/testgraph"
	"knnrank/compute/matrix"
)

// labelShare is the share of each point's 10 nearest on the map that carry its label.
func labelShare(m *Map, label func(i int32) int32) float64 {
	points := matrix.Dense{Rows: len(m.X), Cols: 2}
	for i := range m.X {
		points.F64 = append(points.F64, m.X[i], m.Y[i])
	}
	nearest, same := testgraph.Nearest(points, 10).Index, 0
	for e, j := range nearest {
		if label(j) == label(int32(e/10)) {
			same++
		}
	}
	return float64(same) / float64(len(nearest))
}

func TestDigitsKeepTheirLabelsTogether(t *testing.T) {
	digits := testgraph.Must(dataset.NewGenerator("digits", 0, 0, 0)).Next()
	lists, pca := testgraph.Nearest(digits.Points, 15), testgraph.Must(Project(t.Context(), digits.Points, false))
	for seed, start := range []*Map{pca, pca, nil} {
		m := testgraph.Must(Embed(t.Context(), lists, Options{HasDistances: true, Start: start, Seed: uint64(seed)}))
		if share := labelShare(m, func(i int32) int32 { return digits.Labels.Of[i] }); share < 0.97 || m.Kind != KindGraph {
			t.Errorf("seed %d: label share %v", seed, share)
		}
	}
}

func TestImportedWeightsOfAnySizeKeepClustersApart(t *testing.T) {
	lists := testgraph.Nearest(testgraph.Blobs(testgraph.Random(1), 300, 10, 6, 3), 8)
	for _, size := range []float64{1e-290, 1, 1e308} {
		lists.Value = slices.Repeat([]float64{size}, len(lists.Value))
		if share := labelShare(testgraph.Must(Embed(t.Context(), lists, Options{})), func(i int32) int32 { return i % 6 }); share < 0.99 {
			t.Errorf("weights of %g: label share %v", size, share)
		}
	}
}

func TestFieldMatchesAllPairs(t *testing.T) {
	for _, spread := range []float64{0.1, 1, 5} {
		points := testgraph.Blobs(testgraph.Random(1), 1500, 2, 5, 3)
		position := make([]vector, points.Rows)
		for i := range position {
			position[i] = vector{float32(spread * points.At(i, 0)), float32(spread * points.At(i, 1))}
		}
		f := newField(len(position))
		testgraph.Must(0, f.update(t.Context(), position))
		var off, size, closeness, wantCloseness float64
		for _, a := range position {
			var x, y float64
			for _, b := range position {
				dx, dy := float64(a.x-b.x), float64(a.y-b.y)
				q := 1 / (1 + dx*dx + dy*dy)
				x, y, wantCloseness = x+q*q*dx, y+q*q*dy, wantCloseness+q
			}
			push, own := f.at(a)
			off, size = off+math.Hypot(float64(push.x)-x, float64(push.y)-y), size+math.Hypot(x, y)
			closeness += float64(own) + 1
		}
		if !(off < 0.25*size && math.Abs(closeness/wantCloseness-1) < 0.05) {
			t.Errorf("spread %v: push off by %.3f, closeness by %.3f", spread, off/size, closeness/wantCloseness-1)
		}
	}
}

func TestAwkwardGraphsStayOnTheMap(t *testing.T) {
	random := testgraph.Random(1)
	one := func() float64 { return 1 }
	outlier := testgraph.Blobs(random, 200, 2, 2, 3)
	outlier.F64[0] = 1e150
	copies := matrix.Dense{Rows: 200, Cols: 2, F64: make([]float64, 400)}
	for name, c := range map[string]struct {
		lists matrix.Sparse
		start matrix.Dense
	}{
		"no edges":        {lists: testgraph.Ragged(random, 30, 0, one)},
		"one loop":        {lists: matrix.Uniform(1, []int32{0}, []float64{0})},
		"two points":      {lists: matrix.Uniform(1, []int32{1, 0}, []float64{1, 1})},
		"many components": {lists: testgraph.Ragged(random, 500, 1, one)},
		"lone points":     {lists: matrix.Sparse{Start: append([]int{0}, slices.Repeat([]int{1}, 100)...), Index: []int32{1}, Value: []float64{1}}},
		"far outlier":     {testgraph.Nearest(outlier, 5), outlier},
		"all copies":      {testgraph.Nearest(copies, 5), copies},
	} {
		o := Options{HasDistances: true}
		if c.start.Rows > 0 {
			o.Start = testgraph.Must(Project(t.Context(), c.start, false))
		}
		m := testgraph.Must(Embed(t.Context(), c.lists, o))
		checkFinite(t, name, m)
		radii := make([]float64, len(m.X))
		for i := range radii {
			radii[i] = math.Hypot(m.X[i], m.Y[i])
		}
		if slices.Sort(radii); len(radii) != c.lists.Len() || radii[len(radii)-1] > 5*radii[len(radii)/2] {
			t.Errorf("%s: the farthest point is at %v, the median at %v", name, radii[len(radii)-1], radii[len(radii)/2])
		}
	}
}

func TestTheSeedAloneDecidesTheMap(t *testing.T) {
	lists := testgraph.Strip(testgraph.Random(1), 1200, 30, 6)
	with := func(o Options) func() *Map {
		return func() *Map { return testgraph.Must(Embed(t.Context(), lists, o)) }
	}
	alone := testgraph.OnThreads(1, with(Options{Seed: 1}))
	if !reflect.DeepEqual(alone, testgraph.OnThreads(5, with(Options{Seed: 1, Frame: func(m *Map, _ float64) { clear(m.X) }}))) {
		t.Error("the map depends on threads or frames")
	}
	if reflect.DeepEqual(alone, with(Options{Seed: 2})()) {
		t.Error("the seed has no effect")
	}
}

func TestAFrameCanCancelTheRun(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	frames := 0
	_, err := Embed(ctx, testgraph.Strip(testgraph.Random(1), 50_000, 200, 6), Options{Frame: func(m *Map, _ float64) {
		checkFinite(t, "frame", m)
		frames++
		stop()
	}})
	if !errors.Is(err, context.Canceled) || frames != 1 {
		t.Errorf("error %v after %d frames", err, frames)
	}
}

func BenchmarkEmbed(b *testing.B) {
	lists := testgraph.Nearest(testgraph.Blobs(testgraph.Random(1), 2000, 20, 10, 1), 15)
	for b.Loop() {
		testgraph.Must(Embed(b.Context(), lists, Options{HasDistances: true}))
	}
}

// An imported graph's rows are in order of target, which says nothing of nearness.
func TestLongRowsOfWeightsKeepTheirHeaviest(t *testing.T) {
	const n = 120
	index, weights := make([]int32, n*n), make([]float64, n*n)
	for e := range index {
		i, j := e/n, e%n
		if index[e], weights[e] = int32(j), 1e-3; i/30 == j/30 {
			weights[e] = 1
		}
	}
	m := testgraph.Must(Embed(t.Context(), matrix.Uniform(n, index, weights), Options{}))
	for i := range n {
		nearest, least := 0, math.Inf(1)
		for j := range n {
			if gap := math.Hypot(m.X[i]-m.X[j], m.Y[i]-m.Y[j]); j != i && gap < least {
				nearest, least = j, gap
			}
		}
		if nearest/30 != i/30 {
			t.Fatalf("point %d lies next to %d, of another group", i, nearest)
		}
	}
}
