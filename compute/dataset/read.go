package dataset

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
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
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	d.Name = s.Name()
	return d, nil
}

func (d *Data) given(_ context.Context, name string, role Role, _ Options) (*column, error) {
	if name == "" {
		return nil, nil
	}
	i, err := d.source.find(name)
	if err != nil {
		return nil, err
	}
	d.Columns[i].Role = role
	return d.source.columns[i], nil
}

func read(ctx context.Context, s Source, o Options) (*Data, error) {
	in, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	defer in.close()
	data := make([]byte, in.Size())
	if _, err := io.ReadFull(in, data); err != nil {
		return nil, err
	}
	if m := regexp.MustCompile(`'<f([48])', 'fortran_order': False, 'shape': \((\d+), (\d+)\), } *\n`).FindSubmatch(data[:min(len(data), 128)]); m != nil {
		rows, _ := strconv.Atoi(string(m[2]))
		cols, _ := strconv.Atoi(string(m[3]))
		points, err := allocate(rows, cols, m[1][0] == '8')
		if err == nil {
			_, err = binary.Decode(data[128:], binary.LittleEndian, points.F32)
		}
		if err == nil {
			_, err = binary.Decode(data[128:], binary.LittleEndian, points.F64)
		}
		if err != nil {
			return nil, err
		}
		return assemble(ctx, &table{rows: rows, columns: numbered(points)}, nil, o)
	}
	records, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err != nil || len(records) < 2 {
		return nil, errors.Join(err, errNoRows)
	}
	t := &table{rows: len(records) - 1}
	for j, name := range records[0] {
		c := &column{name: name, kind: words, index: name == ""}
		if _, ok := c.style.Parse([]byte(records[1][j])); ok {
			c.kind = numbers
		}
		for _, record := range records[1:] {
			c.text.add([]byte(record[j]))
		}
		t.columns = append(t.columns, c)
	}
	return assemble(ctx, t, nil, o)
}
