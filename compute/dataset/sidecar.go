package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"knnrank/compute/dataset/npy"
	"knnrank/compute/words"
)

// given resolves --names or --labels: a column if there is one, else a file.
func (d *Data) given(ctx context.Context, name string, role Role, o Options) (*column, error) {
	if name == "" {
		return nil, nil
	}
	i, noColumn := d.source.find(name)
	if noColumn == nil {
		if c := d.source.columns[i]; c.kind == vectors || !c.loaded() {
			return nil, fmt.Errorf("column %s does not hold one %s for each row", quote(name), role)
		}
		if d.Columns[i].Role == RoleUnused {
			d.Columns[i].Role = role
		}
		return d.source.columns[i], nil
	}
	cells, header, err := readList(ctx, name, d.InputRows, role, o.Encoding)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("--%ss %s is no file, and %w", role, name, noColumn)
	}
	if err == nil && cells.len() != d.InputRows {
		err = fmt.Errorf("it has %s, and the data has %s", words.Count(cells.len(), string(role)), words.Count(d.InputRows, "row"))
	}
	if err != nil {
		return nil, fmt.Errorf("--%ss %s: %w", role, name, err)
	}
	if name = filepath.Base(name); header != "" {
		name = header + " in " + name
	}
	return &column{name: name, kind: prose, text: cells}, nil
}

// readList reads a file with an entry for each row: lines of text, a column of a
// CSV or TSV file, or a NumPy array. It also returns the column's header, if any.
func readList(ctx context.Context, path string, rows int, role Role, encoding string) (list texts, header string, err error) {
	j, in, err := begin(ctx, File(path), Options{Encoding: encoding})
	if err != nil {
		return list, "", err
	}
	defer in.close()
	if in.startsWith(npy.Magic) {
		a, err := openArray(in.reader(), in.Size())
		if err == nil {
			list, err = j.arrayTexts(a)
		}
		return list, "", err
	}
	if in.startsWith("PAR1") || in.startsWith("PK\x03\x04") {
		return list, "", errors.New("it must be lines of text, CSV, TSV or .npy")
	}
	text, err := j.decode(in)
	if err != nil || text == "" {
		return list, "", err
	}
	list, header, err = newListFile(text, j.extension, rows).column(rows, role)
	return list, header, cmp.Or(err, ctx.Err())
}
