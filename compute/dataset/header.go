package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"knnrank/compute/dataset/internal/decimal"
	"knnrank/compute/words"
)

// record is one of the first records of a text, which show how it is laid out.
type record struct {
	cells    []string
	at, next int
	comment  bool
}

// filled is the number of cells up to the last that is not empty.
func (r record) filled() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

// opening is the first records of a text, comments aside, and what the later of
// them show of its columns.
type opening struct {
	records []record
	width   int
	counts  []census
	numeric []int // the columns that hold numbers or vectors
	spaced  bool  // cells are divided by spaces, so a title has many
}

func newOpening(records []record, spaced bool) *opening {
	o := &opening{records: records, width: usualWidth(records), spaced: spaced}
	o.counts = make([]census, o.width)
	const enough = 8
	for _, r := range records[max(len(records)/2, len(records)-enough):] {
		if len(r.cells) == o.width {
			for i, cell := range r.cells {
				o.counts[i].add(cell)
			}
		}
	}
	for i, c := range o.counts {
		if c.numbers+len(c.lengths) > 0 && c.numbers >= c.words {
			o.numeric = append(o.numeric, i)
		}
	}
	return o
}

// usualWidth is the commonest number of cells in a record.
func usualWidth(records []record) int {
	widths := lengths{}
	for _, r := range records {
		widths[len(r.cells)]++
	}
	width, _, _ := widths.usual()
	return width
}

// needed is the width without the empty columns that trailing separators make.
func (o *opening) needed() int {
	needed := o.width
	for needed > 1 && o.counts[needed-1].numbers+o.counts[needed-1].words+len(o.counts[needed-1].lengths) == 0 {
		needed--
	}
	return needed
}

// aligned returns a record's cells under the columns that they would name. R
// leaves out the name of its first column.
func (o *opening) aligned(r record) []string {
	switch {
	case r.filled() <= o.width && len(r.cells) >= o.needed():
		return append(slices.Clone(r.cells), make([]string, o.width)...)[:o.width]
	case len(r.cells) == o.width-1 && o.width > 2 && o.counts[0].fractions == 0:
		return append([]string{""}, r.cells...)
	}
	return nil
}

// tally counts the numbers and the words that cells put in numeric columns.
func (o *opening) tally(cells []string) (numbers, words int) {
	for _, i := range o.numeric {
		switch {
		case i >= len(cells) || decimal.Missing(cells[i]):
		case isMeasure(cells[i]):
			numbers++
		default:
			words++
		}
	}
	return numbers, words
}

// isHeader reports whether cells put words, and nothing else, above most numeric
// columns. An index column has no name.
func (o *opening) isHeader(cells []string) bool {
	numbers, words := o.tally(cells)
	if words > 0 && cells[0] == "" {
		words++
	}
	return numbers == 0 && 2*words > len(o.numeric)
}

// find returns the column names, if there are any, and the first row of data.
func (o *opening) find(edges bool) (names []string, first int) {
	for i, r := range o.records {
		if _, _, ok := edgeEnds(namedColumns(r.cells)); ok && len(r.cells) == o.width {
			if i+1 < len(o.records) && isUnitsOfArcs(r.cells, o.records[i+1].cells) {
				i++
			}
			return r.cells, i + 1
		}
		if len(r.cells) == o.width && r.filled() >= o.needed() && !slices.Contains(r.cells[1:o.needed()], "") { // further down, "from,to" is data
			break
		}
	}
	if len(o.numeric) == 0 {
		first := o.records[0].cells
		if _, isTruth := decimal.Truth.Parse(first[0]); edges || isTruth && first[0] != "" || len(first) != o.width {
			return nil, 0
		}
		return first, 1
	}
	clean := slices.IndexFunc(o.records, func(r record) bool {
		numbers, words := o.tally(r.cells)
		return len(r.cells) == o.width && numbers > 0 && words == 0
	})
	if clean < 0 {
		clean = len(o.records) - 1
	}
	for i := clean - 1; i >= 0; i-- {
		if o.isHeader(o.aligned(o.records[i])) && !o.amongData(i) {
			return o.chooseNames(i)
		}
	}
	first = max(0, slices.IndexFunc(o.records, func(r record) bool {
		numbers, words := o.tally(r.cells)
		return len(r.cells) >= o.needed() && r.filled() <= o.width && (numbers > 0 || words == 0 && r.filled() == o.width)
	}))
	if cells := o.aligned(o.records[first]); first+1 < len(o.records) && o.namesByNumber(cells, o.records[first+1].cells) {
		return cells, first + 1
	}
	return nil, first
}

