package compute

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"knnrank/compute/dataset"
	"knnrank/compute/internal/parallel"
)

// PointName is what a point is called on screen: its name, its id or its row.
func PointName(data *dataset.Data, point int32) string {
	row := data.Row(int(point))
	if name := data.RowName(row); name != "" {
		return name
	}
	if id := data.ID(row); id != "" {
		return id
	}
	return strconv.Itoa(row)
}

// FeatureName is a feature column's name, or its number if it has none.
func FeatureName(data *dataset.Data, column int) string {
	if column < len(data.Features) {
		return data.Features[column]
	}
	return "column " + strconv.Itoa(column)
}

// Matches is the points that a search found, best first.
type Matches struct {
	Points []int32
	// LeftOut is set if the query is no whole name, but the number of a row that is no point.
	LeftOut bool
}

// Find looks for query in the points' names, in any letter case: whole matches
// first, then the row of that number, then names that start with it, then the rest.
func Find(ctx context.Context, data *dataset.Data, query string) (*Matches, error) {
	const whole, numbered, prefix, inside = 1, 2, 3, 4
	fit, wanted := make([]uint8, data.Len()), strings.ToLower(query)
	leftOut := false
	if row, err := strconv.Atoi(query); err == nil && row >= 0 && row < data.InputRows {
		point, kept := data.Point(row)
		if leftOut = !kept; kept {
			fit[point] = numbered
		}
	}
	if query != "" && data.HasNames() {
		err := parallel.For(ctx, data.Len(), 1<<14, func(_, lo, hi int) {
			for point := lo; point < hi; point++ {
				switch name := strings.ToLower(PointName(data, int32(point))); {
				case name == wanted, data.ID(data.Row(point)) == query:
					fit[point] = whole
				case strings.HasPrefix(name, wanted):
					fit[point] = cmp.Or(fit[point], prefix)
				case strings.Contains(name, wanted):
					fit[point] = cmp.Or(fit[point], inside)
				}
			}
		})
		if err != nil {
			return nil, err
		}
	}
	var byFit [inside + 1][]int32
	for point, f := range fit {
		if f > 0 {
			byFit[f] = append(byFit[f], int32(point))
		}
	}
	return &Matches{slices.Concat(byFit[:]...), leftOut && byFit[whole] == nil}, nil
}

// LabelsOf is each point's label, or nil if the data has none.
func LabelsOf(data *dataset.Data) []int32 {
	if data.Labels == nil {
		return nil
	}
	return data.Labels.Of
}
