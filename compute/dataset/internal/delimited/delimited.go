// Package delimited cuts text into records and cells without copying it. Unlike
// encoding/csv it can start at any record, which lets a file be parsed on every
// core, and it takes padding and stray quotes as people leave them.
package delimited

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unsafe"
)

// Spaces as a separator means any run of spaces and tabs.
const Spaces = ' '

// Dialect is how a text is divided.
type Dialect struct {
	Separator byte
	Newline   byte // '\r' in files from old Macs
}

// Newline returns the byte that ends the lines of text.
func Newline(text string) byte {
	if !strings.Contains(strings.TrimRight(text, "\n"), "\n") && strings.Contains(text, "\r") {
		return '\r'
	}
	return '\n'
}

// Record returns the record that starts at text[at], and where the next starts.
// A record is a line, or several if a quoted cell holds line ends.
func (d Dialect) Record(text string, at int) (record string, next int) {
	record, next, _ = d.Lines(text, at)
	return record, next
}

// Lines is Record that also reports whether the record has several lines.
func (d Dialect) Lines(text string, at int) (record string, next int, several bool) {
	end := d.LineEnd(text, at)
	for from := at; d.Separator != Spaces && from < end; {
		open := strings.IndexByte(text[from:end], '"')
		if open < 0 {
			break
		}
		open += from
		from = open + 1
		before := open
		for before > at && padding(text[before-1]) && text[before-1] != d.Separator {
			before--
		}
		if before > at && text[before-1] != d.Separator {
			continue
		}
		if _, after, ok := d.quoted(text, open); ok {
			if from = after; from > end {
				end, several = d.LineEnd(text, from), true
			}
		}
	}
	return text[at:end], min(end+1, len(text)), several
}

// LineEnd returns where the line that holds text[at] ends.
func (d Dialect) LineEnd(text string, at int) int {
	if end := strings.IndexByte(text[at:], d.Newline); end >= 0 {
		return at + end
	}
	return len(text)
}

// quoted returns the inside of the quoted cell that opens at text[open], and where
// the cell ends. It is not ok, and the quote is an ordinary character, unless the
// closing quote ends a cell.
func (d Dialect) quoted(text string, open int) (inside string, end int, ok bool) {
	for at := open + 1; ; at++ {
		quote := strings.IndexByte(text[at:], '"')
		if quote < 0 {
			return "", 0, false
		}
		if at += quote + 1; at < len(text) && text[at] == '"' {
			continue
		}
		for end = at; end < len(text) && !d.divides(text[end]) && text[end] != d.Newline; end++ {
			if !padding(text[end]) {
				return "", 0, false
			}
		}
		return text[open+1 : at-1], end, true
	}
}

func (d Dialect) divides(c byte) bool { return c == d.Separator || d.Separator == Spaces && padding(c) }

func padding(c byte) bool {
	return c <= ' ' && (c == ' ' || c == '\t' || c == '\r' || c == '\n' || c == 0)
}

// Split appends a record's cells, without their quotes and padding.
func (d Dialect) Split(cells []string, record string) []string {
	separator := d.Separator
	for at := 0; ; at++ {
		for at < len(record) && padding(record[at]) && (record[at] != separator || separator == Spaces) {
			at++
		}
		if at == len(record) && separator == Spaces {
			return cells
		}
		start := at
		var cell string
		quoted := false
		if at < len(record) && record[at] == '"' {
			cell, at, quoted = d.quoted(record, start)
			if at = max(at, start); strings.IndexByte(cell, '"') >= 0 {
				cell = strings.ReplaceAll(cell, `""`, `"`)
			}
		}
		if !quoted {
			at = d.cellEnd(record, at)
			cell = record[start:at]
		}
		for cell != "" && padding(cell[len(cell)-1]) {
			cell = cell[:len(cell)-1]
		}
		for quoted && cell != "" && padding(cell[0]) {
			cell = cell[1:]
		}
		if cells = append(cells, cell); at == len(record) {
			return cells
		}
	}
}

// cellEnd finds the next separator, eight bytes at a time. Cells are too short
// for strings.IndexByte to repay its call.
func (d Dialect) cellEnd(record string, at int) int {
	const ones = 0x0101010101010101
	// Subtracting sets the top bit of the first byte that is below the bound.
	flip, bound := uint64(d.Separator)*ones, uint64(ones)
	if d.Separator == Spaces {
		flip, bound = 0, (Spaces+1)*ones
	}
	bytes := unsafe.Slice(unsafe.StringData(record), len(record))
	for ; at+8 <= len(bytes); at += 8 {
		word := binary.LittleEndian.Uint64(bytes[at:]) ^ flip
		if found := (word - bound) &^ word & (0x80 * ones); found != 0 {
			at += bits.TrailingZeros64(found) / 8
			break
		}
	}
	for at < len(record) && !d.divides(record[at]) {
		at++
	}
	return at
}

// Empty reports whether a record has nothing but separators, padding and quotes.
func (d Dialect) Empty(record string) bool {
	for i := range len(record) {
		if c := record[i]; c != d.Separator && c != '"' && !padding(c) {
			return false
		}
	}
	return true
}
