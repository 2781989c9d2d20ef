package compute

import (
	"context"
	"slices"
	"strconv"

	"knnrank/compute/dataset"
	"knnrank/compute/internal/cache"
)

type fromKey string

func (r *Request) sources(data *dataset.Data, list string) ([]int32, error) {
	if list == "" {
		return nil, nil
	}
	points, err := step[[]int32]{stage: StageLoad, parent: cache.Identity(data), own: fromKey(list),
		run: func(context.Context, *cache.Progress) (*[]int32, error) {
			points, err := ResolveFrom(data, list)
			return &points, err
		}}.get(r)
	if err != nil {
		return nil, err
	}
	return *points, nil
}

// ResolveFrom turns a list of rows and names into points, ascending.
func ResolveFrom(data *dataset.Data, list string) (points []int32, err error) {
	for _, item := range SplitList(list) {
		found, err := PointsCalled(data, item)
		if err != nil {
			return nil, err
		}
		points = append(points, found...)
	}
	slices.Sort(points)
	return slices.Compact(points), nil
}

// PointsCalled takes a whole number for a row, if there is such a row, and
// anything else for every point of that name or id.
func PointsCalled(data *dataset.Data, item string) (points []int32, err error) {
	if row, err := strconv.Atoi(item); err == nil && row >= 0 && row < data.InputRows {
		point, kept := data.Point(row)
		if !kept {
			return nil, Usagef("row %d was left out for a missing value", row)
		}
		return []int32{int32(point)}, nil
	}
	for point := 0; item != "" && data.HasNames() && point < data.Len(); point++ {
		if row := data.Row(point); data.RowName(row) == item || data.ID(row) == item {
			points = append(points, int32(point))
		}
	}
	if points == nil {
		return nil, Usagef("%q is no name in %s, and no row from 0 to %d", item, data.Name, data.InputRows-1)
	}
	return points, nil
}

// FromList is the value of the From setting that names exactly these points.
func FromList(data *dataset.Data, points []int32) string {
	rows := make([]string, len(points))
	for i, point := range points {
		rows[i] = strconv.Itoa(data.Row(int(point)))
	}
	return JoinList(rows)
}
