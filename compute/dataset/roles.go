package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"knnrank/compute/dataset/internal/decimal"
)

// key is a column's name as the rules see it: in lower case, and without the path
// of a nested field.
func (c *column) key() string { return keyOf(c.name) }

func keyOf(name string) string { return strings.ToLower(name[strings.LastIndexByte(name, '.')+1:]) }

// stem is a column's name without what a merge or a repeated name added: _x, .y or .1.
func (c *column) stem() string {
	for _, suffix := range []string{"_x", "_y", ".x", ".y", " x", " y"} {
		if at := len(c.name) - len(suffix); at > 0 && strings.EqualFold(c.name[at:], suffix) {
			return c.name[:at]
		}
	}
	if stem, cut := strings.CutSuffix(strings.TrimRight(c.name, digits), "."); cut && stem != "" && !strings.HasSuffix(stem, ".") {
		return stem
	}
	return c.name
}

// isIndex recognises the row index that pandas or R writes. It goes by the whole
// name, since R writes "body mass index" as body.mass.index.
func (c *column) isIndex() bool {
	name := strings.ToLower(c.name)
	return c.index || name == "index" || name == "level_0" || strings.HasPrefix(name, "unnamed: 0") || strings.HasPrefix(name, "__index_level_")
}

// isID recognises id, user_id, userId and their like, but not "fluid" or "GRID".
func (c *column) isID() bool {
	name := c.stem()
	key := keyOf(name)
	if at := len(name) - len("Id"); at > 0 && (name[at:] == "Id" || name[at:] == "ID") && 'a' <= name[at-1] && name[at-1] <= 'z' {
		return true
	}
	return key == "id" || key == "ids" || strings.HasSuffix(key, "_id") || strings.HasSuffix(key, " id")
}

func (c *column) isClass() bool {
	return c.class || slices.Contains([]string{"label", "labels", "class", "target", "cluster"}, c.key())
}

func (c *column) isName() bool {
	key := c.key()
	return key == "name" || c.kind == prose && slices.Contains([]string{"names", "title", "word", "words"}, key)
}

func (c *column) hasKnownName() bool {
	return !c.unnamed && (c.isIndex() || c.isID() || c.isClass() || c.isName())
}

// wanted returns the columns that a reader should load as numbers. It needs only
// names and kinds, so it comes before any cell is loaded.
func (t *table) wanted(o Options) ([]*column, error) {
	if edges, ok := t.asEdgeList(o); ok {
		return edges.numeric(), nil
	}
	return t.features(o)
}

// features applies the column rules.
func (t *table) features(o Options) ([]*column, error) {
	if len(o.Columns) > 0 {
		return t.requested(o.Columns)
	}
	taken := map[*column]bool{}
	for _, name := range []string{o.Names, o.Labels} {
		if i, err := t.find(name); name != "" && err == nil {
			taken[t.columns[i]] = true
		}
	}
	var scalars, lists, truths []*column
	for _, c := range t.columns {
		switch {
		case taken[c]:
		case c.kind == vectors:
			lists = append(lists, c)
		case !c.numeric() || c.index || c.hasKnownName() || c.isCode():
		case c.kind == numbers:
			scalars = append(scalars, c)
		default:
			truths = append(truths, c)
		}
	}
	switch {
	case len(lists) > 1:
		return nil, fmt.Errorf("there are several sets of vectors (%s): choose one with --columns", listed(lists))
	case len(lists) == 1:
		return lists, nil
	case len(scalars) > 0:
		return scalars, nil
	case len(truths) > 0:
		return truths, nil
	case slices.ContainsFunc(t.columns, func(c *column) bool { return c.kind == numbers }):
		return nil, errors.New("its only numeric columns are ids, codes, names or labels: choose features with --columns")
	}
	return nil, errNoNumbers
}

var errNoNumbers = errors.New("it has no numeric columns")

// requested resolves --columns. Each entry is a name, a number, or a range of
// numbers such as 2-5.
func (t *table) requested(names []string) ([]*column, error) {
	var chosen []*column
	seen := map[*column]bool{}
	for _, name := range names {
		first, last, err := t.span(name)
		if err != nil {
			return nil, err
		}
		for _, c := range t.columns[first : last+1] {
			if !c.numeric() {
				return nil, fmt.Errorf("column %s is not numeric", quote(c.name))
			}
			if seen[c] {
				return nil, fmt.Errorf("column %s is chosen twice", quote(c.name))
			}
			seen[c] = true
			chosen = append(chosen, c)
		}
	}
	return chosen, nil
}

func (t *table) span(name string) (first, last int, err error) {
	if first, err = t.find(name); err == nil {
		return first, first, nil
	}
	from, to, _ := strings.Cut(strings.TrimSpace(name), "-")
	first, badFirst := strconv.Atoi(from)
	last, badLast := strconv.Atoi(to)
	if badFirst != nil || badLast != nil || first > last || last >= len(t.columns) {
		return 0, 0, err
	}
	return first, last, nil
}

// firstUnused returns the first column without a role that passes a test, trying
// the tests in order.
func (d *Data) firstUnused(role Role, tests ...func(*column) bool) *column {
	for _, test := range tests {
		for i, c := range d.source.columns {
			// Ids that the user also wants as names or labels are still the ids to merge by.
			alsoID := role == RoleID && (d.Columns[i].Role == RoleName || d.Columns[i].Role == RoleLabel)
			if (d.Columns[i].Role == RoleUnused || alsoID) && c.kind != blank && c.kind != vectors && test(c) {
				if !alsoID {
					d.Columns[i].Role = role
				}
				return c
			}
		}
	}
	return nil
}

// chooseText finds ids, and whichever of names and labels the user did not give.
func (d *Data) chooseText() {
	d.ids = d.firstUnused(RoleID,
		func(c *column) bool { return c.key() == "id" },
		func(c *column) bool { return c.isID() && !c.repeats(d.InputRows) },
		(*column).isIndex, (*column).isID,
		func(c *column) bool { return c.padded && !c.repeats(d.InputRows) })
	if d.names == nil {
		d.names = d.firstUnused(RoleName, (*column).isName)
	}
	if d.classes == nil {
		d.classes = d.firstUnused(RoleLabel, (*column).isClass,
			func(c *column) bool { return c.kind == prose && c.repeats(d.InputRows) })
	}
	if d.names == nil {
		d.names = d.firstUnused(RoleName, func(c *column) bool { return c.kind == prose && !c.repeats(d.InputRows) })
	}
}

// repeats reports whether the cells look like classes: in an even sample, each
// value occurs twice or more on average.
func (c *column) repeats(rows int) bool {
	const sample = 2000
	seen, filled := map[string]bool{}, 0
	for i := range min(rows, sample) {
		if cell := c.cell(i * rows / min(rows, sample)); cell != "" {
			seen[cell] = true
			filled++
		}
	}
	return 2*len(seen) <= filled
}

// isRowNumbers reports whether the cells are 0, 1, 2 …, which name nothing.
func (c *column) isRowNumbers(rows int) bool {
	for row := range rows {
		if c.integers != nil && c.integers[row] == int64(row) {
			continue
		}
		if number, whole := decimal.Whole(c.cell(row)); !whole || number != row {
			return false
		}
	}
	return true
}
