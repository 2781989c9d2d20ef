package dataset

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"knnrank/compute/dataset/npy"
)

const pets = `id,note,kind,weight,height,age
007,Rex,dog 10,30,60,3
008,Tom,dog 2,4,,5
009,Bo,dog 10,20,50,
010,Kit,dog 2,3,20,1
011,Max,,25,55,7
`

func roles(d *Data) string {
	var all []string
	for _, c := range d.Columns {
		all = append(all, string(c.Role))
	}
	return strings.Join(all, " ")
}

func TestRolesAndRowsLeftOut(t *testing.T) {
	d := mustRead(t, typed(pets), Options{})
	wantPoints(t, d, 3, []float64{30, 60, 3, 3, 20, 1, 25, 55, 7})
	if got := roles(d); got != "id name label feature feature feature" {
		t.Errorf("roles are %s", got)
	}
	if want := (&Labels{Names: []string{"dog 2", "dog 10"}, Of: []int32{1, 0, -1}}); !reflect.DeepEqual(d.Labels, want) {
		t.Errorf("labels are %v", d.Labels)
	}
	if _, kept := d.Point(1); kept || d.InputRows != 5 || d.Row(1) != 3 || d.ID(1) != "008" || d.RowName(2) != "Bo" {
		t.Errorf("rows are %v", d.Rows())
	}
	if point, kept := d.Point(4); point != 2 || !kept {
		t.Errorf("row 4 is point %d", point)
	}
	if want := []Field{{"id", "010"}, {"note", "Kit"}, {"kind", "dog 2"}, {"weight", "3"}}; !slices.Equal(d.Fields(1, 4), want) {
		t.Errorf("fields are %v", d.Fields(1, 4))
	}
	want := []string{
		"Features: weight, height, age (3 columns). Ids: id. Names: note. Labels: kind.",
		"Left out 2 rows with a missing or non-finite value, most often in column height; the first is row 1.",
	}
	if !slices.Equal(d.Notes, want) {
		t.Errorf("notes are %q", d.Notes)
	}
}

func TestOptionsOverrideTheRules(t *testing.T) {
	source := typed(pets)
	d := mustRead(t, source, Options{Columns: []string{"WEIGHT", "0"}, Names: "kind", Labels: "age", Keep: []string{"height"}})
	wantPoints(t, d, 2, []float64{30, 7, 4, 8, 20, 9, 3, 10, 25, 11})
	if got := roles(d); got != "feature unused name feature unused label" {
		t.Errorf("roles are %s", got)
	}
	if _, err := d.Numeric("height"); err == nil || !strings.Contains(err.Error(), "row 1") {
		t.Errorf("a column with a gap gives %v", err)
	}
	d = mustRead(t, source, Options{Columns: []string{"4-5"}})
	if weights, err := d.Numeric("weight"); err != nil || !slices.Equal(weights, []float64{30, 3, 25}) {
		t.Errorf("weights are %v, %v", weights, err)
	}
	wantRefusal(t, source, Options{Columns: []string{"mass"}}, `"mass"`, "weight")
	wantRefusal(t, source, Options{Columns: []string{"note"}}, "not numeric")
	wantRefusal(t, source, Options{Keep: []string{"mass"}}, `"mass"`)
	wantRefusal(t, source, Options{Labels: "breed"}, "--labels breed is no file")

	d = mustRead(t, sample("points/full-list.parquet"), Options{Columns: []string{"n_tokens", "embedding"}})
	if got := flat(d.Points)[4:8]; !slices.Equal(got, append([]float64{101}, sampleValues()[3:6]...)) {
		t.Errorf("row 1 is %v", got)
	}
}

func TestEveryPositionOfANonFiniteValue(t *testing.T) {
	for at := range 36 {
		wide, narrow := sampleValues(), make([]float32, 36)
		wide[at] = []float64{math.NaN(), math.Inf(1), math.Inf(-1)}[at%3]
		for i, value := range wide {
			narrow[i] = float32(value)
		}
		for _, file := range [][]byte{append(npy.Preamble("<f8", 12, 3), npy.Bytes(wide)...), append(npy.Preamble("<f4", 12, 3), npy.Bytes(narrow)...)} {
			wantPoints(t, mustRead(t, typed(string(file)), Options{}), 3, sampleValues(at/3))
		}
	}
}

