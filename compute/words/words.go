// Package words writes numbers and users' text for people to read.
package words

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Int groups thousands: 70,000.
func Int(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count is a number with its noun: "1 edge", "18,312 edges".
func Count(n int, noun string) string {
	return Int(n) + " " + Agree(n, noun, noun+"s")
}

// Agree picks the word that goes with a count.
func Agree(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// Percent never rounds a part to 0% or to 100%.
func Percent(share float64) string {
	switch {
	case share > 0 && share < 0.001:
		return "<0.1%"
	case share > 0.999 && share < 1:
		return ">99.9%"
	case share > 0 && share < 0.0995, share > 0.99 && share < 1:
		return strconv.FormatFloat(100*share, 'f', 1, 64) + "%"
	}
	return strconv.FormatFloat(100*share, 'f', 0, 64) + "%"
}

// Number gives so many significant digits, with a short exponent for the very small or large.
func Number(x float64, digits int) string {
	if x == 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', digits-1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	if power < -3 || power > 5 {
		return mantissa + "e" + strconv.Itoa(power)
	}
	return strconv.FormatFloat(x, 'f', max(0, digits-1-power), 64)
}

// Short is Number without trailing zeros.
func Short(x float64, digits int) string {
	mantissa, exponent, scientific := strings.Cut(Number(x, digits), "e")
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	if scientific {
		return mantissa + "e" + exponent
	}
	return mantissa
}

// Rounded is the number that Number writes.
func Rounded(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return x
}

// Printable makes text safe to show on one line: nothing in it can move the
// cursor, start a control sequence or reverse the text around it.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t', r == '\n', r == '\r', r == '\u2028', r == '\u2029':
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
