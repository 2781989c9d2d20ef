package dataset

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"knnrank/compute/dataset/npy"
	"knnrank/compute/words"
)

// Options override what Read would decide for itself.
type Options struct {
	Names, Labels string   // a column, or a file with an entry for each row
	Columns       []string // the features
	Keep          []string // columns that Data.Numeric must be able to return
	Encoding      string   // of text that is neither UTF-8 nor marked with a BOM
	Graph         GraphValues
	Progress      func(fraction float64) // called from one goroutine at a time
}

// Extensions lists the file name endings of the formats that Read knows.
func Extensions() []string {
	return []string{".csv", ".tsv", ".txt", ".dat", ".data", ".vec", ".gz", ".xlsx", ".parquet", ".pq",
		".json", ".jsonl", ".ndjson", ".npy", ".npz", ".mtx", ".edges", ".edgelist"}
}

// Read loads a source. An error is one line that starts with the source's name.
func Read(ctx context.Context, s Source, o Options) (*Data, error) {
	d, err := read(ctx, s, o)
	if err != nil {
		return nil, &readError{s.name, err}
	}
	d.Name = s.Name()
	return d, nil
}

type readError struct {
	name  string
	cause error
}

// Error keeps to one line of plain text, whatever a library quotes from the file.
func (e *readError) Error() string { return words.Printable(e.name + ": " + e.cause.Error()) }

func (e *readError) Unwrap() error { return e.cause }

func read(ctx context.Context, s Source, o Options) (*Data, error) {
	j, in, err := begin(ctx, s, o)
	if err != nil {
		return nil, err
	}
	defer in.close()
	t, err := j.readFormat(in)
	if err != nil {
		return nil, err
	}
	t.markIndexes(o)
	if err := j.findArcs(t); err != nil {
		return nil, err
	}
	var graph *Imported
	if t.arcs != nil {
		if graph, err = j.importGraph(t); err != nil {
			return nil, err
		}
	}
	return assemble(ctx, t, graph, o)
}

// begin opens a source, and unpacks it if it is gzipped.
func begin(ctx context.Context, s Source, o Options) (*job, content, error) {
	j := &job{ctx: ctx, Options: o, extension: filepath.Ext(strings.TrimSuffix(strings.ToLower(s.name), ".gz"))}
	in, err := s.open(ctx)
	if err == nil && in.startsWith(gzipMagic) {
		defer in.close()
		in, err = j.gunzip(in)
	}
	if err == nil && in.Size() == 0 {
		in.close()
		err = errors.New("it is empty")
	}
	return j, in, err
}

// readFormat picks the reader by content. The extension only settles doubts.
func (j *job) readFormat(in content) (*table, error) {
	switch {
	case in.startsWith(npy.Magic):
		return j.readNPY(in)
	case in.startsWith("PK\x03\x04"), in.startsWith("PK\x05\x06"):
		return j.readZip(in)
	case in.startsWith("PAR1"):
		return j.readParquet(in)
	}
	for _, other := range [][2]string{
		{"\xd0\xcf\x11\xe0", "an old or encrypted Excel file: save it as .xlsx or CSV"},
		{"\x89HDF", "an HDF5 file: save the array as .npy"},
		{"ARROW1", "a Feather file: save it as Parquet"},
		{"\x80\x04\x95", "a Python pickle: save it as .npy or Parquet"},
		{"\x80\x05\x95", "a Python pickle: save it as .npy or Parquet"},
		{"\x28\xb5\x2f\xfd", "compressed with zstd: unpack it first"},
		{"\xfd7zXZ", "compressed with xz: unpack it first"},
		{"BZh91AY", "compressed with bzip2: unpack it first"},
		{"version https://git-lfs", "a Git LFS pointer: fetch the data with git lfs pull"},
	} {
		if in.startsWith(other[0]) {
			return nil, errors.New("it is " + other[1])
		}
	}
	text, err := j.decode(in)
	_, isMarket := cutMarketBanner(text)
	switch binary := slices.Contains([]string{".npy", ".npz", ".xlsx", ".parquet"}, j.extension); {
	case binary && (err != nil || len(text) < len(npy.Magic)) && j.ctx.Err() == nil:
		return nil, fmt.Errorf("it is damaged, or not a %s file", j.extension)
	case err != nil:
		return nil, err
	case isMarket, j.extension == ".mtx":
		return j.readMatrixMarket(text)
	case j.isJSON(text):
		return j.readJSON(text)
	}
	return j.readDelimited(text)
}
