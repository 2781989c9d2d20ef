package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"knnrank/compute/dataset"
	"knnrank/compute/matrix"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writing(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %.40q, want %q (%v)", path, got, want, err)
	}
}

func TestAFailedWriteLeavesOnlyTheOldFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "out.csv")
	must(t, ToFile(t.Context(), path, writing("old")))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, want := range []error{io.ErrShortWrite, context.Canceled} {
		err := ToFile(ctx, path, func(w io.Writer) error {
			must(t, writing(strings.Repeat("x", 1<<20))(w))
			if errors.Is(want, context.Canceled) {
				cancel()
				return nil
			}
			return want
		})
		wantFile(t, path, "old")
		if files, _ := os.ReadDir(folder); !errors.Is(err, want) || len(files) != 1 {
			t.Errorf("got %v, and left %v", err, files)
		}
	}
	if err := ToFile(t.Context(), filepath.Join(folder, "absent", "out.csv"), writing("")); err == nil || strings.Contains(err.Error(), ".tmp") {
		t.Errorf("a missing folder gives %v", err)
	}
}

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"plain": "plain", "-5": "-5", "+1.5e3": "+1.5e3", "00123456789012345678901": "00123456789012345678901", "日本": "日本",
		"=1+1": "'=1+1", "-1+1": "'-1+1", "@a": "'@a", "\t=A1": "' =A1", "-inf": "'-inf",
		`a,"b"`: `"a,""b"""`, "a;=1": `"a;=1"`, "\x1b[31mred\r\n": " [31mred  ", "\u009b1m\u202e": " 1m ", "a\xffb": "a\ufffdb",
	} {
		var line Line
		if line.Text(text); string(line.text) != want {
			t.Errorf("%q is written as %q, want %q", text, line.text, want)
		}
	}
}

func TestCSVKeepsOrderAndPrecision(t *testing.T) {
	const rows = 50_000
	var got bytes.Buffer
	must(t, CSV(&got, Table{Header: []string{"a", "row", "x", "y"}, Rows: rows, AppendRow: func(row int, line *Line) {
		line.Empty()
		line.Int(row)
		line.Float(float64(row) / 7)
		line.Float(math.NaN())
	}}))
	want := []byte("a,row,x,y\n")
	for row := range rows {
		want = fmt.Appendf(want, ",%d,%v,\n", row, float64(row)/7)
	}
	if !bytes.Equal(got.Bytes(), want) {
		t.Errorf("got %.200q", got.Bytes())
	}
}

// threePoints were rows 0, 2 and 3 of four.
func threePoints() GraphFile {
	return GraphFile{
		Arcs:   matrix.Uniform(2, []int32{2, 1, 0, 2, 0, 1}, []float64{0, 0.1, 0.1, 1e-30 + 1.0/3, 0, 7}),
		Values: dataset.Squared, Sigma: math.Pi, Metric: "cosine", Directed: true, Rows: []int32{0, 2, 3}, InputRows: 4,
	}
}

func written(t testing.TB, name string, g GraphFile) []byte {
	write, err := GraphWriter(name)
	must(t, err)
	var file bytes.Buffer
	must(t, write(&file, g))
	return file.Bytes()
}

func TestGraphsAreReadBack(t *testing.T) {
	g := threePoints()
	arcs := matrix.Sparse{Start: []int{0, 2, 2, 4, 6}, Index: []int32{3, 2, 0, 3, 0, 2}, Value: g.Arcs.Value}
	for _, name := range []string{"g.npz", "g.MTX", "g.csv"} {
		want, rows := &dataset.Imported{Arcs: g.Arcs, Values: g.Values, Sigma: g.Sigma, Metric: g.Metric, Directed: true}, g.Rows
		var o dataset.Options
		if name == "g.csv" {
			want, rows, o.Graph = &dataset.Imported{Arcs: arcs, Values: g.Values}, nil, dataset.Squared
		}
		d, err := dataset.Read(t.Context(), dataset.Stream(name, bytes.NewReader(written(t, name, g))), o)
		must(t, err)
		if !reflect.DeepEqual(d.Graph, want) || !reflect.DeepEqual(d.Rows(), rows) || d.InputRows != 4 {
			t.Errorf("%s gives %+v", name, d.Graph)
		}
	}
	if _, err := GraphWriter("g.txt"); err == nil || !strings.Contains(err.Error(), ".npz, .mtx or .csv") {
		t.Errorf("an unknown extension gives %v", err)
	}
}

func TestIDsAreReadBack(t *testing.T) {
	ids := []string{"ann", "Lee, \"K\"", "007", "#東京"}
	g := GraphFile{Arcs: matrix.Uniform(1, []int32{1, 2, 3, 0}, []float64{1, 2, 3, 4}), Values: dataset.Weights, InputRows: 4}
	g.ID = func(row int) string { return ids[row] }
	for _, name := range []string{"g.npz", "g.mtx", "g.csv"} {
		d, err := dataset.Read(t.Context(), dataset.Stream(name, bytes.NewReader(written(t, name, g))), dataset.Options{Graph: dataset.Weights})
		must(t, err)
		if got := []string{d.ID(0), d.ID(1), d.ID(2), d.ID(3)}; !reflect.DeepEqual(got, ids) || !d.ArcsUseIDs() || !reflect.DeepEqual(d.Graph.Arcs, g.Arcs) {
			t.Errorf("%s gives %q and %+v", name, got, d.Graph)
		}
		if want := "Ids: the ends of the arcs."; d.Notes[0] != want {
			t.Errorf("%s has the notes %q", name, d.Notes)
		}
	}
}

func TestColumnsAreSources(t *testing.T) {
	for name, want := range map[string]string{"g.mtx": "\n4 4 6\n4 1 0\n3 1 0.1\n1 3 0.1\n", "g.csv": "source,target,value\n0,3,0\n0,2,0.1\n2,0,0.1\n"} {
		if got := string(written(t, name, threePoints())); !strings.Contains(got, want) {
			t.Errorf("%s is %q", name, got)
		}
	}
}

func BenchmarkGraph(b *testing.B) {
	for _, n := range []int{70, 1_000_000} {
		index, value := make([]int32, 15*n), make([]float64, 15*n)
		for i := range index {
			index[i], value[i] = int32(i*7919%n), math.Sqrt(float64(i))
		}
		g := GraphFile{Arcs: matrix.Uniform(15, index, value), InputRows: n}
		for _, name := range []string{"g.npz", "g.mtx", "g.csv"} {
			b.Run(name+"/"+strconv.Itoa(n), func(b *testing.B) {
				write, err := GraphWriter(name)
				must(b, err)
				path := filepath.Join(b.TempDir(), name)
				for b.Loop() {
					must(b, ToFile(b.Context(), path, func(w io.Writer) error { return write(w, g) }))
					must(b, os.Remove(path))
				}
			})
		}
	}
}
