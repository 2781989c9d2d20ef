// Package dataset turns files, streams and generators into points or graphs.
//
// A reader describes a file's columns, the column rules pick the features, the
// reader loads them, and what is left supplies ids, names and labels. A "row"
// counts input rows; a "point" counts the rows that were kept.
package dataset

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"knnrank/compute/matrix"
)

// Input past these limits is refused before anything is allocated for it.
const (
	MaxPoints     = 50_000_000
	MaxDimensions = 65_536
)

// Data is a set of points, or a graph built elsewhere, with what its source
// says about each row. It is read-only.
type Data struct {
	Name       string
	Points     matrix.Dense // the kept rows; zero for an imported graph
	Features   []string     // the name of each column of Points; nil when unnamed
	Graph      *Imported    // nil for points
	InputRows  int          // including rows left out
	Labels     *Labels      // nil if there are none
	Notes      []string     // which columns were used for what, and what was left out
	CosineHint bool         // wide vectors of varying length, which cosine usually suits
	Columns    []Column     // every source column
	DefaultK   int          // 0 unless the data set has a k of its own

	source              *table
	rows                []int32 // the row of each point, rising; nil if every row is kept
	ids, names, classes *column
	idsAreRows          bool // the ids only repeat the row numbers
}

// Role is the use that was made of a column.
type Role string

// The roles of a column.
const (
	RoleFeature Role = "feature"
	RoleVector  Role = "vector"
	RoleID      Role = "id"
	RoleName    Role = "name"
	RoleLabel   Role = "label"
	RoleUnused  Role = "unused"
)

// Column describes a source column. An unnamed one goes by its number, from 0.
type Column struct {
	Name    string
	Role    Role
	Numeric bool // it holds numbers or vectors, so it can supply features
}

// Labels gives each point's class.
type Labels struct {
	Names []string // sorted naturally
	Of    []int32  // per point; -1 for none
}

// Field is one cell of a source row.
type Field struct{ Name, Value string }

// Len is the number of points.
func (d *Data) Len() int {
	if d.rows != nil {
		return len(d.rows)
	}
	return d.InputRows
}

// Row returns the input row of a point.
func (d *Data) Row(point int) int {
	if d.rows == nil {
		return point
	}
	return int(d.rows[point])
}

// Rows returns the input row of every point, or nil if none was left out.
func (d *Data) Rows() []int32 { return d.rows }

// Point returns the point that an input row became, if the row was kept.
func (d *Data) Point(row int) (point int, kept bool) {
	if row < 0 || row >= d.InputRows {
		return 0, false
	}
	if d.rows == nil {
		return row, true
	}
	return slices.BinarySearch(d.rows, int32(row))
}

// ID returns a row's identifier exactly as the source has it, or "".
func (d *Data) ID(row int) string { return d.ids.cell(row) }

// ArcsUseIDs reports whether it is a graph whose file knows the points by id, not by number.
func (d *Data) ArcsUseIDs() bool { return d.ids != nil && d.ids.ends }

// RowName returns a row's name exactly as the source has it, or "".
func (d *Data) RowName(row int) string { return d.names.cell(row) }

// Label returns a row's label exactly as the source has it, or "".
func (d *Data) Label(row int) string { return d.classes.cell(row) }

// HasNames reports whether there are names, or ids to stand in for them.
func (d *Data) HasNames() bool { return d.names != nil || d.ids != nil && !d.idsAreRows }

// Fields returns up to most of a point's source cells, features last.
func (d *Data) Fields(point, most int) []Field {
	var fields []Field
	for _, features := range []bool{false, true} {
		for i, c := range d.Columns {
			if len(fields) >= most {
				return fields
			}
			if (c.Role == RoleFeature || c.Role == RoleVector) == features {
				fields = append(fields, Field{c.Name, d.source.columns[i].cell(d.Row(point))})
			}
		}
	}
	return fields
}

// Numeric returns one source column, by name or number, with a finite value for
// every point. Where a vector column is the features, a number picks one of its
// dimensions.
func (d *Data) Numeric(column string) ([]float64, error) {
	c, err := d.numericColumn(column)
	if err != nil {
		return nil, err
	}
	values := make([]float64, d.Len())
	for point := range values {
		row := d.Row(point)
		values[point] = c.number(row)
		if math.IsNaN(values[point]) || math.IsInf(values[point], 0) {
			return nil, fmt.Errorf("column %s has no number in row %d", quote(column), row)
		}
	}
	return values, nil
}

func (d *Data) numericColumn(name string) (*column, error) {
	if number, err := strconv.Atoi(name); err == nil && d.source.named(name) < 0 {
		vector := slices.IndexFunc(d.Columns, func(c Column) bool { return c.Role == RoleVector })
		if vector >= 0 && number >= 0 && number < d.source.columns[vector].width {
			dimension := *d.source.columns[vector]
			dimension.first += number
			return &dimension, nil
		}
	}
	i, err := d.source.find(name)
	if err != nil {
		return nil, err
	}
	if c := d.source.columns[i]; !c.numeric() || c.kind == vectors {
		return nil, fmt.Errorf("column %s does not hold one number a row", quote(name))
	}
	return d.source.columns[i], nil
}

// Bytes is the memory that the data holds.
func (d *Data) Bytes() int64 {
	size := d.Points.Bytes() + 4*int64(len(d.rows))
	if d.Graph != nil {
		size += d.Graph.Arcs.Bytes()
	}
	if d.Labels != nil {
		size += 4 * int64(len(d.Labels.Of))
	}
	counted := map[any]bool{storage(d.Points): true}
	for _, c := range append([]*column{d.names, d.classes}, d.source.columns...) {
		switch {
		case c == nil || counted[c]:
		case c.values == nil:
			size += c.text.bytes() + 8*int64(len(c.integers))
		case !counted[storage(*c.values)]:
			counted[storage(*c.values)] = true
			size += c.values.Bytes()
		}
		counted[c] = true
	}
	return size
}

// storage identifies the array behind a matrix.
func storage(m matrix.Dense) any {
	switch {
	case len(m.F32) > 0:
		return &m.F32[0]
	case len(m.F64) > 0:
		return &m.F64[0]
	}
	return nil
}
