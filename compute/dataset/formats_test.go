package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"knnrank/compute/dataset/npy"
	"knnrank/compute/matrix"
)

func mustRead(t testing.TB, s Source, o Options) *Data {
	t.Helper()
	d, err := Read(t.Context(), s, o)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func sample(name string) Source { return File(filepath.Join("testdata", name)) }

func typed(text string) Source { return Stream("input", strings.NewReader(text)) }

func samples(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no samples match %s: %v", pattern, err)
	}
	return paths
}

func contents(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func flat(m matrix.Dense) []float64 {
	var values []float64
	for i := range m.Rows {
		values = append(values, m.Row(i, make([]float64, m.Cols))...)
	}
	return values
}

// sampleValues is what testdata/make.py puts in every file of points, less some rows.
func sampleValues(without ...int) []float64 {
	var values []float64
	for i := range 36 {
		if !slices.Contains(without, i/3) {
			values = append(values, float64((i*37%101-50)*2+1)/16)
		}
	}
	return values
}

func wantPoints(t *testing.T, d *Data, cols int, want []float64) {
	t.Helper()
	if got := flat(d.Points); d.Points.Cols != cols || !slices.Equal(got, want) {
		t.Fatalf("got %d columns of %v, want %d of %v; notes: %q", d.Points.Cols, got, cols, want, d.Notes)
	}
}

func wantRefusal(t *testing.T, s Source, o Options, mentions ...string) {
	t.Helper()
	d, err := Read(t.Context(), s, o)
	if err == nil {
		t.Fatalf("want a refusal that mentions %q, got %v; notes: %q", mentions, flat(d.Points), d.Notes)
	}
	for _, part := range mentions {
		if text := err.Error(); !strings.HasPrefix(text, s.name+": ") || !strings.Contains(text, part) || strings.Contains(text, "\n") {
			t.Errorf("want one line that mentions %q, got %q", part, text)
		}
	}
}

func TestEveryFormatGivesTheSamePoints(t *testing.T) {
	for _, path := range samples(t, "points/*") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			// The stream has no extension to go by.
			for _, s := range []Source{File(path), Stream("input", bytes.NewReader(contents(t, path)))} {
				d := mustRead(t, s, Options{})
				wantPoints(t, d, 3, sampleValues())
				if !strings.HasPrefix(filepath.Base(path), "full") {
					continue
				}
				got := []string{d.ID(5), d.RowName(5), d.Label(5)}
				if want := []string{"4611686018427387909", "item 5", "2"}; !slices.Equal(got, want) {
					t.Errorf("row 5 is %q, want %q; notes: %q", got, want, d.Notes)
				}
			}
		})
	}
}

func TestPointsKeepTheirPrecision(t *testing.T) {
	for _, path := range samples(t, "whole/*") {
		d := mustRead(t, File(path), Options{})
		wantPoints(t, d, 2, []float64{0, 1, 1, 1, 1, 0})
		if wide := strings.Contains(path, "32") || strings.Contains(path, "64"); wide != (d.Points.F64 != nil) {
			t.Errorf("%s: want float64 to be %t", path, wide)
		}
	}
	for name, narrow := range map[string]bool{"f2.npy": true, "f4.npy": true, "half.parquet": true, "f8.npy": false, "savetxt.txt": false} {
		if d := mustRead(t, sample("points/"+name), Options{}); narrow != (d.Points.F32 != nil) {
			t.Errorf("%s: want float32 to be %t", name, narrow)
		}
	}
}

func TestNullsLeaveRowsOut(t *testing.T) {
	for _, name := range []string{"nulls.parquet", "null-lists.parquet", "empty-rows.xlsx"} {
		d := mustRead(t, sample("other/"+name), Options{})
		wantPoints(t, d, 3, sampleValues(2, 5, 7))
		if d.InputRows != 12 || d.Row(4) != 6 {
			t.Errorf("%s: %d rows, and point 4 is row %d", name, d.InputRows, d.Row(4))
		}
	}
}

