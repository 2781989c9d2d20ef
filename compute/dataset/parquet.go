package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"

	"knnrank/compute/dataset/internal/decimal"
	"knnrank/compute/dataset/internal/pages"
	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/matrix"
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
	step := j.meter(len(t.columns)*len(file.Groups), 1)
	if err := j.loadLeafNumbers(file, features, leaves, step); err != nil {
		return nil, err
	}
	// Other floats stay numbers too. Whole numbers may be ids, so they keep every digit.
	floats := slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool {
		return c.values != nil || c.kind != numbers || !leaves[c].Float()
	})
	if err := j.loadLeafNumbers(file, floats, leaves, step); err != nil {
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
		defer step(len(file.Groups))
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

// loadLeafNumbers loads columns into one matrix.
func (j *job) loadLeafNumbers(file *pages.File, columns []*column, leaves map[*column]*pages.Leaf, step func(n int)) error {
	if len(columns) == 0 {
		return nil
	}
	wide := slices.ContainsFunc(columns, func(c *column) bool { return leaves[c].Wide() })
	values, err := share(columns, file.Rows, wide)
	if err != nil {
		return err
	}
	// A task is one row group of a vector column, or of a few neighbouring plain ones.
	var batches [][]*column
	atOnce := min(columnsAtOnce, max(len(columns)/4, 1))
	for i, c := range columns {
		if last := len(batches) - 1; i > 0 && c.width == 1 && columns[i-1].width == 1 && len(batches[last]) < atOnce {
			batches[last] = append(batches[last], c)
		} else {
			batches = append(batches, []*column{c})
		}
	}
	if wide {
		return loadBatches(j, file, batches, leaves, values, values.F64, step)
	}
	return loadBatches(j, file, batches, leaves, values, values.F32, step)
}

func loadBatches[T float32 | float64](j *job, file *pages.File, batches [][]*column, leaves map[*column]*pages.Leaf, m *matrix.Dense, values []T, step func(n int)) error {
	scratch := make([][]T, parallel.Workers())
	return j.each(len(batches)*len(file.Groups), func(worker, task int) error {
		batch, group := batches[task%len(batches)], task/len(batches)
		defer step(len(batch))
		first, rows, width := file.Groups[group].First, file.Groups[group].Rows, batch[0].width
		into := values[first*m.Cols:][:rows*m.Cols]
		if rows == 0 {
			return nil
		}
		if width == m.Cols {
			return leafError(batch[0], pages.Numbers(leaves[batch[0]], group, into, width))
		}
		size := len(batch) * width * rows
		if cap(scratch[worker]) < size {
			if err := memory.Check("reordering the columns", 8*int64(size)); err != nil {
				return err
			}
			scratch[worker] = memory.Make[T](size)
		}
		loaded := scratch[worker][:size]
		for i, c := range batch {
			if err := pages.Numbers(leaves[c], group, loaded[i*rows:][:rows*width], width); err != nil {
				return leafError(c, err)
			}
		}
		if width == 1 {
			spread(loaded, rows, 0, rows, into[batch[0].first:], m.Cols)
			return nil
		}
		for row := range rows {
			copy(into[row*m.Cols+batch[0].first:], loaded[row*width:][:width])
		}
		return nil
	})
}

func leafError(c *column, err error) error {
	if wrong, ok := errors.AsType[pages.LengthError](err); ok {
		return fmt.Errorf("row %d, column %s: %w", wrong.Row, plain(c.name), wrongLength(wrong.Length, c.width))
	}
	return err
}
