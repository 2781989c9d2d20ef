package pages

import (
	"errors"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// Leaf is a column of plain values, or of lists of them.
type Leaf struct {
	Bytes int64 // its pages, unpacked

	file    *File
	column  *parquet.Column
	stored  [][]storedPage // per row group
	kind    parquet.Kind
	logical format.LogicalTypeValue // nil if the values are just what they are stored as
}

func newLeaf(f *File, c *parquet.Column, element *format.SchemaElement) *Leaf {
	l := &Leaf{file: f, column: c, kind: c.Type().Kind()}
	// The library's type knows the annotations of older files, but not float16.
	if half, ok := element.LogicalType.Value.(*format.Float16Type); ok {
		l.logical = half
	} else if logical := c.Type().LogicalType(); logical != nil {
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
		err := l.eachPage(group, func(p *page) error {
			for i, level := range p.repetition {
				if level == 0 {
					if finish(); lists == sample {
						return errEnough
					}
				}
				length++
				present = present || int(p.definition[i]) == l.column.MaxDefinitionLevel()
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
