package dataset

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"knnrank/compute/matrix"
)

// dropTotals removes a last row that is called a total and holds the sum of the
// rows above it, as spreadsheets often end.
func (t *table) dropTotals() {
	last := t.rows - 1
	called := slices.ContainsFunc(t.columns, func(c *column) bool {
		name := strings.TrimSuffix(strings.ToLower(c.cell(last)), ":")
		return c.values == nil && slices.Contains([]string{"total", "totals", "grand total", "sum"}, name)
	})
	var values *matrix.Dense
	for _, c := range t.columns {
		values = cmp.Or(values, c.values)
	}
	switch {
	case !called || values == nil || last < 2:
	case endsWithSums(values):
		t.rows, values.Rows, values.F64 = last, last, values.F64[:last*values.Cols]
		t.notes = append(t.notes, "Skipped the last row, which holds totals.")
	default:
		t.notes = append(t.notes, "The last row is called a total, but is not the sum of the others, so it counts as data.")
	}
}

// endsWithSums reports whether the last row has numbers, each within rounding of its column's sum.
func endsWithSums(values *matrix.Dense) bool {
	const shownRounding, floatRounding = 0.01, 1e-9
	last := values.Rows - 1
	sums, sizes := make([]float64, values.Cols), make([]float64, values.Cols)
	for row := range last {
		for i, value := range values.Row(row, nil) {
			if !math.IsNaN(value) {
				sums[i], sizes[i] = sums[i]+value, sizes[i]+math.Abs(value)
			}
		}
	}
	totals := values.Row(last, nil)
	for i, total := range totals {
		if math.Abs(total-sums[i]) > shownRounding*math.Abs(total)+floatRounding*sizes[i] {
			return false
		}
	}
	return slices.ContainsFunc(totals, func(total float64) bool { return !math.IsNaN(total) })
}
