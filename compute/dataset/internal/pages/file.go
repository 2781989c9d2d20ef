// Package pages reads the columns of a Parquet file page by page, which keeps
// nulls apart from zeros and lets vectors be copied in bulk.
package pages

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// ErrDamaged is the cause of every error that the file itself is to blame for.
var ErrDamaged = errors.New("its Parquet data is cut short or damaged")

// File is an open Parquet file.
type File struct {
	*parquet.File
	Rows   int
	Groups []Group
	Leaves []*Leaf

	ctx     context.Context
	source  io.ReaderAt
	readers sync.Pool // of *pageReader
}

// Group is a run of rows that is stored together.
type Group struct{ First, Rows int }

// Open reads a file's description. The library allocates whatever sizes a file
// states, so they are checked against the file first.
func Open(ctx context.Context, r io.ReaderAt, size int64) (*File, error) {
	if !soundFooter(r, size) {
		return nil, ErrDamaged
	}
	opened, err := parquet.OpenFile(r, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(err)
	}
	f := &File{File: opened, ctx: ctx, source: r}
	for _, group := range opened.Metadata().RowGroups {
		if group.NumRows < 0 || group.NumRows > math.MaxInt32 {
			return nil, ErrDamaged
		}
		f.Groups = append(f.Groups, Group{f.Rows, int(group.NumRows)})
		f.Rows += int(group.NumRows)
	}
	f.addLeaves(opened.Root(), opened.Metadata().Schema)
	buffered := bufio.NewReaderSize(nil, 256)
	for _, leaf := range f.Leaves {
		for _, group := range opened.Metadata().RowGroups {
			chunk := &group.Columns[leaf.column.Index()].MetaData
			if chunk.NumValues < group.NumRows || !leaf.Repeated() && chunk.NumValues != group.NumRows {
				return nil, ErrDamaged
			}
			if err := leaf.findPages(buffered, chunk); err != nil {
				return nil, err
			}
		}
	}
	return f, nil
}

func damaged(err error) error { return fmt.Errorf("%w (%w)", ErrDamaged, err) }

// addLeaves walks the columns beside the schema, and returns the schema's rest.
func (f *File) addLeaves(c *parquet.Column, schema []format.SchemaElement) []format.SchemaElement {
	if c.Leaf() {
		f.Leaves = append(f.Leaves, newLeaf(f, c, &schema[0]))
	}
	schema = schema[1:]
	for _, child := range c.Columns() {
		schema = f.addLeaves(child, schema)
	}
	return schema
}

// soundFooter walks the footer without keeping any of it, which proves that every
// list is as long as it says.
func soundFooter(r io.ReaderAt, size int64) bool {
	var tail [8]byte
	if _, err := r.ReadAt(tail[:], size-8); err != nil || string(tail[4:]) != "PAR1" {
		return false
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	if length > size-8 {
		return false
	}
	footer := make([]byte, length)
	if _, err := r.ReadAt(footer, size-8-length); err != nil {
		return false
	}
	return thrift.Unmarshal(new(thrift.CompactProtocol), footer, &struct{}{}) == nil
}
