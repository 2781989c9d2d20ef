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

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"knnrank/compute/internal/memory"
)

// ErrDamaged is the cause of every error that the file itself is to blame for.
var ErrDamaged = errors.New("its Parquet data is cut short or damaged")

// File is an open Parquet file.
type File struct {
	*parquet.File
	Rows   int
	Groups []Group
	Leaves []*Leaf

	ctx context.Context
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
	f := &File{File: opened, ctx: ctx}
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
			if err := leaf.checkPages(r, buffered, chunk); err != nil {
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

// pageSizes is the part of a page's header that says how much it holds.
type pageSizes struct {
	Unpacked   int32      `thrift:"2"`
	Packed     int32      `thrift:"3"`
	Data       valueCount `thrift:"5"`
	Dictionary valueCount `thrift:"7"`
	DataV2     valueCount `thrift:"8"`
}

type valueCount struct {
	Values int32 `thrift:"1"`
}

// checkPages checks that the pages of a chunk add up to what the footer says.
func (l *Leaf) checkPages(r io.ReaderAt, buffered *bufio.Reader, chunk *format.ColumnMetaData) error {
	at := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		at = chunk.DictionaryPageOffset
	}
	end, values, unpacked := at+chunk.TotalCompressedSize, int64(0), int64(0)
	if at < 0 || end < at || end > l.file.Size() {
		return ErrDamaged
	}
	for at < end {
		section := io.NewSectionReader(r, at, end-at)
		buffered.Reset(section)
		var page pageSizes
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered)).Decode(&page); err != nil {
			return damaged(err)
		}
		taken, _ := section.Seek(0, io.SeekCurrent)
		at += taken - int64(buffered.Buffered()) + int64(page.Packed)
		count := int64(page.Data.Values) + int64(page.DataV2.Values)
		values, unpacked = values+count, unpacked+int64(page.Unpacked)
		if min(page.Packed, page.Unpacked, page.Data.Values, page.DataV2.Values) < 0 || at > end ||
			values > chunk.NumValues || unpacked > chunk.TotalUncompressedSize || int64(page.Dictionary.Values) > 8*int64(page.Unpacked) {
			return ErrDamaged
		}
		if err := memory.Check("a Parquet page", 2*int64(page.Unpacked)+10*count); err != nil {
			return err
		}
	}
	if values != chunk.NumValues {
		return ErrDamaged
	}
	l.Bytes += unpacked
	return l.file.ctx.Err()
}
