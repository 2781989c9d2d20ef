// Package decimal reads and writes numbers as text.
package decimal

import (
	"math"
	"strconv"
)

// Style is a way of writing numbers.
type Style struct{}

// Parse reads a number.
func (Style) Parse(text []byte) (float64, bool) {
	value, err := strconv.ParseFloat(string(text), 64)
	return value, err == nil
}

// Append writes the shortest text that reads back as value, whole numbers
// without an exponent. NaN, a missing value, is written as nothing.
func Append(text []byte, value float64, bits int) []byte {
	switch {
	case math.IsNaN(value):
		return text
	case value == math.Trunc(value) && math.Abs(value) < 1e21:
		return strconv.AppendFloat(text, value, 'f', 0, bits)
	}
	return strconv.AppendFloat(text, value, 'g', -1, bits)
}
