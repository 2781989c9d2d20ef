package dataset

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"knnrank/compute/dataset/internal/decimal"
)

// edgeList is the columns of a table that lists arcs.
type edgeList struct {
	source, target, value *column   // value is nil if every arc weighs 1
	unused                []*column // any others, but for an index
}

// edgeEnds finds the two columns that name the ends of arcs.
func edgeEnds(columns []*column) (source, target *column, ok bool) {
	find := func(key string) int {
		return slices.IndexFunc(columns, func(c *column) bool { return strings.EqualFold(c.name, key) })
	}
	for _, pair := range [][2]string{{"source", "target"}, {"src", "dst"}, {"from", "to"}} {
		if i, k := find(pair[0]), find(pair[1]); i >= 0 && k >= 0 {
			return columns[i], columns[k], true
		}
	}
	return nil, nil, false
}

// saidBy returns what a column's name says of its values.
func saidBy(c *column) GraphValues {
	switch c.key() {
	case "weight", "weights", "similarity", "affinity", "probability":
		return Weights
	case "distance", "distances", "dist":
		return Distances
	case "squared", "squared_distance", "sqeuclidean":
		return Squared
	}
	return ""
}

// asEdgeList recognises an edge list by its header or, if the user says that the
// file is a graph, by having two or three columns. A table of points can have a
// "source" and a "target" too, but then it has several features.
func (t *table) asEdgeList(o Options) (edgeList, bool) {
	columns := slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool { return c.isIndex() || c.kind == blank && c.unnamed })
	if len(o.Columns) > 0 || slices.ContainsFunc(columns, func(c *column) bool { return c.kind == vectors }) {
		return edgeList{}, false
	}
	source, target, named := edgeEnds(columns)
	if !named {
		if o.Graph == "" || len(columns) < 2 || len(columns) > 3 || columns[0].values != nil && columns[0].unnamed {
			return edgeList{}, false
		}
		source, target = columns[0], columns[1]
	}
	values := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return c == source || c == target || c.kind != numbers || c.isID() || c.isCode() })
	edges := edgeList{source: source, target: target}
	if len(values) > 1 && o.Graph != "" {
		if at := slices.IndexFunc(values, func(c *column) bool { return saidBy(c) == o.Graph || c.key() == "value" }); at >= 0 {
			values = values[at : at+1]
		}
	}
	if len(values) == 1 {
		edges.value = values[0]
	}
	edges.unused = slices.DeleteFunc(columns, func(c *column) bool { return c == source || c == target || c == edges.value })
	return edges, len(values) <= 1
}

// mayListArcs reports whether a table that asEdgeList turned down for its several
// numeric columns has two like ends and a column that is named as their value.
func (e edgeList) mayListArcs() bool {
	return e.source != nil && e.source.kind == e.target.kind &&
		slices.ContainsFunc(e.unused, func(c *column) bool { return c.kind == numbers && saidBy(c) != "" })
}

// mayListPoints reports whether the ends are more like a point's own values, as in
// "name,from,to" with years: they are fractions, or no arc leads on to another and
// the columns are not just those of an edge list.
func (e edgeList) mayListPoints(arcs *arcList, n int) bool {
	for row := range min(len(arcs.values), 100) {
		for _, end := range []*column{e.source, e.target} {
			if _, fraction := math.Modf(end.number(row)); end.kind == numbers && math.Abs(fraction) > 0 {
				return true
			}
		}
	}
	if e.source.kind == e.target.kind && (e.source.kind != numbers || len(e.unused) == 0) {
		return false
	}
	isSource := make([]bool, n)
	for _, point := range arcs.sources {
		isSource[point] = true
	}
	return !slices.ContainsFunc(arcs.targets, func(point int32) bool { return isSource[point] })
}

func (e edgeList) ambiguous() error {
	return fmt.Errorf("with columns %s and %s, its rows could be arcs or points: give --graph weights, distances or squared for arcs, or --columns for points",
		plain(e.source.name), plain(e.target.name))
}

