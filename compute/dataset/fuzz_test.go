package dataset

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"math"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
)

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// checkAnyInput holds for every input: no panic, memory in proportion to the
// file, and either one line of error or data that is sound.
func checkAnyInput(t *testing.T, file []byte, graph bool) {
	var o Options
	if graph {
		o.Graph = Distances
	}
	before := allocated()
	d, err := Read(t.Context(), Stream("input", bytes.NewReader(file)), o)
	if used := allocated() - before; used > 64<<20+4096*uint64(len(file)) {
		t.Fatalf("%d bytes of input took %d of memory (%v)", len(file), used, err)
	}
	if err != nil {
		if strings.ContainsAny(err.Error(), "\n\x1b") {
			t.Fatalf("the error is %q", err)
		}
		return
	}
	d.Fields(d.Len()-1, 100)
	d.RowName(d.InputRows - 1)
	if d.Graph == nil {
		values := flat(d.Points)
		if len(values) != d.Len()*d.Points.Cols || slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v - v) }) {
			t.Fatalf("unsound points: %v", d.Points)
		}
		return
	}
	arcs := d.Graph.Arcs
	if arcs.Len() != d.Len() || slices.ContainsFunc(arcs.Index, func(i int32) bool { return i < 0 || int(i) >= d.Len() }) ||
		slices.ContainsFunc(arcs.Value, func(v float64) bool { return !(v >= 0 && v <= math.MaxFloat64) }) {
		t.Fatalf("unsound graph: %v", arcs)
	}
}

func fuzzFiles(f *testing.F, patterns ...string) {
	for _, pattern := range patterns {
		for _, path := range samples(f, pattern) {
			f.Add(contents(f, path), strings.Contains(path, "graphs"))
		}
	}
	f.Fuzz(checkAnyInput)
}

func FuzzText(f *testing.F) {
	for _, text := range savedForms() {
		f.Add([]byte(text), false)
	}
	fuzzFiles(f, "*/*.[ct]sv", "*/*.txt", "*/*.gz")
}

func FuzzJSON(f *testing.F)         { fuzzFiles(f, "*/*.json*") }
func FuzzNPY(f *testing.F)          { fuzzFiles(f, "*/*.npy") }
func FuzzParquet(f *testing.F)      { fuzzFiles(f, "*/*.parquet") }
func FuzzMatrixMarket(f *testing.F) { fuzzFiles(f, "*/*.mtx") }

// FuzzArchive changes one member of an .npz or .xlsx file and packs it again, since
// a checksum would stop changes to the packed bytes from reaching the readers.
func FuzzArchive(f *testing.F) {
	type member struct {
		name string
		data []byte
	}
	var archives [][]member
	for i, path := range slices.Concat(samples(f, "*/*.npz"), samples(f, "*/*.xlsx")) {
		packed := contents(f, path)
		archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
		if err != nil {
			f.Fatal(err)
		}
		archives = append(archives, nil)
		for k, file := range archive.File {
			data, err := fs.ReadFile(archive, file.Name)
			if err != nil {
				f.Fatal(err)
			}
			archives[i] = append(archives[i], member{file.Name, data})
			if !strings.Contains(file.Name, "theme") && !strings.HasPrefix(file.Name, "docProps") {
				f.Add(uint(i), uint(k), data)
			}
		}
	}
	f.Fuzz(func(t *testing.T, which, changed uint, data []byte) {
		members := slices.Clone(archives[which%uint(len(archives))])
		members[changed%uint(len(members))].data = data
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		for _, m := range members {
			w, _ := archive.CreateHeader(&zip.FileHeader{Name: m.name})
			_, _ = w.Write(m.data)
		}
		if err := archive.Close(); err != nil {
			t.Fatal(err)
		}
		checkAnyInput(t, packed.Bytes(), true)
	})
}
