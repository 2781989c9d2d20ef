package dataset

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"knnrank/compute/words"
)

var errFewKeys = errors.New("its rows have too few keys in common to be a table")

// eachField visits the cells of a row. Nested objects give dotted names, and the
// cells of an array have no names.
func eachField(row gjson.Result, prefix string, visit func(name string, value gjson.Result)) {
	const deepest = 4
	row.ForEach(func(key, value gjson.Result) bool {
		if value.IsObject() && key.Type == gjson.String && strings.Count(prefix, ".") < deepest {
			eachField(value, prefix+key.Str+".", visit)
		} else {
			visit(prefix+key.Str, value)
		}
		return true
	})
}

// jsonCell is a value's text. A number keeps its digits.
func jsonCell(value gjson.Result) string {
	if value.Type == gjson.String || value.Type == gjson.Null {
		return strings.TrimSpace(value.Str)
	}
	return value.Raw
}

// readJSONRows reads rows that are objects, or else all arrays or single values.
func (j *job) readJSONRows(g *grid, text string, rows []span) (*table, error) {
	if len(rows) == 0 {
		return nil, errNoRows
	}
	var runs [][]span
	for start, i := 0, 0; i < len(rows); i++ {
		if rows[i].end-rows[start].start >= pieceBytes || i == len(rows)-1 {
			runs, start = append(runs, rows[start:i+1]), i+1
		}
	}
	keyed := text[rows[0].start] == '{'
	names, err := j.jsonNames(text, runs, keyed)
	if err != nil {
		return nil, err
	}
	if !keyed {
		names = make([]string, len(rows[0].parse(text).Array()))
	}
	if len(names) == 0 {
		return nil, errNoNumbers
	}
	if len(names)*len(rows) > 4*len(text) {
		return nil, errFewKeys
	}
	position := map[string]int{}
	for i, name := range names {
		position[name] = i
	}
	if len(g.columns) != len(names) {
		g.columns = namedColumns(names)
	}
	for _, run := range runs {
		g.pieces = append(g.pieces, piece{len(run), func(visit func(at int, cells []string) error) error {
			cells := make([]string, len(names))
			for _, s := range run {
				row := s.parse(text)
				if row.IsObject() != keyed {
					return fmt.Errorf("%s is not of the same form as the first row", g.place(s.start))
				}
				if clear(cells); keyed {
					eachField(row, "", func(name string, value gjson.Result) { cells[position[name]] = jsonCell(value) })
				} else {
					cells = cells[:0]
					eachField(row, "", func(_ string, value gjson.Result) { cells = append(cells, jsonCell(value)) })
				}
				if len(cells) != len(names) {
					return fmt.Errorf("%s has %s, and the first row has %d", g.place(s.start), words.Count(len(cells), "value"), len(names))
				}
				if err := visit(s.start, cells); err != nil {
					return err
				}
			}
			return nil
		}})
	}
	return j.loadGrid(g)
}

// jsonNames checks every row, and returns their keys in order of appearance.
func (j *job) jsonNames(text string, runs [][]span, keyed bool) ([]string, error) {
	found := make([]distinct, len(runs))
	step := j.meter(len(runs), 0.5)
	err := j.each(len(runs), func(_, i int) error {
		defer step(1)
		for _, s := range runs[i] {
			if err := checkJSON(text, s); err != nil {
				return err
			}
			if keyed {
				eachField(s.parse(text), "", func(name string, _ gjson.Result) { found[i].add(name) })
			}
		}
		return nil
	})
	var all distinct
	for _, some := range found {
		for _, name := range some.names {
			all.add(name)
		}
	}
	return all.names, err
}