// chooseNames picks from a header of several rows, which ends at last, the row
// that names the columns rather than their groups or units.
func (o *opening) chooseNames(last int) (names []string, first int) {
	best := -1
	first = last + 1
	for i := last; i >= 0; i-- {
		cells := o.aligned(o.records[i])
		if i < last && (o.records[i].next != o.records[i+1].at || !o.isHeader(cells)) {
			break
		}
		if len(o.numeric) == 1 && o.records[i].filled() == o.width {
			first = i + 1 // a lone word under the header is a stray one, not a unit
		}
		score := len(slices.Compact(slices.Sorted(slices.Values(cells))))
		if slices.ContainsFunc(namedColumns(cells), (*column).hasKnownName) {
			score += o.width
		}
		if score >= best {
			names, best = cells, score
		}
	}
	if first < len(o.records) && onlyDashes(o.records[first].cells) {
		first++
	}
	return names, first
}

// namesByNumber reports whether a first row with numbers in it is a header all
// the same: pandas numbers its columns from 0, and people name them by year.
func (o *opening) namesByNumber(cells, next []string) bool {
	if cells == nil {
		return false
	}
	numbers, words := o.tally(cells)
	columns := namedColumns(cells)
	if words > numbers || slices.ContainsFunc(o.numeric, func(i int) bool { return columns[i].hasKnownName() }) {
		return true
	}
	run, below := o.wholeRun(cells), o.wholeRun(next)
	if len(run) == 0 || len(run) < numbers {
		return false
	}
	fractional := true
	for _, i := range o.numeric {
		fractional = fractional && (!isNumber(cells[i]) || o.counts[i].fractions == o.counts[i].numbers)
	}
	marked := cells[0] == "" || slices.ContainsFunc(columns, (*column).hasKnownName)
	if run[0] == 0 && run[len(run)-1] == len(run)-1 {
		return marked || fractional || len(run) > 2 && len(below) < len(run) && !o.spaced
	}
	years := run[0] >= 1800 && run[len(run)-1] <= 2200 && len(below) < len(run)
	return len(run) > 1 && (marked || years && len(run) < o.width)
}

// wholeRun returns the numbers in the numeric columns for as long as they are
// whole and rise in equal steps.
func (o *opening) wholeRun(cells []string) []int {
	var run []int
	for _, i := range o.numeric {
		if i >= len(cells) || !isNumber(cells[i]) {
			continue
		}
		value, whole := decimal.Whole(cells[i])
		if n := len(run); !whole || n > 0 && value <= run[n-1] || n > 1 && value-run[n-1] != run[1]-run[0] {
			break
		}
		run = append(run, value)
	}
	return run
}

// namedColumns makes a column for each name. Those without one go by number, and
// are an index if they come first.
func namedColumns(names []string) []*column {
	columns, store := make([]*column, len(names)), make([]column, len(names))
	leading := slices.ContainsFunc(names, func(name string) bool { return name != "" })
	for i, name := range names {
		name = strings.TrimSpace(name)
		leading = leading && name == ""
		store[i] = column{name: strings.Clone(name), index: leading || name == "#"}
		if name == "" {
			store[i].name, store[i].unnamed = strconv.Itoa(i), true
		}
		columns[i] = &store[i]
	}
	return columns
}

func wrongWidth(cells, usual int) error {
	return fmt.Errorf("has %s, and most lines have %d", words.Count(cells, "cell"), usual)
}
