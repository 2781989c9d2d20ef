package pages

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"
)

// page is a run of a leaf's values. It lasts until the next is read.
type page struct {
	count, present         int    // values, and those that are not null
	repetition, definition []byte // a level for each value, if the leaf has such levels

	values  parquet.Page // those present, or else the dictionary; nil if none is present
	entries []int32      // which of the dictionary's values are present; nil without one
}

// pageReader is the room that pages are decoded in. The library's own reader
// believes the sizes inside a page, so this one checks them between unpacking
// and decoding.
type pageReader struct {
	packed           []byte
	data, dictionary unpacker
	levels           [2][]byte
	entries          []int32
}

func (r *pageReader) readDictionary(l *Leaf, stored storedPage) (parquet.Page, error) {
	body, err := r.dictionary.unpack(stored.codec, r.packed, int(stored.Unpacked))
	if err != nil || stored.Dictionary.Values == 0 {
		return nil, err
	}
	if stored.codec == format.Uncompressed {
		body = bytes.Clone(body) // the next page is read over it
	}
	return l.decodeValues(body, format.Plain, int(stored.Dictionary.Values))
}

func (r *pageReader) readData(l *Leaf, stored storedPage, dictionary parquet.Page) (*page, error) {
	levels, body, err := r.split(l, stored)
	if err != nil {
		return nil, err
	}
	count, encoding := stored.holds()
	for i, most := range l.mostLevels() {
		if r.levels[i] = r.levels[i][:0]; most == 0 {
			continue
		}
		runs := rle.Encoding{BitWidth: bits.Len(uint(most))}
		if !soundRuns(levels[i], runs.BitWidth, count) {
			return nil, ErrDamaged
		}
		if r.levels[i], err = runs.DecodeLevels(r.levels[i], levels[i]); err != nil || len(r.levels[i]) < count {
			return nil, ErrDamaged
		}
		r.levels[i] = r.levels[i][:count]
	}
	p := &page{count: count, present: count, repetition: r.levels[0], definition: r.levels[1]}
	if len(p.definition) > 0 {
		p.present = bytes.Count(p.definition, []byte{byte(l.column.MaxDefinitionLevel())})
	}
	switch {
	case p.present == 0:
	case !stored.usesDictionary():
		p.values, err = l.decodeValues(body, encoding, p.present)
	case dictionary == nil || len(body) == 0 || !soundRuns(body[1:], int(body[0]), count):
		return nil, ErrDamaged
	default:
		if r.entries, err = parquet.RLEDictionary.DecodeInt32(r.entries, body); err != nil || len(r.entries) < p.present {
			return nil, ErrDamaged
		}
		p.values, p.entries = dictionary, r.entries[:p.present]
	}
	return p, err
}

// mostLevels is the largest repetition level and the largest definition level.
func (l *Leaf) mostLevels() [2]int {
	return [2]int{l.column.MaxRepetitionLevel(), l.column.MaxDefinitionLevel()}
}

// split unpacks a data page into its encoded levels and its encoded values. The
// first version packs the levels, each after its length, and the second does not.
func (r *pageReader) split(l *Leaf, stored storedPage) (levels [2][]byte, body []byte, err error) {
	if v2 := stored.DataV2; stored.Type == format.DataPageV2 {
		first, both := int(v2.Repetition), int(v2.Repetition)+int(v2.Definition)
		if first < 0 || both < first || both > int(min(stored.Packed, stored.Unpacked)) {
			return levels, nil, ErrDamaged
		}
		if v2.IsPacked.Valid && !v2.IsPacked.V {
			stored.codec = format.Uncompressed
		}
		body, err = r.data.unpack(stored.codec, r.packed[both:], int(stored.Unpacked)-both)
		return [2][]byte{r.packed[:first], r.packed[first:both]}, body, err
	}
	body, err = r.data.unpack(stored.codec, r.packed, int(stored.Unpacked))
	encodings := [2]format.Encoding{stored.Data.Repetition, stored.Data.Definition}
	for i, most := range l.mostLevels() {
		if most == 0 || err != nil {
			continue
		}
		if encodings[i] != format.RLE || len(body) < 4 || int64(binary.LittleEndian.Uint32(body)) > int64(len(body)-4) {
			return levels, nil, ErrDamaged
		}
		end := 4 + int(binary.LittleEndian.Uint32(body))
		levels[i], body = body[4:end], body[end:]
	}
	return levels, body, err
}

// decodeValues decodes n values, where they lie if the encoding allows it.
func (l *Leaf) decodeValues(body []byte, encoding format.Encoding, n int) (parquet.Page, error) {
	if err := checkValues(body, encoding, n); err != nil {
		return nil, err
	}
	kind, decoder := l.column.Type(), parquet.LookupEncoding(encoding)
	var room []byte
	if decoder.CanDecodeInPlace() {
		room = body
	}
	values, err := kind.Decode(kind.NewValues(room, nil), body, decoder)
	if err != nil {
		return nil, damaged(err)
	}
	if raw, offsets := values.Data(); l.kind == parquet.ByteArray && len(offsets) <= n || l.kind != parquet.ByteArray && len(raw) < kind.EstimateSize(n) {
		return nil, ErrDamaged
	}
	return kind.NewPage(l.column.Index(), n, values), nil
}
