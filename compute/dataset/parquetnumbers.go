package dataset

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"knnrank/compute/dataset/internal/pages"
	"knnrank/compute/dataset/npy"
	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
)

// leafBlock is a part of the matrix that one core loads: some rows of a row
// group, in a list column or in a few neighbouring plain ones.
type leafBlock struct {
	columns       []*column
	leaves        []*pages.Leaf
	group, lo, hi int // the rows, counted within the group
}

// loadLeafNumbers loads columns into one matrix, and reports whether it saw that
// they are all finite.
func (j *job) loadLeafNumbers(file *pages.File, columns []*column, leaves map[*column]*pages.Leaf, step func(n int)) (finite bool, err error) {
	if len(columns) == 0 {
		return true, nil
	}
	wide := slices.ContainsFunc(columns, func(c *column) bool { return leaves[c].Wide() })
	m, err := share(columns, file.Rows, wide)
	if err != nil {
		return false, err
	}
	blocks := cutLeafBlocks(file, columns, leaves)
	var incomplete atomic.Bool
	err = j.each(len(blocks), func(_, i int) (err error) {
		var finite bool
		b := blocks[i]
		defer step(len(b.columns) * (b.hi - b.lo))
		if first := file.Groups[b.group].First + b.lo; wide {
			finite, err = loadLeafBlock(b, m.F64[first*m.Cols:], m.Cols)
		} else {
			finite, err = loadLeafBlock(b, m.F32[first*m.Cols:], m.Cols)
		}
		if !finite {
			incomplete.Store(true)
		}
		return err
	})
	return !incomplete.Load(), err
}

func cutLeafBlocks(file *pages.File, columns []*column, leaves map[*column]*pages.Leaf) []leafBlock {
	const mostColumns, fewestRows = 32, 1 << 16 // each column holds a page open, and each cut reads one twice
	var sets []leafBlock
	for i, c := range columns {
		if i == 0 || leaves[c].Repeated() || leaves[columns[i-1]].Repeated() || len(sets[len(sets)-1].columns) == mostColumns {
			sets = append(sets, leafBlock{})
		}
		set := &sets[len(sets)-1]
		set.columns, set.leaves = append(set.columns, c), append(set.leaves, leaves[c])
	}
	var blocks []leafBlock
	for g, group := range file.Groups {
		for _, b := range sets {
			parts := min(group.Rows/fewestRows+1, parallel.Workers())
			if b.leaves[0].Repeated() { // a page does not say how many lists it holds
				parts = 1
			}
			for part := 0; part < parts && group.Rows > 0; part++ {
				b.group, b.lo, b.hi = g, part*group.Rows/parts, (part+1)*group.Rows/parts
				blocks = append(blocks, b)
			}
		}
	}
	return blocks
}

// loadLeafBlock fills a block's columns in rows that are stride apart.
func loadLeafBlock[T float32 | float64](b leafBlock, into []T, stride int) (finite bool, err error) {
	if b.leaves[0].Repeated() {
		return false, loadLists(b, into, stride)
	}
	readers := make([]*pages.Column[T], len(b.leaves))
	for i, leaf := range b.leaves {
		readers[i] = pages.OpenColumn[T](leaf, b.group, b.lo)
	}
	const tileRows = 1000 // not a power of two, at which the columns would share cache sets
	tile, finite := make([]T, len(readers)*min(tileRows, b.hi-b.lo)), true
	for done := 0; done < b.hi-b.lo; done += tileRows {
		rows := min(tileRows, b.hi-b.lo-done)
		tile = tile[:len(readers)*rows]
		for i, reader := range readers {
			if err := reader.Read(tile[i*rows:][:rows]); err != nil {
				return false, err
			}
		}
		raw := npy.Bytes(tile)
		finite = finite && allFinite(raw, len(raw) == 8*len(tile))
		spread(tile, rows, 0, rows, into[done*stride+b.columns[0].first:], stride)
	}
	return finite, nil
}

// loadLists fills the rows of one list column, directly if it is the only one.
func loadLists[T float32 | float64](b leafBlock, into []T, stride int) error {
	c, rows := b.columns[0], b.hi-b.lo
	loaded := into[:rows*c.width]
	if c.width < stride {
		if err := memory.Check("reordering the columns", int64(len(npy.Bytes(loaded)))); err != nil {
			return err
		}
		loaded = memory.Make[T](len(loaded))
	}
	err := pages.Lists(b.leaves[0], b.group, loaded, c.width)
	if wrong, ok := errors.AsType[pages.LengthError](err); ok {
		return fmt.Errorf("row %d, column %s: %w", wrong.Row, plain(c.name), wrongLength(wrong.Length, c.width))
	}
	for row := 0; row < rows && c.width < stride; row++ {
		copy(into[row*stride+c.first:], loaded[row*c.width:][:c.width])
	}
	return err
}
