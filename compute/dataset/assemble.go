package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/matrix"
)

// With applies Names, Labels and Columns to built-in data.
func (d *Data) With(o Options) (*Data, error) {
	if o.Names == "" && o.Labels == "" && len(o.Columns) == 0 {
		return d, nil
	}
	changed, err := assemble(context.Background(), d.source, d.Graph, o)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.Name, err)
	}
	changed.Name, changed.DefaultK = d.Name, d.DefaultK
	return changed, nil
}

// assemble gives every column of a loaded table its role. A table that comes
// with a graph only describes the graph's points.
func assemble(ctx context.Context, t *table, graph *Imported, o Options) (*Data, error) {
	d := &Data{Graph: graph, InputRows: t.rows, source: t, Columns: make([]Column, len(t.columns))}
	for i, c := range t.columns {
		d.Columns[i] = Column{Name: c.name, Role: RoleUnused, Numeric: c.kind == numbers || c.kind == vectors}
	}
	var leftOut []string
	var err error
	switch {
	case t.rows == 0:
		err = errNoRows
	case graph == nil:
		leftOut, err = d.takeFeatures(ctx, o)
	case len(o.Columns) > 0:
		err = errors.New("it is a graph, and has no columns to choose")
	}
	if err != nil {
		return nil, err
	}
	if d.names, err = d.given(ctx, o.Names, RoleName, o); err != nil {
		return nil, err
	}
	if d.classes, err = d.given(ctx, o.Labels, RoleLabel, o); err != nil {
		return nil, err
	}
	d.chooseText()
	d.idsAreRows = d.ids != nil && d.ids.isRowNumbers(t.rows)
	d.Labels = d.encodeLabels()
	for _, name := range o.Keep {
		if _, err := d.numericColumn(name); err != nil {
			return nil, err
		}
	}
	d.Notes = slices.Concat(d.roleNotes(), t.notes, leftOut)
	return d, nil
}

var errNoRows = errors.New("it has no rows of data")

// takeFeatures sets the points, and returns a note if rows were left out.
func (d *Data) takeFeatures(ctx context.Context, o Options) ([]string, error) {
	features, err := d.source.features(o)
	if err != nil {
		return nil, err
	}
	roles := map[*column]Role{}
	for _, c := range features {
		roles[c] = RoleFeature
		if c.kind == vectors {
			roles[c] = RoleVector
		}
	}
	for i, c := range d.source.columns {
		d.Columns[i].Role = cmp.Or(roles[c], RoleUnused)
	}
	d.Features = featureNames(features)
	if d.Points, err = gather(ctx, features, d.InputRows); err != nil {
		return nil, err
	}
	incomplete, err := incompleteRows(ctx, d.Points)
	if err != nil {
		return nil, err
	}
	var notes []string
	if len(incomplete) > 0 {
		where := worstColumn(features, d.Points, incomplete)
		if len(incomplete) == d.InputRows {
			return nil, fmt.Errorf("every row has a missing or non-finite value, %s: choose features with --columns", where)
		}
		notes = append(notes, fmt.Sprintf("Left out %s with a missing or non-finite value, %s; the first is row %d.",
			count(len(incomplete), "row"), where, incomplete[0]))
		if err := d.leaveOut(incomplete); err != nil {
			return nil, err
		}
	}
	d.CosineHint = (features[0].kind == vectors || features[0].unnamed) && lengthsVary(d.Points)
	return notes, nil
}

func featureNames(features []*column) []string {
	var names []string
	for _, c := range features {
		if c.unnamed || c.kind == vectors {
			return nil
		}
		names = append(names, c.name)
	}
	return names
}

// checkShape refuses a matrix that is past the limits or would not fit.
func checkShape(rows, cols, bytesEach int) error {
	if rows > MaxPoints {
		return fmt.Errorf("it has %d points, and the limit is %d", rows, MaxPoints)
	}
	if cols > MaxDimensions {
		return fmt.Errorf("it has %d dimensions, and the limit is %d", cols, MaxDimensions)
	}
	return memory.Check(fmt.Sprintf("a table of %d × %d values", rows, cols), int64(rows)*int64(cols)*int64(bytesEach))
}

// allocate makes a matrix of float64 if wide, else of float32.
func allocate(rows, cols int, wide bool) (*matrix.Dense, error) {
	m := &matrix.Dense{Rows: rows, Cols: cols}
	size := 4
	if wide {
		size = 8
	}
	if err := checkShape(rows, cols, size); err != nil {
		return nil, err
	}
	if wide {
		m.F64 = make([]float64, rows*cols)
	} else {
		m.F32 = make([]float32, rows*cols)
	}
	return m, nil
}

// set stores a value at a position of the flattened matrix.
func set(m *matrix.Dense, at int, value float64) {
	if m.F32 != nil {
		m.F32[at] = float32(value)
	} else {
		m.F64[at] = value
	}
}

// rowsPerPiece sizes parallel work on a matrix at about 64,000 values a piece.
func rowsPerPiece(cols int) int { return max(1, 1<<16/max(cols, 1)) }

// gather returns the features as one matrix: the reader's own if they fill it.
func gather(ctx context.Context, features []*column, rows int) (matrix.Dense, error) {
	shared, width, wide := features[0].values, 0, false
	for _, c := range features {
		if c.values != shared || c.first != width {
			shared = nil
		}
		width += max(c.width, 1)
		wide = wide || c.values == nil || c.values.F32 == nil
	}
	if shared != nil && shared.Cols == width {
		return *shared, nil
	}
	points, err := allocate(rows, width, wide)
	if err != nil {
		return matrix.Dense{}, err
	}
	return *points, parallel.For(ctx, rows, rowsPerPiece(width), func(_, lo, hi int) {
		for row := lo; row < hi; row++ {
			at := row * width
			for _, c := range features {
				set(points, at, c.number(row))
				for j := 1; j < c.width; j++ {
					set(points, at+j, c.values.At(row, c.first+j))
				}
				at += max(c.width, 1)
			}
		}
	})
}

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
		parts = append(parts, fmt.Sprintf("Features: %s (%s).", listed(features), count(d.Points.Cols, "dimension")))
	case len(features) == 0:
	case d.Features == nil && len(features) == len(d.Columns):
		parts = append(parts, fmt.Sprintf("Features: all %s.", count(len(features), "column")))
	default:
		parts = append(parts, fmt.Sprintf("Features: %s (%s).", listed(features), count(len(features), "column")))
	}
	for _, use := range []struct {
		title  string
		column *column
	}{{"Ids", d.ids}, {"Names", d.names}, {"Labels", d.classes}} {
		if use.column != nil && use.column.unnamed {
			parts = append(parts, fmt.Sprintf("%s: column %s.", use.title, use.column.name))
		} else if use.column != nil {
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
