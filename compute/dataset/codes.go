package dataset

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const digits = "0123456789"

// fewestDigits is the length of the shortest code. Two digits are mostly months, days and hours.
const fewestDigits = 3

// isPadded recognises a whole number with zeros in front, such as 00123.
func isPadded(cell string) bool {
	return len(cell) >= fewestDigits && cell[0] == '0' && allDigits(cell)
}

func allDigits(cell string) bool {
	return !strings.ContainsFunc(cell, func(r rune) bool { return r < '0' || r > '9' })
}

// mayBeCodes reports whether the cells are digits alone, and all as long or mostly padded.
func (c *census) mayBeCodes() bool {
	return c.digitRuns == c.numbers && (c.shortest >= fewestDigits && c.shortest == c.longest || 2*c.padded > c.numbers)
}

// markCodes finds the columns of codes, such as postcodes. A table whose numbers
// all have the same number of digits was only written to a fixed width.
func markCodes(columns []*column, counts []census) {
	fixedWidth, width := true, 0
	for j, c := range columns {
		c.mayPad = c.kind == numbers && counts[j].mayBeCodes()
		c.padded = c.mayPad && counts[j].padded > 0
		if (c.kind == numbers || c.kind == vectors) && !c.index && !c.hasKnownName() {
			fixedWidth = fixedWidth && c.mayPad && counts[j].longest == cmp.Or(width, counts[j].longest)
			width = counts[j].longest
		}
	}
	for _, c := range columns {
		c.mayPad, c.padded = c.mayPad && !fixedWidth, c.padded && !fixedWidth
	}
}

// isCode reports whether a column's numbers stand for things, and measure nothing.
func (c *column) isCode() bool {
	letters := strings.Map(func(r rune) rune {
		if r == ' ' || r == '_' || r == '-' {
			return -1
		}
		return r
	}, c.key())
	return c.kind == numbers && (c.padded || slices.Contains([]string{"zip", "zipcode", "postcode", "postalcode"}, letters))
}

// codeNotes says which numeric columns were set aside as codes.
func (d *Data) codeNotes() (notes []string) {
	for i, c := range d.source.columns {
		if c.isCode() && !c.index && !c.hasKnownName() && (d.Columns[i].Role == RoleUnused || d.Columns[i].Role == RoleID) {
			notes = append(notes, fmt.Sprintf("Column %s holds codes, so it is not a feature; --columns can make it one.", plain(c.name)))
		}
	}
	return notes
}
