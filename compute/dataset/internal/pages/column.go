package pages

import (
	"math"
	"slices"
)

// Column reads the numbers of a leaf without lists a few rows at a time, so that
// many columns can be turned into rows within the cache. A null becomes NaN.
type Column[T float32 | float64] struct {
	pages      cursor
	numbers    numberReader[T]
	room, left []T // the current page, and what Read has not yet taken of it
	skip       int // rows of the next page that come before the first
}

// OpenColumn starts at a row, counted from the start of its group.
func OpenColumn[T float32 | float64](l *Leaf, group, row int) *Column[T] {
	c := &Column[T]{pages: cursor{leaf: l, left: l.stored[group]}, numbers: numberReader[T]{leaf: l}}
	c.skip = c.pages.skip(row)
	return c
}

// Read fills into with the next rows.
func (c *Column[T]) Read(into []T) error {
	for len(into) > 0 {
		if len(c.left) == 0 {
			if err := c.turnPage(); err != nil {
				return err
			}
		}
		n := copy(into, c.left)
		into, c.left = into[n:], c.left[n:]
	}
	return nil
}

// turnPage keeps only numbers, so that all columns can share one reader's room.
func (c *Column[T]) turnPage() error {
	file := c.pages.leaf.file
	r := file.takeReader()
	defer file.readers.Put(r)
	p, err := c.pages.next(r)
	if err != nil {
		return err
	}
	if p == nil {
		return ErrDamaged
	}
	c.numbers.learn(c.pages.dictionary)
	c.room = slices.Grow(c.room[:0], p.count)[:p.count]
	c.numbers.decode(p, c.room[:p.present])
	present := byte(c.numbers.leaf.column.MaxDefinitionLevel())
	for row, left := p.count-1, p.present; row >= left; row-- { // from the end, so that nothing is overwritten
		if p.definition[row] == present {
			left--
			c.room[row] = c.room[left]
		} else {
			c.room[row] = T(math.NaN())
		}
	}
	c.left, c.skip = c.room[c.skip:], 0
	return nil
}
