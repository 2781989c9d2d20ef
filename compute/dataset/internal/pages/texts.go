package pages

import (
	"errors"
	"fmt"
	"io"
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
		err := l.eachPage(group, func(page parquet.Page) error {
			if page.NumNulls() > 0 {
				return errEnough
			}
			start := len(values)
			values = values[:start+int(page.NumValues())]
			reader.decode(page, values[start:])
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
	values := make([]parquet.Value, 256)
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
	_, isString := l.logical.(*format.StringType)
	for group := range l.file.Groups {
		err := l.eachPage(group, func(page parquet.Page) error {
			if isString && page.NumNulls() == 0 && page.Dictionary() != nil {
				entries, indices := page.Dictionary().Page().Data(), page.Data()
				all, starts := entries.ByteArray()
				for _, entry := range indices.Int32()[:page.NumValues()] {
					if err := add(all[starts[entry]:starts[entry+1]]); err != nil {
						return err
					}
				}
				return nil
			}
			var cell []byte
			for reader := page.Values(); ; {
				n, err := reader.ReadValues(values)
				for _, value := range values[:n] {
					cell = l.appendText(cell[:0], value)
					if err := add(cell); err != nil {
						return err
					}
				}
				if errors.Is(err, io.EOF) {
					return nil
				}
				if err != nil || n == 0 {
					return ErrDamaged
				}
			}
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

func (l *Leaf) appendText(text []byte, value parquet.Value) []byte {
	if value.IsNull() {
		return text
	}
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
