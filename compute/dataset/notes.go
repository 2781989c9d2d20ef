package dataset

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"knnrank/compute/matrix"
	"knnrank/compute/words"
)

// lengthsVary reports whether the points are wide and of unequal length, so that
// Euclidean neighbours would be chosen by length as much as by direction.
func lengthsVary(points matrix.Dense) bool {
	const wide, sample, spread = 50, 200, 1.5
	if points.Cols < wide {
		return false
	}
	size := min(points.Rows, sample)
	lengths, scratch, signed := make([]float64, size), make([]float64, points.Cols), false
	for i := range lengths {
		for _, value := range points.Row(i*points.Rows/size, scratch) {
			lengths[i] += value * value
			signed = signed || value < 0
		}
	}
	slices.Sort(lengths)
	// Embeddings have both signs; in pixels and counts, length is part of the meaning.
	return signed && math.Sqrt(lengths[size*19/20]) > spread*math.Sqrt(lengths[size/20])
}

// roleNotes says which columns were used for what.
func (d *Data) roleNotes() []string {
	byRole := map[Role][]*column{}
	for i, c := range d.source.columns {
		if c.kind != blank || !c.unnamed {
			byRole[d.Columns[i].Role] = append(byRole[d.Columns[i].Role], c)
		}
	}
	var parts []string
	features := slices.Concat(byRole[RoleVector], byRole[RoleFeature])
	switch {
	case len(byRole[RoleVector]) > 0:
		parts = append(parts, fmt.Sprintf("Features: %s (%s).", listed(features), words.Count(d.Points.Cols, "dimension")))
	case len(features) == 0:
	case d.Features == nil && len(features) == len(d.Columns):
		parts = append(parts, fmt.Sprintf("Features: all %s.", words.Count(len(features), "column")))
	default:
		parts = append(parts, fmt.Sprintf("Features: %s (%s).", listed(features), words.Count(len(features), "column")))
	}
	for _, use := range []struct {
		title  string
		column *column
	}{{"Ids", d.ids}, {"Names", d.names}, {"Labels", d.classes}} {
		switch {
		case use.column == nil:
		case use.column.ends:
			parts = append(parts, use.title+": the ends of the arcs.")
		case use.column.unnamed:
			parts = append(parts, fmt.Sprintf("%s: column %s.", use.title, use.column.name))
		default:
			parts = append(parts, fmt.Sprintf("%s: %s.", use.title, plain(use.column.name)))
		}
	}
	if unused := byRole[RoleUnused]; len(unused) > 0 {
		parts = append(parts, fmt.Sprintf("Not used: %s.", listed(unused)))
	}
	if parts == nil {
		return nil
	}
	return []string{strings.Join(parts, " ")}
}
