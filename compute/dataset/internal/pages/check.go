package pages

import (
	"bufio"
	"encoding/binary"
	"io"
	"math/bits"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"knnrank/compute/internal/memory"
)

// pageHeader is the part of a page's header that says how much it holds.
type pageHeader struct {
	Type     format.PageType `thrift:"1"`
	Unpacked int32           `thrift:"2"`
	Packed   int32           `thrift:"3"`
	Data     struct {
		Values   int32           `thrift:"1"`
		Encoding format.Encoding `thrift:"2"`
	} `thrift:"5"`
	Dictionary struct {
		Values int32 `thrift:"1"`
	} `thrift:"7"`
	DataV2 struct {
		Values     int32             `thrift:"1"`
		Nulls      int32             `thrift:"2"`
		Encoding   format.Encoding   `thrift:"4"`
		Definition int32             `thrift:"5"` // bytes of levels, which are never packed
		Repetition int32             `thrift:"6"`
		IsPacked   thrift.Null[bool] `thrift:"7,optional"`
	} `thrift:"8"`
}

// oldDictionary is PLAIN_DICTIONARY, which older writers use for RLE_DICTIONARY.
const oldDictionary format.Encoding = 2

// smallFile is the size up to which the insides of pages are checked too, at the
// price of unpacking them twice. What a damaged page can claim, a few gigabytes, a
// larger file could truly hold.
const smallFile = 1 << 20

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
		var page pageHeader
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered)).Decode(&page); err != nil {
			return damaged(err)
		}
		taken, _ := section.Seek(0, io.SeekCurrent)
		at += taken - int64(buffered.Buffered()) + int64(page.Packed)
		count := int64(page.Data.Values) + int64(page.DataV2.Values)
		values, unpacked = values+count, unpacked+int64(page.Unpacked)
		if min(page.Packed, page.Unpacked, page.Data.Values, page.DataV2.Values, page.DataV2.Nulls) < 0 || at > end ||
			values > chunk.NumValues || unpacked > chunk.TotalUncompressedSize || int64(page.Dictionary.Values) > 8*int64(page.Unpacked) {
			return ErrDamaged
		}
		if err := memory.Check("a Parquet page", 2*int64(page.Unpacked)+10*count); err != nil {
			return err
		}
		if l.file.Size() <= smallFile {
			body := make([]byte, page.Packed)
			if _, err := io.ReadFull(buffered, body); err != nil || !l.soundPage(&page, body, chunk.Codec) {
				return ErrDamaged
			}
		}
	}
	if values != chunk.NumValues {
		return ErrDamaged
	}
	l.Bytes += unpacked
	return l.file.ctx.Err()
}

// soundPage checks the sizes inside a page against its header.
func (l *Leaf) soundPage(page *pageHeader, body []byte, codec format.CompressionCodec) bool {
	values, encoding := int(page.Data.Values), page.Data.Encoding
	v2, unpacked := page.DataV2, int(page.Unpacked)
	levels := [2]int{l.column.MaxRepetitionLevel(), l.column.MaxDefinitionLevel()}
	takeLevels := func(size, most int) bool {
		if size < 0 || size > len(body) || most > 0 && !soundRuns(body[:size], bits.Len(uint(most)), values) {
			return false
		}
		body, unpacked = body[size:], unpacked-size
		return true
	}
	if page.Type == format.DataPageV2 {
		values, encoding = int(v2.Values), v2.Encoding
		if !takeLevels(int(v2.Repetition), levels[0]) || !takeLevels(int(v2.Definition), levels[1]) {
			return false
		}
		if v2.IsPacked.Valid && !v2.IsPacked.V || len(body) == 0 {
			codec = format.Uncompressed
		}
	}
	if stated, _ := binary.Uvarint(body); unpacked < 0 || codec == format.Snappy && stated != uint64(unpacked) {
		return false
	}
	body, err := parquet.LookupCompressionCodec(codec).Decode(make([]byte, unpacked), body)
	if err != nil {
		return false
	}
	for _, most := range levels {
		if page.Type == format.DataPage && most > 0 {
			if len(body) < 4 {
				return false
			}
			size := int(binary.LittleEndian.Uint32(body))
			if body = body[4:]; !takeLevels(size, most) {
				return false
			}
		}
	}
	switch {
	case len(body) > 0 && (encoding == oldDictionary || encoding == format.RLEDictionary):
		return soundRuns(body[1:], int(body[0]), values)
	case len(body) > 4 && encoding == format.RLE:
		return soundRuns(body[4:], 1, values)
	}
	return true
}

// soundRuns checks that run-length encoded values of a given width in bits come to
// no more than the page's count.
func soundRuns(runs []byte, width, values int) bool {
	const padding = 1024 // writers round a packed run up
	for left := uint64(values + padding); len(runs) > 0; {
		header, n := binary.Uvarint(runs)
		length, size := header>>1, (width+7)/8
		if n <= 0 || length > left {
			return false
		}
		if header&1 == 1 { // groups of eight packed values
			length, size = 8*length, int(length)*width
		} else if length == 0 {
			size = 0
		}
		if length > left {
			return false
		}
		left, runs = left-length, runs[min(n+size, len(runs)):]
	}
	return true
}
