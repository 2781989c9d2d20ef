package dataset

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"knnrank/compute/dataset/internal/decimal"
	"knnrank/compute/matrix"
)

// table is what every reader produces.
type table struct {
	rows    int
	columns []*column
	arcs    *arcList // set if the rows are the points of a graph
	finite  bool     // the reader has seen that no feature is missing
	array   bool     // the columns are those of one matrix, so all are features
	notes   []string // what the reader had to decide
}

// kind is what the cells of a column hold.
type kind int

const (
	blank kind = iota
	prose
	numbers
	vectors
)

// column holds its cells either as numbers, in a matrix that it may share with
// its neighbours, or as text. Readers load features the first way, so that the
// shared matrix becomes the points without a copy, and the rest the second way,
// so that ids keep their digits.
type column struct {
	name    string
	kind    kind
	unnamed bool // name is only its number
	class   bool // its place in the file makes it the labels
	index   bool // the file marks it as the row index
	ends    bool // it is no column of the file, but the ids at the ends of its arcs
	mayPad  bool // its cells look like codes, but for zeros in front
	padded  bool // and some have those

	values       *matrix.Dense
	first, width int     // its columns in values
	rows         []int32 // the input row of each row of values; nil if they are the same

	integers []int64 // in place of text, where the file has typed them
	text     texts
	style    decimal.Style // how numbers in text are written
}

// numbered makes a column for each column of a matrix.
func numbered(values *matrix.Dense) []*column {
	columns := namedColumns(make([]string, values.Cols))
	for j, c := range columns {
		c.kind, c.values, c.first, c.width = numbers, values, j, 1
	}
	return columns
}

// loaded reports whether the reader kept the cells. It skips unused vectors.
func (c *column) loaded() bool { return c.values != nil || c.integers != nil || c.text.len() > 0 }

// cell returns a row's cell as text. An absent column has empty cells.
func (c *column) cell(row int) string {
	switch {
	case c == nil || !c.loaded():
		return ""
	case c.integers != nil:
		return strconv.FormatInt(c.integers[row], 10)
	case c.values == nil:
		return c.text.at(row)
	case c.kind != vectors:
		return c.format(row, 0)
	}
	const shown = 4
	parts := make([]string, min(c.width, shown))
	for j := range parts {
		parts[j] = c.format(row, j)
	}
	if c.width > shown {
		parts = append(parts, fmt.Sprintf("… %d in all", c.width))
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func (c *column) format(row, j int) string {
	bits := 64
	if c.values.F32 != nil {
		bits = 32
	}
	return string(decimal.Append(nil, c.at(row, j), bits))
}

// at returns value j of a row, for a column that is held as numbers.
func (c *column) at(row, j int) float64 {
	if c.rows != nil {
		var kept bool
		if row, kept = slices.BinarySearch(c.rows, int32(row)); !kept {
			return math.NaN()
		}
	}
	return c.values.At(row, c.first+j)
}

// numeric reports whether the column could supply features.
func (c *column) numeric() bool {
	return c.kind == numbers || c.kind == vectors || c.style == decimal.Truth
}

// number returns a row's value, or NaN if it has none.
func (c *column) number(row int) float64 {
	if c.values != nil {
		return c.at(row, 0)
	}
	if value, ok := c.style.Parse(c.cell(row)); ok {
		return value
	}
	return math.NaN()
}

// named returns the position of the column with that name, or -1. Letter case
// matters only where it tells two columns apart.
func (t *table) named(name string) int {
	found := -1
	for i, c := range t.columns {
		if c.name == name {
			return i
		}
		if found < 0 && strings.EqualFold(c.name, name) {
			found = i
		}
	}
	return found
}

// find returns the position of a column given by name or by number.
func (t *table) find(name string) (int, error) {
	name = strings.TrimSpace(name)
	if i := t.named(name); i >= 0 {
		return i, nil
	}
	if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(t.columns) {
		return i, nil
	}
	if len(t.columns) == 0 {
		return 0, fmt.Errorf("there is no column %s", quote(name))
	}
	return 0, fmt.Errorf("there is no column %s; the columns are %s", quote(name), listed(t.columns))
}

// listed names columns in a sentence, briefly.
func listed(columns []*column) string {
	const most = 6
	var names []string
	for i, c := range columns {
		switch {
		case len(columns) <= most || i < most-2 || i == len(columns)-1:
			names = append(names, plain(c.name))
		case i == most-2:
			names = append(names, "…")
		}
	}
	return strings.Join(names, ", ")
}

// quote makes a user's text safe and short enough for a message.
func quote(text string) string {
	const most = 40
	if utf8.RuneCountInString(text) > most {
		text = fmt.Sprintf("%.*s…", most, text)
	}
	return strconv.Quote(text)
}

// plain is quote without the marks, where they add nothing.
func plain(text string) string {
	quoted := quote(text)
	if text == "" || quoted[1:len(quoted)-1] != text {
		return quoted
	}
	return text
}