func TestLongParquetColumnsWithNulls(t *testing.T) {
	type row struct {
		Plain *float64 `parquet:"plain,optional"`
		Coded *float64 `parquet:"coded,optional,dict"`
	}
	rows := make([]row, 150_001)
	var want []float64
	for i := range rows {
		if i%13 > 0 {
			rows[i].Plain = new(float64(i))
		}
		if i%1009 > 1 {
			rows[i].Coded = new(float64(i % 50))
		}
		if rows[i].Plain != nil && rows[i].Coded != nil {
			want = append(want, float64(i), float64(i%50))
		}
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, parquet.PageBufferSize(40_000)); err != nil {
		t.Fatal(err)
	}
	if d := mustRead(t, Stream("input", &file), Options{}); !slices.Equal(flat(d.Points), want) {
		t.Errorf("%d points were read, and they are not the %d written", d.Len(), len(want)/2)
	}
}

func TestDatesAreText(t *testing.T) {
	for name, want := range map[string]string{"full.xlsx": "2024-03-01", "full-named-index.parquet": "2024-03-01 00:00:00"} {
		if fields := mustRead(t, sample("points/"+name), Options{}).Fields(0, 99); !slices.Contains(fields, Field{"day", want}) {
			t.Errorf("%s: fields are %q", name, fields)
		}
	}
}

