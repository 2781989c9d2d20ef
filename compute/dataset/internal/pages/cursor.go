package pages

import (
	"errors"
	"hash/crc32"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// cursor goes through a leaf's pages in one row group.
type cursor struct {
	leaf       *Leaf
	left       []storedPage
	dictionary parquet.Page // in the room of the reader that came to it
}

// takeReader returns a reader for File.readers to have back.
func (f *File) takeReader() *pageReader {
	if r, reused := f.readers.Get().(*pageReader); reused {
		return r
	}
	return new(pageReader)
}

// skip passes over the pages within the first n values, and the dictionary if no
// later page needs it. It returns how many of those values are on the next page.
func (c *cursor) skip(n int) int {
	var dictionary []storedPage
	for ; len(c.left) > 0; c.left = c.left[1:] {
		count, _ := c.left[0].holds()
		if count > n {
			break
		}
		if n -= count; c.left[0].Type == format.DictionaryPage {
			dictionary = c.left[:1]
		}
	}
	if slices.ContainsFunc(c.left, storedPage.usesDictionary) {
		c.left = slices.Concat(dictionary, c.left)
	}
	return n
}

// next returns the next page of data, or nil after the last.
func (c *cursor) next(r *pageReader) (*page, error) {
	file := c.leaf.file
	for len(c.left) > 0 && file.ctx.Err() == nil {
		stored := c.left[0]
		c.left, r.packed = c.left[1:], slices.Grow(r.packed[:0], int(stored.Packed))[:stored.Packed]
		n, _ := file.source.ReadAt(r.packed, stored.at)
		if n < len(r.packed) || stored.Checksum != 0 && uint32(stored.Checksum) != crc32.ChecksumIEEE(r.packed) {
			return nil, ErrDamaged
		}
		if stored.Type != format.DictionaryPage {
			return r.readData(c.leaf, stored, c.dictionary)
		}
		var err error
		if c.dictionary, err = r.readDictionary(c.leaf, stored); err != nil {
			return nil, err
		}
	}
	return nil, file.ctx.Err()
}

var errEnough = errors.New("enough pages were seen")

// eachPage visits the pages of one row group.
func (l *Leaf) eachPage(group int, visit func(*page) error) error {
	pages, r := cursor{leaf: l, left: l.stored[group]}, l.file.takeReader()
	defer l.file.readers.Put(r)
	for {
		p, err := pages.next(r)
		if p == nil || err != nil {
			return err
		}
		if err := visit(p); err != nil {
			return err
		}
	}
}
