package themes

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Glyphs is the set of characters that a terminal can show. Views are written
// in the richest set, and the others translate it.
type Glyphs string

// The glyph sets.
const (
	Braille Glyphs = "braille"
	// Blocks is for fonts without braille.
	Blocks Glyphs = "blocks"
	// Narrow avoids lines, blocks and Greek, which East Asian terminals may draw two cells wide.
	Narrow Glyphs = "narrow"
	ASCII  Glyphs = "ascii"
)

// GlyphNames lists the sets in the order that the glyph key visits them.
func GlyphNames() []string {
	return []string{string(Braille), string(Blocks), string(Narrow), string(ASCII)}
}

// HasBraille reports whether plots keep their full resolution.
func (g Glyphs) HasBraille() bool { return g == Braille || g == Narrow }

// HasBlocks reports whether lines and partial blocks are drawn as such.
func (g Glyphs) HasBlocks() bool { return g == Braille || g == Blocks }

// Glue is a space at which no line breaks.
const Glue = "\u00a0"

const brailleBlank = '\u2800'

// Rune translates a character that must stay one cell wide.
func (g Glyphs) Rune(r rune) rune {
	switch isBraille := r >= brailleBlank && r <= brailleBlank+0xff; {
	case r < utf8.RuneSelf, isBraille && g.HasBraille(), !isBraille && g.HasBlocks():
		return r
	case isBraille && g == Blocks:
		return quadrants(uint8(r - brailleBlank))
	case isBraille:
		return punctuation(uint8(r - brailleBlank))
	}
	for _, likeness := range [...]struct {
		rich  string
		plain rune
	}{
		{"─–−╸╌", '-'}, {"│┊▏", '|'}, {"╭╮╰╯┤├┬┴┼└", '+'}, {"━", '='}, {"·┈░▁▂", '.'}, {"▃▄▒▎▍▌", ':'}, {"▅▆▓▋▊▉▀■", '*'}, {"▇█", '#'},
		{"•○", 'o'}, {"●", 'O'}, {"◉◆", '@'}, {"▲", '^'}, {"▼", 'v'}, {"▸▶", '>'}, {"×", 'x'}, {"✓", '+'}, {"↔", '='}, {"…", '~'},
	} {
		if strings.ContainsRune(likeness.rich, r) {
			return likeness.plain
		}
	}
	return r
}

// Spell translates running text, whose width may change.
func (g Glyphs) Spell(text string) string {
	if g.HasBlocks() || strings.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) < 0 {
		return text
	}
	if g == ASCII {
		text = norm.NFD.String(text) // so that é becomes e
	}
	if strings.ContainsAny(text, "←→↑↓") {
		text = strings.NewReplacer("←→↑↓", "arrows", "←→", "left/right", "↑↓", "up/down", "←", "left", "→", "right", "↓", "down").Replace(text)
	}
	var out strings.Builder
	for _, r := range text {
		switch word, plain := wordFor(r), g.Rune(r); {
		case word != "":
			out.WriteString(word)
		case plain < utf8.RuneSelf || g != ASCII:
			out.WriteRune(plain)
		case !unicode.IsMark(r):
			out.WriteByte('?')
		}
	}
	return out.String()
}

func wordFor(r rune) string {
	for _, entry := range [...]struct {
		symbol rune
		word   string
	}{
		{'σ', "sigma"}, {'α', "alpha"}, {'ρ', "rho"}, {'τ', "tau"}, {'π', "pi"}, {'·', "|"}, {'…', ".."}, {'‖', "|"},
		{'₁', "1"}, {'²', "^2"}, {'ᵗ', "^t"}, {'≤', "<="}, {'±', "+-"}, {'≈', "~"}, {'\u00a0', Glue},
	} {
		if entry.symbol == r {
			return entry.word
		}
	}
	return ""
}

// The dots of a braille cell, by row and by column.
const (
	dotsTop, dotsUpper, dotsLower, dotsBottom = 0x09, 0x12, 0x24, 0xc0
	dotsLeft, dotsRight                       = 0x47, 0xb8
)

func quadrants(dots uint8) rune {
	index := 0
	for i, part := range [...]uint8{
		(dotsTop | dotsUpper) & dotsLeft, (dotsTop | dotsUpper) & dotsRight,
		(dotsLower | dotsBottom) & dotsLeft, (dotsLower | dotsBottom) & dotsRight,
	} {
		if dots&part != 0 {
			index |= 1 << i
		}
	}
	return []rune(" ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█")[index]
}

// punctuation suggests where a line crosses the cell.
func punctuation(dots uint8) rune {
	switch {
	case dots == 0:
		return ' '
	case bits.OnesCount8(dots) > 5:
		return '#'
	case dots&^dotsTop == 0:
		return '\''
	case dots&^(dotsLower|dotsBottom) == 0 && dots&dotsBottom != 0:
		return '.'
	case dots&dotsBottom == 0 && (dots&dotsTop == 0 || dots&dotsLower == 0):
		return '-'
	}
	return ':'
}