func TestUnreadableFilesNameTheCause(t *testing.T) {
	wantRefusal(t, sample("other/short-list.parquet"), Options{}, "row 12, column v", "2 values")
	wantRefusal(t, sample("other/objects.npy"), Options{}, "pickled")
	wantRefusal(t, sample("other/names.npy"), Options{}, "--names")
	wantRefusal(t, sample("other/two.npz"), Options{}, "train, test", "--columns")
	wantRefusal(t, sample("other/two.npz"), Options{Columns: []string{"train", "test"}}, "5 rows")
	wantRefusal(t, sample("other"), Options{}, "folder")
	wantRefusal(t, typed(""), Options{}, "empty")
	wantPoints(t, mustRead(t, sample("other/two.npz"), Options{Columns: []string{"test"}}), 3, sampleValues()[:15])
	if _, err := Read(t.Context(), sample("absent.csv"), Options{}); !errors.Is(err, os.ErrNotExist) || strings.Count(err.Error(), "absent.csv") != 1 {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestCutFilesAreRefused(t *testing.T) {
	for _, name := range []string{"f4.npy", "one.npz", "full.xlsx", "half.parquet", "full.csv.gz", "full-records.json", "full-split.json"} {
		data := contents(t, "testdata/points/"+name)
		for size := 0; size < len(data); size += 1 + len(data)/200 {
			if _, err := Read(t.Context(), Stream(name, bytes.NewReader(data[:size])), Options{}); err == nil {
				t.Errorf("%s was read from its first %d bytes", name, size)
			}
		}
	}
}

func TestHeadersCannotPromiseTooMuch(t *testing.T) {
	wantRefusal(t, typed(string(npy.Preamble("<f4", 40_000_000, 1000))), Options{}, "cut short", "160000000000")
	wantRefusal(t, typed(string(npy.Preamble("<f8", 1<<40, 1<<40))), Options{}, "cut short")
	wantRefusal(t, typed(string(npy.Preamble("|u1", 1, 70_000))+strings.Repeat("x", 70_000)), Options{}, "65536")
	wantRefusal(t, typed("%%MatrixMarket matrix coordinate real general\n40000000 40000000 1\n1 2 1\n"), Options{}, "promises")
	wantRefusal(t, typed("%%MatrixMarket matrix coordinate real general\n9 9 4000000\n1 2 1\n"), Options{}, "promises")
	wantRefusal(t, typed("3 2\na 1 2\nb 3 4\n"), Options{}, "promises 3 vectors")
}

func TestDamagedParquetPagesTakeLittleMemory(t *testing.T) {
	for _, path := range slices.Concat(samples(t, "points/packed-*"), samples(t, "points/full-deltas.parquet"), samples(t, "other/null-lists.parquet")) {
		file := contents(t, path)
		for at := range file {
			damaged := slices.Clone(file)
			copy(damaged[at:], "\xfe\xff\xff\x7f") // a size or a run of about 2^28
			checkAnyInput(t, damaged, false)
		}
	}
}

func TestLargeArraysInEitherOrder(t *testing.T) {
	const rows, cols = 9001, 150
	byRow, byColumn := make([]float32, rows*cols), make([]int32, rows*cols)
	for i := range byRow {
		byRow[i], byColumn[i%cols*rows+i/cols] = float32(i), int32(i)
	}
	fortran := bytes.Replace(npy.Preamble("<i4", rows, cols), []byte("False"), []byte("True "), 1)
	want := flat(matrix.Dense{Rows: rows, Cols: cols, F32: byRow})
	for _, file := range [][]byte{append(npy.Preamble("<f4", rows, cols), npy.Bytes(byRow)...), append(fortran, npy.Bytes(byColumn)...)} {
		last := 0.0
		d := mustRead(t, typed(string(file)), Options{Progress: func(fraction float64) {
			if fraction < last {
				t.Errorf("progress fell from %v to %v", last, fraction)
			}
			last = fraction
		}})
		if !slices.Equal(flat(d.Points), want) || math.Abs(last-1) > 1e-9 {
			t.Errorf("the values differ, or progress ended at %v", last)
		}
	}
}

func TestEveryGraphFormatGivesTheSameArcs(t *testing.T) {
	want := map[GraphValues]matrix.Sparse{
		Weights:   {Start: []int{0, 2, 4, 5, 5}, Index: []int32{1, 2, 0, 2, 2}, Value: []float64{2, 0.5, 3, 3, 1.5}},
		Squared:   {Start: []int{0, 2, 4, 5, 6}, Index: []int32{2, 1, 0, 2, 2, 2}, Value: []float64{0.5, 2, 3, 3, 1.5, 0}},
		Distances: {Start: []int{0, 2, 4, 5, 6}, Index: []int32{2, 1, 0, 2, 2, 2}, Value: []float64{0.25, 4, 9, 9, 2.25, 0}},
	}
	for _, path := range samples(t, "graphs/*") {
		for values, arcs := range want {
			if d := mustRead(t, File(path), Options{Graph: values}); d.Graph == nil || d.Len() != 4 || !reflect.DeepEqual(d.Graph.Arcs, arcs) {
				t.Errorf("%s as %s: got %+v", path, values, d.Graph)
			}
		}
		if _, err := Read(t.Context(), File(path), Options{}); !errors.Is(err, ErrGraphValues) && filepath.Ext(path) != ".txt" {
			t.Errorf("%s without --graph: %v", path, err)
		}
	}
}

func TestGraphsThatSettleTheirValues(t *testing.T) {
	for text, want := range map[string]string{
		"source,target\nb,a\na,c\nb,a\n":                                         "weights [0 1 2 2] [1 2] [2 1] b",
		"Source;Target;Weight\n1;0;0,5\n0;0;2\n":                                 "weights [0 1 2] [0 0] [2 0.5] ",
		"from,to,distance\n900,700,3\n900,700,2\n":                               "squared [0 1 1] [1] [4] 900",
		"%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n":  "weights [0 1 3] [1 0 1] [1 1 1] ",
		"\n%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n": "weights [0 1 3] [1 0 1] [1 1 1] ",
		"source,target,weight\n-,-,kg\n0,1,2\n":                                  "weights [0 1 1] [1] [2] ",
	} {
		d := mustRead(t, typed(text), Options{})
		if got := fmt.Sprintf("%s %v %v %v %s", d.Graph.Values, d.Graph.Arcs.Start, d.Graph.Arcs.Index, d.Graph.Arcs.Value, d.ID(0)); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
	wantRefusal(t, typed("source,target,weight\n0,1,2\n1,0,-2\n"), Options{}, "negative", "point 1 to point 0")
	wantRefusal(t, typed("source,target,weight\n0,1,2\n1,0,\n"), Options{}, "missing")
	wantRefusal(t, Stream("bare.mtx", strings.NewReader("3 3 2\n1 2 1\n2 3 1\n")), Options{}, "lacks the first line")
	wantRefusal(t, typed("%%MatrixMarket matrix coordinate real general\n2 3 1\n1 2 1\n"), Options{}, "square")
	wantRefusal(t, typed("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 3 1\n"), Options{}, "line 3")
	if d := mustRead(t, typed("source,a,b,target\nweb,1,2,0\nbook,3,4,1\n"), Options{}); d.Graph != nil {
		t.Error("a table of points with a source and a target was taken for a graph")
	}
}
