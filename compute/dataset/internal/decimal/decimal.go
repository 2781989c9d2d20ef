// Package decimal reads numbers as programs, spreadsheets and people write them.
package decimal

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Style is a way of writing numbers.
type Style int

// The styles. Plain is what is left when nothing shows which mark groups digits.
const (
	Plain Style = iota // 1234.5
	Point              // 1,234.5
	Comma              // 1.234,5
	Truth              // true and false, for 1 and 0
)

// Parse reads a number, correctly rounded. A missing value is NaN. The result is
// not ok if the text is a word.
func (s Style) Parse(text string) (value float64, ok bool) {
	mark := byte('.')
	if s == Comma {
		mark = ','
	}
	if value, ok := parseCommon(text, mark); ok {
		return value, true
	}
	if s != Comma {
		if value, ok := parseAny(text); ok {
			return value, true
		}
	}
	switch {
	case Missing(text):
		return math.NaN(), true
	case s == Truth:
		if strings.EqualFold(text, "true") {
			return 1, true
		}
		return 0, strings.EqualFold(text, "false")
	}
	return s.parseFormatted(text, mark)
}

// parseAny is strconv's syntax without its hexadecimal, underscores and words.
func parseAny(text string) (float64, bool) {
	if text == "" || text[0] > '9' || text[len(text)-1] > '9' || len(text) > 2 && (text[1]|0x20 == 'x' || text[2]|0x20 == 'x') ||
		strings.IndexByte(text, '_') >= 0 {
		return 0, false
	}
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil || errors.Is(err, strconv.ErrRange)
}

// Missing recognises the ways of writing that a value is absent or not finite.
func Missing(text string) bool {
	const longest = len("-infinity")
	if len(text) > longest {
		return false
	}
	switch strings.ToLower(text) {
	case "", "na", "n/a", "n.a.", "nan", "-nan", "<na>", "null", "none", "missing", `\n`, "?", ".", "-", "--", "–", "—",
		"inf", "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞", "-∞",
		"#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!":
		return true
	}
	return false
}

// parseFormatted reads what a spreadsheet's number formats produce: grouped
// digits, a currency sign, a percentage, and the accountant's negatives.
func (s Style) parseFormatted(text string, mark byte) (float64, bool) {
	const padding, longest = "$€£¥₹ \u00a0\u202f", 64
	if len(text) > longest || text[0] >= 'A' && text[0] < utf8.RuneSelf {
		return 0, false
	}
	text = strings.Trim(strings.ReplaceAll(text, "−", "-"), padding)
	var store [longest + 8]byte
	number := store[:0]
	switch last := len(text) - 1; {
	case last < 1:
	case text[0] == '(' && text[last] == ')':
		number, text = append(number, '-'), text[1:last]
	case text[0] == '-' || text[0] == '+':
		number, text = append(number, text[0]), text[1:]
	case text[last] == '-':
		number, text = append(number, '-'), text[:last]
	}
	text, percent := strings.CutSuffix(text, "%")
	text = strings.Trim(text, padding)

	number, text = s.appendGroups(number, text)
	if len(text) > 1 && text[0] == mark || text == "." {
		number, text = append(number, '.'), text[1:]
	}
	if strings.ContainsAny(text, ".,") {
		return 0, false
	}
	number = append(number, text...)
	if percent {
		number = append(number, "e-2"...)
	}
	return parseAny(string(number))
}

// appendGroups moves the digits before the decimal mark from text to number.
func (s Style) appendGroups(number []byte, text string) ([]byte, string) {
	const group = 3
	leading := digits(text)
	grouped := leading > 0 && leading <= group && text[0] != '0'
	number, text = append(number, text[:leading]...), text[leading:]
	for grouped && text != "" {
		r, size := utf8.DecodeRuneInString(text)
		separates := strings.ContainsRune(" '’\u00a0\u202f", r) || r == ',' && s == Point || r == '.' && s == Comma
		if !separates || digits(text[size:]) != group {
			break
		}
		number, text = append(number, text[size:size+group]...), text[size+group:]
	}
	return number, text
}

// digits counts the digits that text starts with.
func digits(text string) int {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

// Whole reads a whole number that has no sign and no leading zero, so that the
// number gives back the text.
func Whole(text string) (int, bool) {
	const mostDigits = 18
	if text == "" || len(text) > mostDigits || digits(text) < len(text) || text[0] == '0' && len(text) > 1 {
		return 0, false
	}
	value := 0
	for i := range len(text) {
		value = value*10 + int(text[i]-'0')
	}
	return value, true
}

// Append writes the shortest text that reads back as value, whole numbers
// without an exponent. NaN, a missing value, is written as nothing.
func Append(text []byte, value float64, bits int) []byte {
	switch {
	case math.IsNaN(value):
		return text
	case value == math.Trunc(value) && math.Abs(value) < 1e18:
		return strconv.AppendInt(text, int64(value), 10)
	}
	return strconv.AppendFloat(text, value, 'g', -1, bits)
}
