package dataset

import (
	"math"
	"reflect"
	"slices"
	"testing"
)

func builtin(t testing.TB, name string, seed uint64) *Generator {
	t.Helper()
	g, err := NewGenerator(name, 0, 0, seed)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestNotebookStreamIsNumPys(t *testing.T) {
	numpy := func(name string) []float64 { return flat(mustRead(t, sample("other/"+name), Options{}).Points) }
	// Logarithms differ in their last bit between libraries.
	withinAnUlp := func(a, b float64) bool { return math.Abs(a-b) <= 0x1p-52*max(math.Abs(b), 1) }
	g := builtin(t, "notebook", 7)
	d := g.Next()
	if !slices.EqualFunc(flat(d.Points), numpy("notebook.npy"), withinAnUlp) || d.DefaultK != 8 {
		t.Errorf("the notebook data is %v", d.Points)
	}
	for range 100 {
		d = g.Next()
	}
	if !slices.EqualFunc(flat(d.Points), numpy("notebook-trial-100.npy"), withinAnUlp) {
		t.Errorf("the last trial is %v", d.Points)
	}
	if got := g.UniformMatrix(6); !slices.Equal(got, numpy("notebook-matrix.npy")) {
		t.Errorf("the matrix is %v", got)
	}
}

func TestBuiltinsMatchTheirDescriptions(t *testing.T) {
	classes := map[string]int{"notebook": 2, "blobs": 3, "moons": 2, "rings": 2, "swissroll": 6, "iris": 3, "digits": 10}
	for _, set := range Builtins() {
		d := builtin(t, set.Name, 1).Next()
		if d.Name != set.Name || d.Len() != set.Points || d.Points.Cols != set.Dims || !reflect.DeepEqual(d.Points, builtin(t, set.Name, 1).Next().Points) {
			t.Errorf("%s is %d × %d, or not repeatable", set.Name, d.Len(), d.Points.Cols)
		}
		if want := classes[set.Name]; (d.Labels != nil) != (want > 0) || want > 0 && len(d.Labels.Names) != want {
			t.Errorf("%s has labels %v", set.Name, d.Labels)
		}
		g, err := NewGenerator(set.Name, 5, 7, 1)
		if (err == nil) != set.Sized || err == nil && len(g.Next().Points.F64) != 35 {
			t.Errorf("resizing %s gives %v", set.Name, err)
		}
	}
	for _, bad := range []Builtin{{Name: "spiral"}, {Name: "moons", Dims: 1}, {Name: "blobs", Points: 1}, {Name: "blobs", Points: MaxPoints + 1}} {
		if _, err := NewGenerator(bad.Name, bad.Points, bad.Dims, 1); err == nil {
			t.Errorf("%+v is accepted", bad)
		}
	}
}

func TestWith(t *testing.T) {
	iris := builtin(t, "iris", 0).Next()
	d, err := iris.With(Options{Columns: []string{"petal_width", "sepal_length"}, Names: "species"})
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(d.Points.Row(0, nil), []float64{0.2, 5.1}) || d.RowName(0) != "setosa" || d.Name != "iris" || iris.HasNames() {
		t.Errorf("row 0 is %v, %q", d.Points.Row(0, nil), d.RowName(0))
	}
}
