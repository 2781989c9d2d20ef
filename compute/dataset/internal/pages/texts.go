package pages

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"knnrank/compute/internal/memory"
)

// Integers returns a plain column of signed whole numbers without nulls, and nil
// for any other.
func (l *Leaf) Integers() ([]int64, error) {
	if _, scaled := l.logical.(*format.DecimalType); scaled || !l.Numeric() || l.Float() || l.unsigned() {
		return nil, nil
	}
	values := memory.Make[int64](l.file.Rows)[:0]
	for group := range l.file.Groups {
		reader := numberReader[int64]{leaf: l}
		err := l.eachPage(group, func(p *page) error {
			if p.present < p.count {
				return errEnough
			}
			start := len(values)
			values = values[:start+p.count]
			reader.decode(p, values[start:])
			return nil
		})
		if errors.Is(err, errEnough) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
	}
	return values[:l.file.Rows], nil
}

// Texts returns a plain column as text: the cells end to end, and where each ends.
func (l *Leaf) Texts() (text []byte, ends []int, err error) {
	text, ends = memory.Make[byte](int(l.Bytes) + 4*l.file.Rows)[:0], memory.Make[int](l.file.Rows)[:0]
	add := func(cell []byte) error {
		if len(text)+len(cell) > cap(text) { // a dictionary can stand for far more text than the file holds
			if err := memory.Check("a text column", 2*int64(cap(text))); err != nil {
				return err
			}
			text = slices.Grow(text, cap(text))
		}
		text = append(text, cell...)
		ends = append(ends, len(text))
		return nil
	}
	for group := range l.file.Groups {
		var cellAt func(i int) []byte
		var known parquet.Page // a dictionary serves many pages
		err := l.eachPage(group, func(p *page) error {
			if p.present > 0 && p.values != known {
				known, cellAt = p.values, l.cells(p.values)
			}
			for i, taken := 0, 0; i < p.count; i++ {
				var cell []byte
				switch {
				case p.present < p.count && int(p.definition[i]) != l.column.MaxDefinitionLevel():
				case p.entries != nil:
					cell, taken = cellAt(int(p.entries[taken])), taken+1
				default:
					cell, taken = cellAt(taken), taken+1
				}
				if err := add(cell); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return nil, nil, err
		}
	}
	if len(ends) != l.file.Rows {
		return nil, nil, ErrDamaged
	}
	return text, ends, nil
}

// cells gives values by number as text, which lasts until the next is asked for.
func (l *Leaf) cells(page parquet.Page) func(i int) []byte {
	if _, isString := l.logical.(*format.StringType); isString {
		data := page.Data()
		all, starts := data.ByteArray()
		return func(i int) []byte { return all[starts[i]:starts[i+1]] }
	}
	var cell []byte
	values := listValues(page)
	return func(i int) []byte {
		cell = l.appendText(cell[:0], values[i])
		return cell
	}
}

func (l *Leaf) appendText(text []byte, value parquet.Value) []byte {
	switch logical := l.logical.(type) {
	case *format.DateType:
		return time.Unix(0, 0).UTC().AddDate(0, 0, int(value.Int32())).AppendFormat(text, time.DateOnly)
	case *format.TimestampType:
		unit := logical.Unit.Value.Duration()
		perSecond := int64(time.Second / unit)
		return time.Unix(value.Int64()/perSecond, value.Int64()%perSecond*int64(unit)).UTC().AppendFormat(text, time.DateTime+".999999999")
	case *format.DecimalType:
		return append(text, decimalText(value, logical.Scale)...)
	case *format.UUIDType:
		id := value.ByteArray()
		return fmt.Appendf(text, "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
	}
	switch {
	case l.kind == parquet.ByteArray || l.kind == parquet.FixedLenByteArray:
		return append(text, value.ByteArray()...)
	case l.Boolean() && value.Boolean():
		return append(text, "True"...)
	case l.Boolean():
		return append(text, "False"...)
	case l.kind == parquet.Int32 && l.unsigned():
		return strconv.AppendUint(text, uint64(value.Uint32()), 10)
	case l.kind == parquet.Int32:
		return strconv.AppendInt(text, int64(value.Int32()), 10)
	case l.kind == parquet.Int64 && l.unsigned():
		return strconv.AppendUint(text, value.Uint64(), 10)
	case l.kind == parquet.Int64:
		return strconv.AppendInt(text, value.Int64(), 10)
	}
	return append(text, value.String()...)
}

// decimalText writes a scaled integer, which may be big-endian bytes, exactly.
func decimalText(value parquet.Value, scale int32) string {
	const mostDigits = 76
	whole := new(big.Int)
	switch value.Kind() {
	case parquet.Int32:
		whole.SetInt64(int64(value.Int32()))
	case parquet.Int64:
		whole.SetInt64(value.Int64())
	default:
		raw := value.ByteArray()
		if whole.SetBytes(raw); len(raw) > 0 && raw[0] >= 0x80 {
			whole.Sub(whole, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
		}
	}
	places := min(max(int64(scale), 0), mostDigits)
	return new(big.Rat).SetFrac(whole, new(big.Int).Exp(big.NewInt(10), big.NewInt(places), nil)).FloatString(int(places))
}
