// Package report turns results into the tables and JSON that leave the program.
package report

import (
	"math"
	"sort"

	"knnrank/compute"
	"knnrank/compute/export"
	"knnrank/compute/layout"
)

// Scores is a line for each of the given points or, if points is nil, for each
// input row. A row that was left out keeps its place, with empty scores. With a
// map, x and y follow.
func Scores(result *compute.Result, health *compute.Health, placed *layout.Map, points []int32) export.Table {
	data := result.Data
	table := export.Table{Rows: data.InputRows, Header: []string{
		"row", "id", "name", "label", "degree", "pagerank", "n_k", "mean_distance",
		"nearest_row", "nearest_distance", "component", "duplicate_group",
	}}
	if points != nil {
		table.Rows = len(points)
	}
	if placed != nil {
		table.Header = append(table.Header, "x", "y")
	}
	if result.Balanced != nil {
		table.Header = append(table.Header, "row_scale", "column_scale")
	}
	table.AppendRow = func(row int, line *export.Line) {
		if points != nil {
			row = data.Row(int(points[row]))
		}
		line.Int(row)
		line.Text(data.ID(row))
		line.Text(data.RowName(row))
		line.Text(data.Label(row))
		point, kept := data.Point(row)
		if !kept {
			for range table.Header[4:] {
				line.Empty()
			}
			return
		}
		appendScores(line, result, health, point)
		if placed != nil {
			line.Float(placed.X[point])
			line.Float(placed.Y[point])
		}
		if b := result.Balanced; b != nil {
			line.Float(b.RowScale[point])
			line.Float(b.ColumnScale[point])
		}
	}
	return table
}

func appendScores(line *export.Line, result *compute.Result, health *compute.Health, point int) {
	line.Float(result.Degree.Scores[point])
	line.Float(result.PageRank.Scores[point])
	line.Int(int(health.Listed[point]))
	if index, squared := result.Lists.Row(point); result.HasDistances() && len(index) > 0 {
		line.Float(health.MeanDistance[point])
		line.Int(result.Data.Row(int(index[0])))
		line.Float(math.Sqrt(squared[0]))
	} else {
		line.Empty()
		line.Empty()
		line.Empty()
	}
	line.Int(int(result.Graph.Component[point]))
	if group := health.Duplicates.Of; group != nil && group[point] >= 0 {
		line.Int(int(group[point]))
	} else {
		line.Empty()
	}
}

// NeighbourLists is a line for each neighbour of each point.
func NeighbourLists(result *compute.Result) export.Table {
	data, lists := result.Data, result.Lists
	return export.Table{
		Header: []string{"row", "id", "name", "rank", "neighbour_row", "neighbour_id", "neighbour_name", "distance", "weight"},
		Rows:   len(lists.Index),
		AppendRow: func(at int, line *export.Line) {
			identify := func(point int32) {
				row := data.Row(int(point))
				line.Int(row)
				line.Text(data.ID(row))
				line.Text(data.RowName(row))
			}
			point := int32(sort.SearchInts(lists.Start, at+1) - 1)
			nth := at - lists.Start[point]
			index, squared := lists.Row(int(point))
			identify(point)
			line.Int(nth + 1)
			identify(index[nth])
			if result.HasDistances() {
				line.Float(math.Sqrt(squared[nth]))
			} else {
				line.Empty()
			}
			line.Float(result.Graph.Weight(int(point), int(index[nth])))
		},
	}
}
