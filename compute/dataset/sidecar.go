package dataset

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"knnrank/compute/dataset/internal/delimited"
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
	cells, err := readList(ctx, name, d.InputRows, role, o.Encoding)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("--%ss %s is no file, and %w", role, name, noColumn)
	}
	if err == nil && cells.len() != d.InputRows {
		err = fmt.Errorf("it has %s, and the data has %s", words.Count(cells.len(), string(role)), words.Count(d.InputRows, "row"))
	}
	if err != nil {
		return nil, fmt.Errorf("--%ss %s: %w", role, name, err)
	}
	return &column{name: filepath.Base(name), kind: prose, text: cells}, nil
}

// readList reads a file with an entry for each row: lines of text, a column of a
// CSV or TSV file, or a NumPy array.
func readList(ctx context.Context, path string, rows int, role Role, encoding string) (texts, error) {
	j, in, err := begin(ctx, File(path), Options{Encoding: encoding})
	if err != nil {
		return texts{}, err
	}
	defer in.close()
	if in.startsWith(npy.Magic) {
		a, err := openArray(in.reader(), in.Size())
		if err != nil {
			return texts{}, err
		}
		return j.arrayTexts(a)
	}
	if in.startsWith("PAR1") || in.startsWith("PK\x03\x04") {
		return texts{}, errors.New("it must be lines of text, CSV, TSV or .npy")
	}
	text, err := j.decode(in)
	if err != nil {
		return texts{}, err
	}
	dialect := delimited.Dialect{Separator: delimited.Spaces, Newline: delimited.Newline(text)}
	separator, tabular := map[string]byte{".csv": ',', ".tsv": '\t'}[j.extension]
	if first, _ := dialect.Record(text, 0); tabular {
		if dialect.Separator = separator; strings.Count(first, ";") > strings.Count(first, string(separator)) {
			dialect.Separator = ';'
		}
	}
	var lines []string
	for at := 0; at < len(text); {
		var line string
		line, at = dialect.Record(text, at)
		lines = append(lines, line)
	}
	for len(lines) > rows && strings.TrimSpace(lines[len(lines)-1]) == "" {
		lines = lines[:len(lines)-1]
	}
	if tabular && len(lines) > 0 {
		return listColumn(dialect, lines, rows, role), ctx.Err()
	}
	// One line too many is a header only if it reads like one: else every name would be off by one.
	if len(lines) == rows+1 && (&column{name: strings.TrimSpace(lines[0]), kind: prose}).hasKnownName() {
		lines = lines[1:]
	}
	var cells texts
	for _, line := range lines {
		cells.add(strings.Trim(line, " \t\r"))
	}
	return cells, ctx.Err()
}

// listColumn takes the column that is named for the role, or else the first that
// is not an index or an id.
func listColumn(dialect delimited.Dialect, lines []string, rows int, role Role) texts {
	at := 0
	if len(lines) == rows+1 {
		columns := namedColumns(dialect.Split(nil, lines[0]))
		lines = lines[1:]
		at = slices.IndexFunc(columns, func(c *column) bool {
			c.kind = prose
			return role == RoleName && c.isName() || role == RoleLabel && c.isClass()
		})
		if at < 0 {
			at = max(0, slices.IndexFunc(columns, func(c *column) bool { return !c.isIndex() && !c.isID() }))
		}
	}
	var list texts
	var cells []string
	for _, line := range lines {
		cells = append(dialect.Split(cells[:0], line), "")
		list.add(cells[min(at, len(cells)-1)])
	}
	return list
}
