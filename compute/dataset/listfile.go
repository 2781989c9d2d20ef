package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"knnrank/compute/dataset/internal/decimal"
	"knnrank/compute/dataset/internal/delimited"
	"knnrank/compute/words"
)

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
	var at int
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
