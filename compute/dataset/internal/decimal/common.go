package decimal

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unsafe"
)

// parseCommon reads the numbers that fill large files, several times as fast as
// strconv and to the same bits: up to 19 digits, scaled by up to 27 powers of ten.
func parseCommon(text string, mark byte) (float64, bool) {
	const mostDigits = 19
	sign := uint64(0)
	if text != "" && text[0] == '-' {
		sign, text = 1<<63, text[1:]
	}
	whole, at := uint64(0), 0
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		whole = whole*10 + uint64(text[at]-'0')
	}
	count, power := at, 0
	if at+1 < len(text) && text[at] == mark {
		for at++; at+8 <= len(text); at += 8 {
			eight, ok := eightDigits(text[at:])
			if !ok {
				break
			}
			whole = whole*1e8 + eight
		}
		for ; at < len(text) && text[at]-'0' <= 9; at++ {
			whole = whole*10 + uint64(text[at]-'0')
		}
		count, power = at-1, count+1-at
	}
	for i := 0; count > mostDigits && (text[i] == '0' || text[i] == mark); i++ {
		if text[i] == '0' {
			count-- // a leading zero adds nothing to whole
		}
	}
	if count == 0 || count > mostDigits {
		return 0, false
	}
	if at < len(text) {
		exponent, ok := parseExponent(text[at:])
		if power += exponent; !ok {
			return 0, false
		}
	}
	value, ok := scale(whole, power)
	return math.Float64frombits(math.Float64bits(value) | sign), ok
}

// eightDigits reads eight bytes as one word, and combines digits in pairs, then
// fours, then all eight (Lemire, "Number parsing at a gigabyte per second", 2021).
func eightDigits(text string) (uint64, bool) {
	const ones = 0x0101010101010101
	word := binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(text), 8)) - '0'*ones
	ok := (word|(word+(0x80-10)*ones))&(0x80*ones) == 0
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return (word*10000 + word>>32) & 0xffffffff, ok
}

func parseExponent(text string) (int, bool) {
	if len(text) < 2 || len(text) > len("e-000") || text[0]|0x20 != 'e' {
		return 0, false
	}
	sign, exponent := 1, 0
	if text = text[1:]; text[0] == '-' {
		sign, text = -1, text[1:]
	} else if text[0] == '+' {
		text = text[1:]
	}
	for i := range len(text) {
		exponent = exponent*10 + int(text[i]-'0')
	}
	return sign * exponent, text != "" && digits(text) == len(text)
}

// fives holds every power of five that fits in 63 bits.
var fives = func() (powers [28]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// scale returns whole × 10^power, correctly rounded.
func scale(whole uint64, power int) (float64, bool) {
	const exactPowers = 22
	exact := whole < 1<<53
	switch {
	case exact && power == 0:
		return float64(int64(whole)), true
	case exact && power < 0 && power >= -exactPowers:
		// Both operands are exact, so the one operation rounds correctly (Clinger, 1990).
		return float64(int64(whole)) / math.Pow10(-power), true
	case exact && power > 0 && power <= exactPowers:
		return float64(int64(whole)) * math.Pow10(power), true
	case power > 0 || -power >= len(fives) || whole == 0:
		return 0, false
	}
	// 10^-p is 5^-p × 2^-p. Dividing by 5^p in integers gives at least 62 bits, and a
	// remainder sets the lowest of them, so the conversion to 53 rounds as the true value would.
	divisor := fives[-power]
	up, down := bits.LeadingZeros64(whole), bits.LeadingZeros64(divisor)
	quotient, remainder := bits.Div64(whole<<up>>2, whole<<up<<62, divisor<<down)
	twos := math.Float64frombits(uint64(1023+power+down-up-62) << 52)
	return float64(int64(quotient|min(remainder, 1))) * twos, true
}
