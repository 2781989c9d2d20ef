package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"

	"knnrank/compute/dataset/internal/decimal"
	"knnrank/compute/dataset/internal/pages"
	"knnrank/compute/internal/memory"
)

func (j *job) readParquet(in content) (t *table, err error) {
	defer func() {
		// The library trusts parts of a page, such as its dictionary indices.
		if cause := recover(); cause != nil {
			t, err = nil, fmt.Errorf("%w (%v)", pages.ErrDamaged, cause)
		}
	}()
	file, err := pages.Open(j.ctx, in, in.Size())
	if err != nil {
		return nil, err
	}
	if file.Rows == 0 {
		return nil, errNoRows
	}
	if err := checkShape(file.Rows, 1, 8); err != nil {
		return nil, err
	}
	t = &table{rows: file.Rows}
	leaves := map[*column]*pages.Leaf{}
	indexes := pandasIndexes(file.File)
	for _, leaf := range file.Leaves {
		c, err := describeLeaf(leaf)
		if err != nil {
			return nil, err
		}
		c.index = slices.Contains(indexes, c.name)
		t.columns, leaves[c] = append(t.columns, c), leaf
	}
	features, err := t.wanted(j.Options)
	if err != nil {
		return nil, err
	}
	step := j.meter(len(t.columns)*file.Rows, 1)
	if t.finite, err = j.loadLeafNumbers(file, features, leaves, step); err != nil {
		return nil, err
	}
	// Other floats stay numbers too. Whole numbers may be ids, so they keep every digit.
	floats := slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool {
		return c.values != nil || c.kind != numbers || !leaves[c].Float()
	})
	if _, err := j.loadLeafNumbers(file, floats, leaves, step); err != nil {
		return nil, err
	}
	others := slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool { return c.values != nil || leaves[c].Repeated() })
	size := int64(0)
	for _, c := range others {
		size += 24*int64(t.rows) + 2*leaves[c].Bytes
	}
	if err := memory.Check("the text columns", size); err != nil {
		return nil, err
	}
	return t, j.each(len(others), func(_, i int) (err error) {
		defer step(file.Rows)
		c := others[i]
		if c.integers, err = leaves[c].Integers(); err == nil && c.integers == nil {
			c.text.buffer, c.text.ends, err = leaves[c].Texts()
		}
		return err
	})
}

// pandasIndexes names the columns that hold a pandas index.
func pandasIndexes(file *parquet.File) []string {
	var names []string
	metadata, _ := file.Lookup("pandas")
	for _, index := range gjson.Get(metadata, "index_columns").Array() {
		names = append(names, index.Str)
	}
	return names
}

func describeLeaf(leaf *pages.Leaf) (*column, error) {
	c := &column{name: strings.Join(leaf.Name(), "."), kind: prose}
	switch {
	case leaf.Empty():
		c.kind = blank
	case leaf.Boolean() && !leaf.Repeated():
		c.style = decimal.Truth
	case !leaf.Numeric() && !leaf.Boolean():
	case !leaf.Repeated():
		c.kind = numbers
	default:
		counted, err := leaf.Lengths()
		if err != nil {
			return nil, err
		}
		c.kind, c.width = (&census{lengths: counted}).kind()
	}
	if leaf.Repeated() && c.kind == prose {
		c.kind = blank
	}
	return c, nil
}
