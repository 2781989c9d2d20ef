package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"knnrank/compute/words"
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
		d.Columns[i] = Column{Name: c.name, Role: RoleUnused, Numeric: c.numeric()}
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
	case graph.leftOut != nil:
		leftOut, err = d.leaveOutAsExported()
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
	d.Notes = slices.Concat(d.roleNotes(), t.notes, d.codeNotes(), leftOut, d.Labels.lookalikes())
	return d, nil
}

var errNoRows = errors.New("it has no rows of data")

// leaveOutAsExported drops the rows that a graph has only to keep the numbers of
// the others. As lone points they would take a share of PageRank.
func (d *Data) leaveOutAsExported() ([]string, error) {
	whole, absent := d.Graph, make([]bool, d.InputRows)
	for _, row := range whole.leftOut {
		if row >= 0 && int(row) < len(absent) {
			absent[row] = true
		}
	}
	for row := range absent {
		if !absent[row] {
			d.rows = append(d.rows, int32(row))
		}
	}
	if d.Graph = whole.induced(d.rows); len(d.Graph.Arcs.Index) != len(whole.Arcs.Index) {
		return nil, errors.New("it has arcs at rows that it says were left out")
	}
	d.Graph.leftOut = nil
	return []string{fmt.Sprintf("Left out %s, as when the graph was made.", words.Count(d.InputRows-d.Len(), "row"))}, nil
}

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
	var incomplete []int32
	if !d.source.finite {
		if incomplete, err = incompleteRows(ctx, d.Points); err != nil {
			return nil, err
		}
	}
	var notes []string
	if len(incomplete) > 0 {
		where := worstColumn(features, d.Points, incomplete)
		if len(incomplete) == d.InputRows {
			return nil, fmt.Errorf("every row has a missing or non-finite value, %s: choose features with --columns", where)
		}
		notes = append(notes, fmt.Sprintf("Left out %s with a missing or non-finite value, %s; the first is row %d.",
			words.Count(len(incomplete), "row"), where, incomplete[0]))
		d.leaveOut(incomplete)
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
