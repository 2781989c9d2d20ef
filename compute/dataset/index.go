package dataset

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// markIndexes finds the row indexes that a name alone does not give away: their
// values must look the part too.
func (t *table) markIndexes(o Options) {
	const fewestRows, fewestColumns = 10, 3
	named := slices.ContainsFunc(t.columns, func(c *column) bool { return !c.unnamed })
	if len(o.Columns) > 0 || t.array || !named && (o.Graph != "" || t.rows < fewestRows || len(t.columns) < fewestColumns || !t.hasFractions()) {
		return
	}
	hasY := t.named("y") >= 0
	for _, c := range t.columns {
		if c.kind != numbers || c.index || c.hasKnownName() {
			continue
		}
		switch stem := c.stem(); {
		case !named, stem == "X" && !hasY, slices.Contains([]string{"row", "idx", "no", "_c0", "column0"}, strings.ToLower(stem)):
			c.index = c.countsRows(t.rows)
		case c.unnamed || isStandIn(strings.ToLower(stem)):
			c.index = c.wasRowNumbers(t.rows)
		}
		if c.index {
			t.notes = append(t.notes, fmt.Sprintf("Column %s numbers the rows, so it is not a feature; --columns can make it one.", plain(c.name)))
		}
	}
}

// isStandIn recognises what pandas, R and Polars call an index, or any column without a name.
func isStandIn(name string) bool {
	return slices.Contains([]string{"unnamed: ", "...", "_duplicated_", "level_", "index", "rownames", "row.names", "row_nr", "row_number"},
		strings.TrimRight(name, digits))
}

// hasFractions reports whether the first rows hold a number that is not whole.
func (t *table) hasFractions() bool {
	const enough = 16
	return slices.ContainsFunc(t.columns, func(c *column) bool {
		return c.kind == numbers && slices.ContainsFunc(c.firstValues(min(t.rows, enough)), func(value float64) bool { return value != math.Trunc(value) })
	})
}

// firstValues returns the numbers in up to so many rows, but for missing ones, as where a merge found no match.
func (c *column) firstValues(rows int) (values []float64) {
	for row := range rows {
		if value := c.number(row); !math.IsNaN(value) {
			values = append(values, value)
		}
	}
	return values
}

// countsRows reports whether the first values count from 0 or 1 without a break.
func (c *column) countsRows(rows int) bool {
	values := c.firstValues(min(rows, 100))
	for i, value := range values {
		if value != values[0]+float64(i) {
			return false
		}
	}
	return len(values) > 2 && (values[0] == 0 || values[0] == 1)
}

// wasRowNumbers reports whether the first values could be the numbers that rows
// had before their table was filtered, shuffled, stacked or merged.
func (c *column) wasRowNumbers(rows int) bool {
	const fewestRows, sparsest = 10, 100
	values, successors := c.firstValues(min(rows, 2000)), 0
	for i, value := range values {
		if value < 0 || value != math.Trunc(value) {
			return false
		}
		if i > 0 && value == values[i-1]+1 {
			successors++
		}
	}
	if successors > 0 && 2*successors >= len(values) {
		return true
	}
	distinct := len(slices.Compact(slices.Sorted(slices.Values(values))))
	return distinct >= fewestRows && (slices.IsSorted(values) || distinct == len(values) && slices.Max(values) < float64(sparsest*rows))
}
