package layout

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"knnrank/compute/internal/testgraph"
	"knnrank/compute/matrix"
)

// bySVD is PCA the plain way, with the largest loading of each axis positive.
func bySVD(points matrix.Dense) *Map {
	table := mat.NewDense(points.Rows, points.Cols, points.F64)
	var pc stat.PC
	var axes mat.Dense
	pc.PrincipalComponents(table, nil)
	pc.VectorsTo(&axes)
	variances, m := pc.VarsTo(nil), newMap(points.Rows, KindPCA)
	m.Explained = (variances[0] + variances[1]) / floats.Sum(variances)
	for a, values := range [][]float64{m.X, m.Y} {
		axis := mat.Col(nil, a, &axes)
		mat.NewVecDense(points.Rows, values).MulVec(table, mat.NewVecDense(points.Cols, axis))
		floats.AddConst(-stat.Mean(values, nil), values)
		floats.Scale(math.Copysign(1, floats.Max(axis)+floats.Min(axis)), values)
	}
	return m
}

func checkSameMap(t *testing.T, name string, got, want *Map, scale float64) {
	t.Helper()
	both, wanted := slices.Concat(got.X, got.Y), slices.Concat(want.X, want.Y)
	floats.Scale(1/scale, both)
	if off := floats.Distance(both, wanted, 2) / floats.Norm(wanted, 2); !(off < 1e-3 && math.Abs(got.Explained-want.Explained) < 1e-6) || got.Kind != KindPCA {
		t.Errorf("%s: off by %g; explains %v, want %v", name, off, got.Explained, want.Explained)
	}
}

func TestPCAMatchesAnSVDAtAnyOffsetAndScale(t *testing.T) {
	for _, shape := range [][2]int{{3, 3}, {200, 3}, {300, 7}, {500, 64}, {20, 900}} {
		points := testgraph.Blobs(testgraph.Random(shape[1]), shape[0], shape[1], 4, 2)
		want := bySVD(points)
		for _, c := range []struct{ scale, offset float64 }{{1, 0}, {1, 1.7e9}, {1e-250, 0}, {1e250, 0}} {
			moved := points
			moved.F64 = floats.ScaleTo(make([]float64, len(points.F64)), c.scale, points.F64)
			floats.AddConst(c.offset, moved.F64)
			checkSameMap(t, "float64", testgraph.Must(Project(t.Context(), moved, false)), want, c.scale)
		}
		narrow := matrix.Dense{Rows: points.Rows, Cols: points.Cols}
		for _, value := range points.F64 {
			narrow.F32 = append(narrow.F32, float32(value))
		}
		checkSameMap(t, "float32", testgraph.Must(Project(t.Context(), narrow, false)), want, 1)
	}
}

func TestUnitRowsIgnoreLength(t *testing.T) {
	points := testgraph.Blobs(testgraph.Random(1), 100, 5, 3, 2)
	stretched := points
	stretched.F64 = slices.Clone(points.F64)
	for i := range points.Rows {
		row := points.Row(i, nil)
		floats.Scale(1/floats.Norm(row, 2), row)
		floats.Scale(math.Pow(10, float64(4*i-200)), stretched.Row(i, nil))
	}
	checkSameMap(t, "unit rows", testgraph.Must(Project(t.Context(), stretched, true)), bySVD(points), 1)
}

func TestASampleFindsThePlaneOfALargeTable(t *testing.T) {
	points := testgraph.Blobs(testgraph.Random(1), 60_000, 6, 3, 4) // the clusters take turns, row by row
	job := func() *Map { return testgraph.Must(Project(t.Context(), points, false)) }
	got, want := testgraph.OnThreads(5, job), bySVD(points)
	if stat.Correlation(got.X, want.X, nil) < 0.999 || stat.Correlation(got.Y, want.Y, nil) < 0.999 || math.Abs(got.Explained-want.Explained) > 0.01 {
		t.Errorf("explains %v, want %v", got.Explained, want.Explained)
	}
	if !slices.Equal(got.X, testgraph.OnThreads(1, job).X) {
		t.Error("the map depends on the thread count")
	}
}

func TestDegenerateTables(t *testing.T) {
	for name, c := range map[string]struct {
		points matrix.Dense
		x, y   []float64
	}{
		"one column":  {matrix.Dense{Rows: 2, Cols: 1, F32: []float32{3, 4}}, []float64{3, 4}, []float64{0, 0}},
		"two columns": {matrix.Dense{Rows: 2, Cols: 2, F64: []float64{1, 2, 3, 4}}, []float64{1, 3}, []float64{2, 4}},
		"one row":     {matrix.Dense{Rows: 1, Cols: 3, F64: []float64{1, 2, 3}}, []float64{0}, []float64{0}},
		"equal rows":  {matrix.Dense{Rows: 2, Cols: 3, F64: []float64{1, 2, 3, 1, 2, 3}}, []float64{0, 0}, []float64{0, 0}},
		"a line":      {matrix.Dense{Rows: 2, Cols: 4, F64: []float64{0, 0, 0, 0, 0, 6, 8, 0}}, []float64{-5, 5}, []float64{0, 0}},
	} {
		if m := testgraph.Must(Project(t.Context(), c.points, false)); !floats.EqualApprox(m.X, c.x, 1e-12) || !floats.EqualApprox(m.Y, c.y, 1e-12) {
			t.Errorf("%s: got %+v", name, m)
		}
	}
	extreme := matrix.Dense{Rows: 3, Cols: 3, F64: []float64{1.7e308, 0, 0, -1.7e308, 1, 0, 0, 0, 0}}
	for _, unit := range []bool{false, true} {
		checkFinite(t, "extreme values", testgraph.Must(Project(t.Context(), extreme, unit)))
	}
}

func checkFinite(t *testing.T, name string, m *Map) {
	t.Helper()
	if slices.ContainsFunc(slices.Concat(m.X, m.Y, []float64{m.Explained}), func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
		t.Fatalf("%s: the map is not finite", name)
	}
}

func BenchmarkProject(b *testing.B) {
	points := testgraph.Blobs(testgraph.Random(1), 20_000, 256, 10, 1)
	for b.Loop() {
		testgraph.Must(Project(b.Context(), points, false))
	}
}
