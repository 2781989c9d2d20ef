package dataset

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"knnrank/compute/dataset/internal/decimal"
)

// census counts what the cells of one text column hold. The majority gives the
// column its kind, so that a stray word is an error rather than a change of kind.
type census struct {
	numbers, words, truths int
	fractions              int // numbers that are not written as whole ones
	units                  int // words like "5 cm"
	points, commas         int // numbers that read in only one of those styles
	digitRuns, padded      int // numbers that are digits alone, and those of them like 007
	shortest, longest      int // of the former
	unclear                string
	lengths                lengths
}

// lengths counts lists by their length.
type lengths map[int]int

// usual returns the commonest length, how many lists have it, and the total.
func (l lengths) usual() (length, lists, all int) {
	for candidate, n := range l {
		if all += n; n > lists || n == lists && candidate > length {
			length, lists = candidate, n
		}
	}
	return length, lists, all
}

// add counts a cell.
func (c *census) add(cell string) {
	if cell != "" && allDigits(cell) {
		c.numbers++
		c.digitRuns++
		c.shortest, c.longest = min(cmp.Or(c.shortest, len(cell)), len(cell)), max(c.longest, len(cell))
		if isPadded(cell) {
			c.padded++
		}
		return
	}
	if _, whole := decimal.Whole(strings.TrimPrefix(cell, "-")); whole {
		c.numbers++
		return
	}
	if decimal.Missing(cell) {
		return
	}
	asPoint, isPoint := decimal.Point.Parse(cell)
	asComma, isComma := decimal.Comma.Parse(cell)
	if !isPoint && !isComma {
		c.addWord(cell)
		return
	}
	c.numbers++
	c.fractions++
	switch {
	case !isComma:
		c.points++
	case !isPoint:
		c.commas++
	case asPoint != asComma && strings.Contains(cell, ","):
		c.unclear = cmp.Or(c.unclear, cell)
	}
}

func (c *census) addWord(cell string) {
	// NumPy shortens long arrays with "...". They are still vectors, and are refused as such.
	if values, bad := decimal.AppendVector(nil, cell); bad == "" || bad == "..." {
		if c.lengths == nil {
			c.lengths = lengths{}
		}
		if len(values) > 0 {
			c.lengths[len(values)]++
		}
		return
	}
	c.words++
	if _, ok := decimal.Truth.Parse(cell); ok {
		c.truths++
	}
	const longestUnit = 6
	if number, unit, _ := strings.Cut(cell, " "); len(unit) <= longestUnit && isNumber(number) {
		c.units++
	}
}

func (c *census) merge(other census) {
	c.numbers += other.numbers
	c.words += other.words
	c.truths += other.truths
	c.fractions += other.fractions
	c.units += other.units
	c.digitRuns += other.digitRuns
	c.padded += other.padded
	c.shortest, c.longest = min(cmp.Or(c.shortest, other.shortest), cmp.Or(other.shortest, c.shortest)), max(c.longest, other.longest)
	c.points += other.points
	c.commas += other.commas
	c.unclear = cmp.Or(c.unclear, other.unclear)
	for length, n := range other.lengths {
		if c.lengths == nil {
			c.lengths = lengths{}
		}
		c.lengths[length] += n
	}
}

// kind returns the column's kind and, for vectors, their length. Lists of all
// lengths, such as tokens, are not vectors.
func (c *census) kind() (kind, int) {
	length, usual, lists := c.lengths.usual()
	switch {
	case c.numbers+c.words+lists == 0:
		return blank, 0
	case 2*usual >= lists && lists >= c.numbers+c.words:
		return vectors, length
	case c.numbers >= c.words+lists:
		return numbers, 1
	}
	return prose, 0
}

// describe sets each column's kind and style. A column that does not show which
// mark is decimal follows the others, and failing that, semicolons mean commas.
func describe(columns []*column, counts []census, semicolons bool) (notes []string) {
	points, commas := 0, 0
	for j, c := range columns {
		if c.kind, c.width = counts[j].kind(); c.kind == numbers {
			points, commas = points+counts[j].points, commas+counts[j].commas
		}
	}
	for j, c := range columns {
		own := counts[j]
		if own.points+own.commas == 0 {
			own.points, own.commas = points, commas
		}
		switch {
		case c.kind == prose && own.truths == own.words && own.words > 0:
			c.style = decimal.Truth
		case own.commas > own.points, own.points == 0 && own.unclear != "" && semicolons:
			c.style = decimal.Comma
		case own.points > 0:
			c.style = decimal.Point
		default:
			c.style = decimal.Plain
		}
		switch {
		case c.kind != prose:
		case 2*own.units > own.words:
			notes = append(notes, fmt.Sprintf("Column %s has units in its cells, so it is text, not a feature.", plain(c.name)))
		case 9*own.numbers >= own.words && !c.index && !c.hasKnownName():
			notes = append(notes, fmt.Sprintf("Column %s has numbers, but more words, so it is text, not a feature.", plain(c.name)))
		}
	}
	return notes
}

// isNumber reports whether a cell is a number in some style.
func isNumber(cell string) bool {
	value, ok := decimal.Point.Parse(cell)
	if !ok {
		value, ok = decimal.Comma.Parse(cell)
	}
	return ok && !math.IsNaN(value)
}

// isMeasure reports whether a cell is a number, or starts like a vector.
func isMeasure(cell string) bool {
	if decimal.Bracketed(cell) {
		const enough = 64
		first := strings.FieldsFunc(cell[1:min(len(cell)-1, enough)], func(r rune) bool { return r <= ' ' || r == ',' })
		return len(first) > 0 && (isNumber(first[0]) || strings.HasPrefix(first[0], "np."))
	}
	return isNumber(cell)
}
