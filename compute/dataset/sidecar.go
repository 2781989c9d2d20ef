package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"knnrank/compute/dataset/internal/decimal"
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

// listFile is the records of a text file of names or labels.
type listFile struct {
	delimited.Dialect // divided by Spaces if each line is one entry, just as it stands
	records           []string
}

func newListFile(text, extension string, rows int) listFile {
	split := func(separator byte) listFile {
		f := listFile{Dialect: delimited.Dialect{Separator: separator, Newline: delimited.Newline(text)}}
		for at := 0; at < len(text); {
			var record string
			record, at = f.Record(text, at)
			f.records = append(f.records, record)
		}
		return f
	}
	separator, tabular := map[string]byte{".csv": ',', ".tsv": '\t'}[extension]
	if !tabular {
		return split(delimited.Spaces)
	}
	if first, _, _ := strings.Cut(text, "\n"); strings.Count(first, ";") > strings.Count(first, string(separator)) && extension == ".csv" {
		separator = ';'
	}
	f := split(separator)
	if len(f.records) < rows && len(f.cells(f.records[0])) == 1 { // a vocabulary, in which a quote is a word
		return split(delimited.Spaces)
	}
	return f
}

func (f listFile) cells(record string) []string {
	if f.Separator == delimited.Spaces {
		return []string{strings.Trim(record, " \t\r")}
	}
	return f.Split(nil, record)
}

// column returns the entries, and their header if they have one.
func (f listFile) column(rows int, role Role) (list texts, header string, err error) {
	records, columns := f.records, namedColumns(f.cells(f.records[0]))
	for _, c := range columns {
		c.kind = prose
	}
	// A header that is taken for an entry, or the reverse, moves every entry by a row.
	headed := slices.ContainsFunc(columns, (*column).hasKnownName) &&
		(len(trimBlankLines(records, rows)) > rows || !slices.Contains(records[1:], records[0]))
	if headed {
		records = records[1:]
	}
	records = trimBlankLines(records, rows)
	if headed && len(records) == rows-1 {
		return list, "", fmt.Errorf("it has %s under its header, %s, and the data has %s; if that is no header, put one above it",
			words.Count(len(records), string(role)), quote(strings.TrimSpace(f.records[0])), words.Count(rows, "row"))
	}
	if !headed && f.Separator != delimited.Spaces && len(records) == rows+1 {
		headed, records = true, records[1:]
	}
	if !headed && f.Empty(f.records[0]) { // the word ",", not two empty cells
		columns = columns[:1]
	}
	at := 0
	if headed {
		at = columnFor(role, columns)
		header = columns[at].name
	} else if at, err = f.onlyColumn(records, role); err != nil {
		return list, "", err
	}
	for _, record := range records {
		cells := f.cells(record)
		if len(columns) == 1 && len(cells) > 1 { // an entry with a comma in it, and no quotes
			cells[0] = strings.TrimSpace(record)
		}
		list.add(append(cells, "")[min(at, len(cells))])
	}
	return list, header, nil
}

// trimBlankLines drops blank lines from the end, except those that some row needs.
func trimBlankLines(lines []string, rows int) []string {
	for len(lines) > rows && strings.TrimSpace(lines[len(lines)-1]) == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// columnFor picks the column that is named for the role, or else the first that
// is not an index or an id.
func columnFor(role Role, columns []*column) int {
	at := slices.IndexFunc(columns, func(c *column) bool { return role == RoleName && c.isName() || role == RoleLabel && c.isClass() })
	if at < 0 {
		at = slices.IndexFunc(columns, func(c *column) bool { return !c.isIndex() && !c.isID() })
	}
	return max(at, 0)
}

// onlyColumn picks from records without a header, which may start with their numbers.
func (f listFile) onlyColumn(records []string, role Role) (int, error) {
	first := record{cells: f.cells(records[0])}
	start, counts := decimal.Whole(first.cells[0])
	for i := 0; i < len(records) && counts; i++ {
		counts = f.cells(records[i])[0] == strconv.Itoa(start+i)
	}
	switch {
	case first.filled() <= 1:
		return 0, nil
	case first.filled() == 2 && counts:
		return 1, nil
	}
	return 0, fmt.Errorf("it has several columns and no header: head one of them %q or, to take whole lines, end the file's name in .txt", string(role))
}
