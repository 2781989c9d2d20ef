package pages

import (
	"bufio"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"knnrank/compute/internal/memory"
)

// pageHeader is the part of a page's header that says how much it holds.
type pageHeader struct {
	Type     format.PageType `thrift:"1"`
	Unpacked int32           `thrift:"2"`
	Packed   int32           `thrift:"3"`
	Checksum int32           `thrift:"4"`
	Data     struct {
		Values     int32           `thrift:"1"`
		Encoding   format.Encoding `thrift:"2"`
		Definition format.Encoding `thrift:"3"`
		Repetition format.Encoding `thrift:"4"`
	} `thrift:"5"`
	Dictionary struct {
		Values int32 `thrift:"1"`
	} `thrift:"7"`
	DataV2 struct {
		Values     int32             `thrift:"1"`
		Encoding   format.Encoding   `thrift:"4"`
		Definition int32             `thrift:"5"` // bytes of levels, which are never packed
		Repetition int32             `thrift:"6"`
		IsPacked   thrift.Null[bool] `thrift:"7,optional"`
	} `thrift:"8"`
}

// oldDictionary is PLAIN_DICTIONARY, which older writers use for RLE_DICTIONARY.
const oldDictionary format.Encoding = 2

// holds returns the number of values in a data page, and their encoding.
func (h *pageHeader) holds() (int, format.Encoding) {
	if h.Type == format.DataPageV2 {
		return int(h.DataV2.Values), h.DataV2.Encoding
	}
	return int(h.Data.Values), h.Data.Encoding
}

// storedPage is a page whose header has been checked.
type storedPage struct {
	pageHeader
	at    int64 // where its body starts
	codec format.CompressionCodec
}

func (s storedPage) usesDictionary() bool {
	_, encoding := s.holds()
	return encoding == oldDictionary || encoding == format.RLEDictionary
}

// findPages lists the pages of a chunk, and checks that they add up to what the footer says.
func (l *Leaf) findPages(buffered *bufio.Reader, chunk *format.ColumnMetaData) error {
	ratio, err := bestRatio(chunk.Codec)
	if err != nil {
		return err
	}
	at := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		at = chunk.DictionaryPageOffset
	}
	end, values, unpacked := at+chunk.TotalCompressedSize, int64(0), int64(0)
	if at < 0 || end < at || end > l.file.Size() {
		return ErrDamaged
	}
	var stored []storedPage
	for at < end {
		section := io.NewSectionReader(l.file.source, at, end-at)
		buffered.Reset(section)
		var header pageHeader
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered)).Decode(&header); err != nil {
			return damaged(err)
		}
		taken, _ := section.Seek(0, io.SeekCurrent)
		at += taken - int64(buffered.Buffered())
		stored = append(stored, storedPage{header, at, chunk.Codec})
		count, _ := header.holds()
		at, values, unpacked = at+int64(header.Packed), values+int64(count), unpacked+int64(header.Unpacked)
		if min(header.Packed, header.Unpacked, int32(count), header.Dictionary.Values) < 0 || at > end || values > chunk.NumValues ||
			unpacked > chunk.TotalUncompressedSize || int64(header.Unpacked) > ratio*int64(header.Packed) {
			return ErrDamaged
		}
		if err := memory.Check("a Parquet page", 2*int64(header.Unpacked)+10*int64(count)); err != nil {
			return err
		}
	}
	if values != chunk.NumValues {
		return ErrDamaged
	}
	l.Bytes, l.stored = l.Bytes+unpacked, append(l.stored, stored)
	return l.file.ctx.Err()
}
