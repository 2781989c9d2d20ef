package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"knnrank/compute/dataset/internal/decimal"
	"knnrank/compute/words"
)

// members is a JSON object, in the order of its text.
type members struct {
	keys   []string
	values []gjson.Result
}

func membersOf(object gjson.Result) members {
	var m members
	object.ForEach(func(key, value gjson.Result) bool {
		m.keys, m.values = append(m.keys, key.String()), append(m.values, value)
		return true
	})
	return m
}

func (m members) all(test func(gjson.Result) bool) bool {
	return len(m.values) > 0 && !slices.ContainsFunc(m.values, func(value gjson.Result) bool { return !test(value) })
}

func (m members) numbered() bool {
	return !slices.ContainsFunc(m.keys, func(key string) bool { _, whole := decimal.Whole(key); return !whole })
}

func (m members) has(kind gjson.Type) bool {
	return slices.ContainsFunc(m.values, func(value gjson.Result) bool { return value.Type == kind })
}

// readJSONObject reads a table that is one object: every orientation of pandas,
// a list for each column, a vector for each name, or rows under some key.
func (j *job) readJSONObject(object gjson.Result) (*table, error) {
	g := &grid{place: func(row int) string { return "row " + strconv.Itoa(row) }}
	outer := membersOf(object)
	if outer.all(gjson.Result.IsObject) {
		// pandas writes a column under each key, unless told otherwise. A row shows by
		// its mixed types, or by going under a number.
		inner := membersOf(outer.values[0])
		byRow := !inner.numbered() && (outer.numbered() || inner.has(gjson.String) && (inner.has(gjson.Number) || inner.has(gjson.JSON)))
		return j.readKeyed(g, outer, byRow)
	}
	if !object.Get("columns").IsArray() && outer.all(gjson.Result.IsArray) && !outer.values[0].Get("0").IsObject() {
		const mostColumns = 32
		length := int(outer.values[0].Get("#").Int())
		onlyNumbers := outer.all(func(list gjson.Result) bool { return list.Get("0").Type == gjson.Number })
		if !onlyNumbers || len(outer.keys) <= min(length, mostColumns) {
			return j.readKeyed(g, outer, false)
		}
		cells := make([]string, 0, 2*len(outer.keys))
		for i, name := range outer.keys {
			cells = append(cells, name, outer.values[i].Raw)
		}
		return j.readCells(g, []string{"name", "vector"}, cells)
	}

	rows := object.Get("data")
	if !rows.IsArray() { // take the longest array
		for _, value := range outer.values {
			if value.IsArray() && len(value.Raw) > len(rows.Raw) {
				rows = value
			}
		}
	}
	if !rows.IsArray() {
		return nil, errors.New("its JSON object holds no table: give an array of rows, or JSON Lines")
	}
	if names := object.Get("columns"); names.IsArray() {
		var header []string
		for _, name := range names.Array() {
			header = append(header, name.String())
		}
		g.columns = namedColumns(header)
	}
	spans, _, err := j.splitValues(rows.Raw, span{1, len(rows.Raw) - 1})
	if err != nil {
		return nil, err
	}
	g.place = func(at int) string { return "row " + strconv.Itoa(rowAt(spans, at)) }
	return j.readJSONRows(g, rows.Raw, spans)
}

// readKeyed reads columns that hold rows or, byRow, rows that hold columns. The
// keys of the rows are their index.
func (j *job) readKeyed(g *grid, outer members, byRow bool) (*table, error) {
	var rows, columns distinct
	columns.add("")
	type entry struct {
		row, column int
		text        string
	}
	var entries []entry
	for i, outerKey := range outer.keys {
		inner := membersOf(outer.values[i])
		if i > 0 && outer.values[i].IsArray() && len(inner.keys) != len(rows.names) {
			return nil, fmt.Errorf("%s has %s, and %s has %d", quote(outerKey), words.Count(len(inner.keys), "value"), quote(outer.keys[0]), len(rows.names))
		}
		for k, innerKey := range inner.keys {
			row, column := innerKey, outerKey
			if byRow {
				row, column = column, row
			}
			entries = append(entries, entry{rows.add(row), columns.add(column), jsonCell(inner.values[k])})
		}
		if err := j.ctx.Err(); err != nil {
			return nil, err
		}
	}
	width := len(columns.names)
	if len(rows.names)*width > 16*len(entries) {
		return nil, errFewKeys
	}
	cells := make([]string, len(rows.names)*width)
	for _, e := range entries {
		cells[e.row*width], cells[e.row*width+e.column] = rows.names[e.row], e.text
	}
	return j.readCells(g, columns.names, cells)
}

// readCells reads cells that are given row after row.
func (j *job) readCells(g *grid, names, cells []string) (*table, error) {
	g.columns = namedColumns(names)
	width := len(names)
	const rowsEach = 256
	for first := 0; first < len(cells)/width; first += rowsEach {
		end := min(first+rowsEach, len(cells)/width)
		g.pieces = append(g.pieces, piece{end - first, func(visit func(at int, cells []string) error) error {
			for row := first; row < end; row++ {
				if err := visit(row, cells[row*width:][:width]); err != nil {
					return err
				}
			}
			return nil
		}})
	}
	return j.loadGrid(g)
}