// note says which columns were used for what.
func (e edgeList) note() string {
	note := fmt.Sprintf("Arcs: column %s to column %s.", plain(e.source.name), plain(e.target.name))
	if e.value != nil {
		note += fmt.Sprintf(" Values: column %s.", plain(e.value.name))
	}
	if len(e.unused) > 0 {
		note += fmt.Sprintf(" Not used: %s.", listed(e.unused))
	}
	return note
}

func (e edgeList) numeric() []*column {
	if e.value == nil {
		return nil
	}
	return []*column{e.value}
}

// readEdges replaces a table of arcs with the table of their points.
func (j *job) readEdges(t *table, e edgeList) error {
	if err := checkGraphShape(1, 1, t.rows); err != nil {
		return err
	}
	arcs := &arcList{sources: make([]int32, t.rows), targets: make([]int32, t.rows), values: make([]float64, t.rows)}
	arcs.stamp.Values = Weights
	if e.value != nil {
		arcs.stamp.Values = saidBy(e.value)
	}
	for row := range arcs.values {
		if arcs.values[row] = 1; e.value != nil {
			arcs.values[row] = e.value.number(row)
		}
	}
	n, unseen := e.byNumber(arcs)
	t.columns, t.notes = nil, append(t.notes, e.note())
	if unseen > 0 {
		t.notes = append(t.notes, fmt.Sprintf("Points are numbered from 0 to %d; %d of those numbers are in no arc.", n-1, unseen))
	}
	if n == 0 {
		names, err := j.byAppearance(e, arcs)
		if err != nil {
			return err
		}
		n, t.columns = names.len(), endsColumn(names)
	}
	if j.Graph == "" && e.mayListPoints(arcs, n) {
		return e.ambiguous()
	}
	t.rows, t.arcs = n, arcs
	return checkGraphShape(n, n, len(arcs.values))
}

// endsColumn describes a graph's points by the ids that its arcs give them.
func endsColumn(ids texts) []*column {
	return []*column{{name: "id", kind: prose, text: ids, ends: true}}
}

// byNumber takes the ends of the arcs as row numbers, and returns how many points
// that makes and how many of them are in no arc. It returns 0 points if the ends
// are not whole numbers, or are too sparse to be anything but ids.
func (e edgeList) byNumber(arcs *arcList) (n, unseen int) {
	const sparsest = 10
	limit := min(MaxPoints, 2*sparsest*len(arcs.values))
	for row := range arcs.values {
		source, isNumber := wholeCell(e.source, row)
		target, bothNumbers := wholeCell(e.target, row)
		if n = max(n, source+1, target+1); !isNumber || !bothNumbers || n > limit {
			return 0, 0
		}
		arcs.sources[row], arcs.targets[row] = int32(source), int32(target)
	}
	seen := make([]bool, n)
	for row := range arcs.values {
		seen[arcs.sources[row]], seen[arcs.targets[row]] = true, true
	}
	for _, occurs := range seen {
		if !occurs {
			unseen++
		}
	}
	if (n-unseen)*sparsest < n {
		return 0, 0
	}
	return n, unseen
}

// wholeCell reads a point's number, which NumPy writes as 1.000e+00.
func wholeCell(c *column, row int) (int, bool) {
	cell := c.cell(row)
	if value, ok := decimal.Whole(cell); ok || !strings.Contains(cell, ".") {
		return value, ok
	}
	value := c.number(row)
	return int(value), value >= 0 && value < MaxPoints && value == float64(int(value))
}

// byAppearance numbers the points as they first occur, and returns their names.
func (j *job) byAppearance(e edgeList, arcs *arcList) (texts, error) {
	var points distinct
	var names texts
	for row := range arcs.values {
		source, target := e.source.cell(row), e.target.cell(row)
		if source == "" || target == "" {
			return names, fmt.Errorf("the arc in row %d lacks one of its ends", row)
		}
		if row%4096 == 0 && j.ctx.Err() != nil {
			return names, j.ctx.Err()
		}
		arcs.sources[row], arcs.targets[row] = int32(points.add(source)), int32(points.add(target))
	}
	for _, name := range points.names {
		names.add(name)
	}
	return names, nil
}