func TestNamesAndLabelsFromFiles(t *testing.T) {
	list := func(name, header, format string, rows int) string {
		for i := range rows {
			header += fmt.Sprintf(format, i)
		}
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(header), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for _, path := range []string{
		"testdata/other/names.npy", list("a.txt", "", "item %d\r\n", 12), list("b.txt", "name\n", "item %d\n", 12),
		list("c.csv", ",0\n", "%[1]d,item %[1]d\n", 12), list("d.tsv", "size\ttitle\n", "1\t\"item %d\"\n", 12),
	} {
		d := mustRead(t, sample("points/f4.npy"), Options{Names: path, Labels: "testdata/other/labels.npy"})
		if !d.HasNames() || d.RowName(11) != "item 11" || d.Label(11) != "2" {
			t.Errorf("%s: row 11 is %q, %q", path, d.RowName(11), d.Label(11))
		}
	}
	wantRefusal(t, sample("points/f4.npy"), Options{Names: list("e.txt", "", "item %d\n", 13)}, "13 names", "12 rows")
	if mustRead(t, sample("points/numbered.csv"), Options{}).HasNames() {
		t.Error("an index that counts the rows stands in for names")
	}
}

func TestLookalikeLabelsAreNoted(t *testing.T) {
	d := mustRead(t, typed("x,label\n1,caf\u00e9\n2,cafe\u0301\n3,Caf\u00e9\n"), Options{})
	if !slices.Equal(d.Labels.Of, []int32{1, 1, 0}) || !strings.Contains(d.Notes[1], "look alike") {
		t.Errorf("got %v, %q", d.Labels, d.Notes)
	}
}

func TestCosineHint(t *testing.T) {
	for growth, want := range map[float64]bool{0: false, 1: true} {
		values := make([]float64, 20*64)
		for i := range values {
			values[i] = float64(1-2*(i%2)) * (1 + growth*float64(i/64))
		}
		if d := mustRead(t, typed(string(append(npy.Preamble("<f8", 20, 64), npy.Bytes(values)...))), Options{}); d.CosineHint != want {
			t.Errorf("with growth %v the hint is %t", growth, d.CosineHint)
		}
	}
}

func TestStandardized(t *testing.T) {
	d, err := mustRead(t, typed("a,b,c,d\n1700000001,0.1,1e-200,-1.5e308\n1700000002,0.1,2e-200,0\n1700000003,0.1,3e-200,1.5e308\n"), Options{}).Standardized(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	z := math.Sqrt(1.5)
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-15 }
	if got := flat(d.Points); !slices.EqualFunc(got, []float64{-z, 0, -z, -z, 0, 0, 0, 0, z, 0, z, z}, near) {
		t.Errorf("got %v", got)
	}
	if got := d.Fields(0, 1)[0].Value; got != "1700000001" {
		t.Errorf("the source value shows as %s", got)
	}
}

func TestSubsample(t *testing.T) {
	whole := builtin(t, "iris", 7).Next()
	part := whole.Subsample(40, 1)
	if part.Len() != 40 || !slices.IsSorted(part.Rows()) || !reflect.DeepEqual(part, whole.Subsample(40, 1)) || slices.Equal(part.Rows(), whole.Subsample(40, 2).Rows()) {
		t.Fatalf("rows are %v", part.Rows())
	}
	for point, row := range part.Rows() {
		if !slices.Equal(part.Points.Row(point, nil), whole.Points.Row(int(row), nil)) || part.Labels.Names[part.Labels.Of[point]] != whole.Label(int(row)) {
			t.Errorf("point %d is not row %d", point, row)
		}
	}

	edges := "source,target,weight\n"
	for i := range 100 {
		edges += fmt.Sprintf("%d,%d,%d\n", i/10, i%10, 100+i)
	}
	part = mustRead(t, typed(edges), Options{}).Subsample(4, 3)
	for point := range 4 {
		targets, values := part.Graph.Arcs.Row(point)
		for i := range 4 {
			if int(targets[i]) != i || values[i] != float64(100+10*part.Row(point)+part.Row(i)) {
				t.Errorf("point %d leads to %v with %v", point, targets, values)
			}
		}
	}
}
