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

// Leaf is a column of plain values, or of lists of them.
type Leaf struct {
	Bytes int64 // its pages, unpacked

	file    *File
	column  *parquet.Column
	kind    parquet.Kind
	logical format.LogicalTypeValue // nil if the values are just what they are stored as
}

func newLeaf(f *File, c *parquet.Column) *Leaf {
	l := &Leaf{file: f, column: c, kind: c.Type().Kind()}
	if logical := c.Type().LogicalType(); logical != nil {
		l.logical = logical.Value
	}
	return l
}

// Name is the column's path, without the two levels that make a list.
func (l *Leaf) Name() []string {
	path := l.column.Path()
	if n := len(path); l.Repeated() && n > 2 && (path[n-2] == "list" || path[n-2] == "bag") {
		return path[:n-2]
	}
	return path
}

// Repeated reports whether each row holds a list.
func (l *Leaf) Repeated() bool { return l.column.MaxRepetitionLevel() > 0 }

// Boolean reports whether the values are true and false.
func (l *Leaf) Boolean() bool { return l.kind == parquet.Boolean }

// Float reports whether the values are floating-point numbers.
func (l *Leaf) Float() bool { return l.kind == parquet.Float || l.kind == parquet.Double || l.half() }

func (l *Leaf) half() bool {
	_, half := l.logical.(*format.Float16Type)
	return half && l.column.Type().Length() == 2
}

// Numeric reports whether the values are quantities. Dates and times are not.
func (l *Leaf) Numeric() bool {
	switch l.logical.(type) {
	case *format.DecimalType:
		return true
	case nil, *format.IntType:
		return l.kind == parquet.Int32 || l.kind == parquet.Int64 || l.Float()
	}
	return l.Float()
}

// Wide reports whether a float32 could lose some of a value.
func (l *Leaf) Wide() bool {
	if whole, ok := l.logical.(*format.IntType); ok {
		return whole.BitWidth > 16
	}
	return l.kind != parquet.Float && !l.half() && !l.Boolean()
}

func (l *Leaf) unsigned() bool {
	whole, ok := l.logical.(*format.IntType)
	return ok && !whole.IsSigned
}

// Empty reports whether the footer says that every value is null.
func (l *Leaf) Empty() bool {
	return !slices.ContainsFunc(l.file.Metadata().RowGroups, func(group format.RowGroup) bool {
		chunk := &group.Columns[l.column.Index()].MetaData
		return chunk.Statistics.NullCount != chunk.NumValues
	})
}

var errEnough = errors.New("enough pages were seen")

// eachPage visits the pages of one row group.
func (l *Leaf) eachPage(group int, visit func(parquet.Page) error) error {
	pages := l.file.RowGroups()[group].ColumnChunks()[l.column.Index()].Pages()
	defer func() { _ = pages.Close() }()
	for l.file.ctx.Err() == nil {
		page, err := pages.ReadPage()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return damaged(err)
		}
		err = visit(page)
		parquet.Release(page)
		if err != nil {
			return err
		}
	}
	return l.file.ctx.Err()
}

// Lengths counts the first lists by their length. Null and empty ones are left out.
func (l *Leaf) Lengths() (map[int]int, error) {
	const sample = 100
	counted, lists := map[int]int{}, 0
	for group := range l.file.Groups {
		length, present := 0, false
		finish := func() {
			if present {
				counted[length]++
				lists++
			}
			length, present = 0, false
		}
		err := l.eachPage(group, func(page parquet.Page) error {
			defined := page.DefinitionLevels()
			for i, level := range page.RepetitionLevels() {
				if level == 0 {
					if finish(); lists == sample {
						return errEnough
					}
				}
				length++
				present = present || int(defined[i]) == l.column.MaxDefinitionLevel()
			}
			return nil
		})
		if errors.Is(err, errEnough) {
			break
		}
		if err != nil {
			return nil, err
		}
		if finish(); lists >= sample {
			break
		}
	}
	return counted, nil
}

// Texts returns a plain column as text: the cells end to end, and where each ends.
func (l *Leaf) Texts() (text []byte, ends []int, err error) {
	ends = make([]int, 0, l.file.Rows)
	values := make([]parquet.Value, 256)
	for group := range l.file.Groups {
		err := l.eachPage(group, func(page parquet.Page) error {
			for reader := page.Values(); ; {
				n, err := reader.ReadValues(values)
				room := cap(text)
				for _, value := range values[:n] {
					text = l.appendText(text, value)
					ends = append(ends, len(text))
				}
				switch {
				case err == io.EOF:
					return nil
				case err != nil || n == 0:
					return ErrDamaged
				case cap(text) > room: // a dictionary can stand for far more text than the file holds
					if err := memory.Check("a text column", 2*int64(cap(text))); err != nil {
						return err
					}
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
