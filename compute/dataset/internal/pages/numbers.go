package pages

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"knnrank/compute/dataset/npy"
)

// LengthError is a list whose length is not that of the others.
type LengthError struct{ Row, Length int }

func (e LengthError) Error() string { return fmt.Sprintf("row %d has %d values", e.Row, e.Length) }

// Lists loads one row group of a leaf whose lists hold width numbers each. A null
// value or list becomes NaN.
func Lists[T float32 | float64](l *Leaf, group int, into []T, width int) error {
	var scratch []T
	reader := numberReader[T]{leaf: l}
	rows := rowFiller[T]{into: into, width: width, firstRow: l.file.Groups[group].First}
	err := l.eachPage(group, func(p *page) error {
		if p.present == p.count {
			if room := rows.takeRegular(p.present, p.repetition); room != nil {
				reader.decode(p, room)
				return nil
			}
		}
		scratch = slices.Grow(scratch[:0], p.present)[:p.present]
		reader.decode(p, scratch)
		return rows.add(scratch, p.repetition, p.definition, byte(l.column.MaxDefinitionLevel()))
	})
	if err == nil {
		err = rows.endRow()
	}
	if err == nil && rows.start != len(into) {
		err = ErrDamaged
	}
	return err
}

// numberReader decodes the pages of one row group, which share a dictionary.
type numberReader[T npy.Number] struct {
	leaf       *Leaf
	dictionary []T
}

// learn converts the dictionary, the first time that there is one.
func (r *numberReader[T]) learn(dictionary parquet.Page) {
	if r.dictionary == nil && dictionary != nil {
		r.dictionary = make([]T, dictionary.NumValues())
		convert(r.leaf, dictionary, r.dictionary)
	}
}

// decode fills into with a page's values, nulls aside.
func (r *numberReader[T]) decode(p *page, into []T) {
	switch {
	case p.present == 0:
	case p.entries == nil:
		convert(r.leaf, p.values, into)
	default:
		r.learn(p.values)
		dictionary := r.dictionary
		for i, entry := range p.entries {
			into[i] = dictionary[entry]
		}
	}
}

// convert turns values, none of them null, into numbers.
func convert[T npy.Number](l *Leaf, page parquet.Page, into []T) {
	data := page.Data()
	raw, _ := data.Data()
	if scaled, ok := l.logical.(*format.DecimalType); ok {
		for i, value := range listValues(page) {
			number, _ := strconv.ParseFloat(decimalText(value, scaled.Scale), 64)
			into[i] = T(number)
		}
		return
	}
	if l.Boolean() {
		for i := range into {
			into[i] = T(raw[i/8] >> (i % 8) & 1)
		}
		return
	}
	// Parquet and NumPy lay plain numbers out alike.
	layout := npy.Header{Kind: 'i', Size: 4}
	switch {
	case l.Float():
		layout.Kind = 'f'
	case l.unsigned():
		layout.Kind = 'u'
	}
	switch {
	case l.half():
		layout.Size = 2
	case l.kind == parquet.Int64 || l.kind == parquet.Double:
		layout.Size = 8
	}
	if raw = raw[:len(into)*layout.Size]; npy.Native[T](layout) {
		copy(npy.Bytes(into), raw)
	} else {
		npy.Convert(layout, raw, into)
	}
}

// listValues takes values, none of them null, one by one.
func listValues(page parquet.Page) []parquet.Value {
	values := make([]parquet.Value, page.NumValues())
	n, _ := page.Values().ReadValues(values) // it can only report their end
	return values[:n]
}

// rowFiller places values in rows. A row can go on from one page into the next.
type rowFiller[T float32 | float64] struct {
	into            []T
	width, firstRow int
	start, length   int // where the current row starts in into, and its values so far
}

// takeRegular returns the room for n values if they carry on in rows of the right
// width, as nearly all pages do, and else nil. Level 0 starts a row.
func (r *rowFiller[T]) takeRegular(n int, repetition []byte) []T {
	at := r.start + r.length
	if n == 0 || r.length > r.width || at+n > len(r.into) {
		return nil
	}
	starts := 0
	for i := (r.width - r.length) % r.width; i < n; i += r.width {
		if starts++; repetition[i] != 0 {
			return nil
		}
	}
	if bytes.Count(repetition, []byte{0}) != starts {
		return nil
	}
	r.start = (at + n - 1) / r.width * r.width
	r.length = at + n - r.start
	return r.into[at : at+n]
}

func (r *rowFiller[T]) add(values []T, repetition, definition []byte, present byte) error {
	for i, level := range definition {
		if repetition[i] == 0 {
			if err := r.endRow(); err != nil {
				return err
			}
		}
		if r.start == len(r.into) {
			return ErrDamaged
		}
		value := T(math.NaN())
		if level == present {
			value, values = values[0], values[1:]
		}
		if r.length < r.width {
			r.into[r.start+r.length] = value
		}
		r.length++
	}
	return nil
}

// endRow checks the current row. A null or empty list is one null value.
func (r *rowFiller[T]) endRow() error {
	switch {
	case r.length == 0:
		return nil
	case r.length == 1 && math.IsNaN(float64(r.into[r.start])):
		for i := range r.width {
			r.into[r.start+i] = T(math.NaN())
		}
	case r.length != r.width:
		return LengthError{r.firstRow + r.start/r.width, r.length}
	}
	r.start, r.length = r.start+r.width, 0
	return nil
}
