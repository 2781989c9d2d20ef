package dataset

import (
	"slices"
	"strings"

	"knnrank/compute/dataset/internal/decimal"
)

// amongData reports whether a record of words is no part of the header, because
// it or a record between it and a header above looks like data.
func (o *opening) amongData(i int) bool {
	for data := false; i > 0 && o.records[i-1].next == o.records[i].at && len(o.records[i].cells) == o.width; i-- {
		data = data || o.looksLikeData(i)
		if above := o.records[i-1]; data && above.filled() >= o.needed() && o.isHeader(o.aligned(above)) {
			return true
		}
	}
	return false
}

// looksLikeData reports whether a record is neither words nor a rule, or has a
// text that a later record has too, digits aside: a class, a date, S01 above S02.
func (o *opening) looksLikeData(i int) bool {
	cells := o.records[i].cells
	if !o.isHeader(cells) {
		setting := o.width == 2 && !isNumber(cells[0]) // such as "Year,2024" above a table
		return !setting && !strings.Contains(cells[o.width-1], "---")
	}
	form := func(cell string) string {
		return strings.Map(func(r rune) rune {
			if '0' <= r && r <= '9' {
				return '0'
			}
			return r
		}, cell)
	}
	for _, later := range o.records[i+1:] {
		if numbers, _ := o.tally(later.cells); numbers == 0 || len(later.cells) != o.width {
			continue
		}
		for column, cell := range cells {
			if o.counts[column].words > o.counts[column].numbers && !decimal.Missing(cell) && form(cell) == form(later.cells[column]) {
				return true
			}
		}
	}
	return false
}

// isUnitsOfArcs reports whether the cells under an edge list's names have neither an end nor a number.
func isUnitsOfArcs(names, cells []string) bool {
	columns := namedColumns(names)
	source, target, _ := edgeEnds(columns)
	return len(cells) == len(names) && !slices.ContainsFunc(cells, isMeasure) &&
		strings.Trim(cells[slices.Index(columns, source)]+cells[slices.Index(columns, target)], "-") == ""
}

// onlyDashes recognises a rule under the header, or a row of units where none apply.
func onlyDashes(cells []string) bool {
	joined := strings.Join(cells, "")
	return len(joined) > 1 && strings.Trim(joined, "-=:+") == ""
}
