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
	if !called || values == nil || last < 2 {
		return
	}
	sums := make([]float64, values.Cols)
	for row := range last {
		for i, value := range values.Row(row, nil) {
			if !math.IsNaN(value) {
				sums[i] += value
			}
		}
	}
	for i, total := range values.Row(last, nil) {
		const rounding = 0.01
		if math.Abs(total-sums[i]) > rounding*max(math.Abs(total), 1) {
			return
		}
	}
	t.rows, values.Rows, values.F64 = last, last, values.F64[:last*values.Cols]
	t.notes = append(t.notes, "Skipped the last row, which holds totals.")
}
