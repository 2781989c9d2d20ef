package canvas

import (
	"strings"

	"knnrank/themes"
)

// Span is text in one style.
type Span struct {
	Text string
	Style
}

// Spans is a line, or a paragraph, of styled text.
type Spans []Span

// Add appends text in a style.
func (s Spans) Add(text string, style Style) Spans { return append(s, Span{text, style}) }

// MeasureSpans is the cells that a line takes.
func (c *Canvas) MeasureSpans(line Spans) (width int) {
	for _, span := range line {
		width += c.Measure(span.Text)
	}
	return width
}

// WriteSpans draws a line, and returns the column after it.
func (a Area) WriteSpans(x, y int, line Spans) int {
	for _, span := range line {
		x = a.Write(x, y, span.Text, span.Style)
	}
	return x
}

// Wrap breaks a paragraph at spaces into lines of at most width cells. A word
// longer than that is broken wherever it must be.
func (c *Canvas) Wrap(paragraph Spans, width int) []Spans {
	lines, used := []Spans{nil}, 0
	for _, word := range c.wordsOf(paragraph, max(width, 2)) {
		length := c.MeasureSpans(word)
		if used > 0 && used+1+length > width {
			lines, used = append(lines, nil), 0
		}
		last := &lines[len(lines)-1]
		if used > 0 {
			*last, used = last.Add(" ", Style{}), used+1
		}
		*last, used = append(*last, word...), used+length
	}
	return lines
}

// wordsOf keeps together what no space divides, such as a styled number and its comma.
func (c *Canvas) wordsOf(paragraph Spans, longest int) (found []Spans) {
	length := 0 // of the word in progress; 0 between words
	for _, span := range paragraph {
		for i, part := range strings.Split(c.prepare(span.Text), " ") {
			if i > 0 {
				length = 0
			}
			for part != "" {
				if length == 0 {
					found = append(found, nil)
				}
				rest := part
				for rest != "" {
					_, after, width := nextCharacter(rest)
					if length+width > longest {
						length = 0
						break
					}
					rest, length = after, length+width
				}
				found[len(found)-1] = found[len(found)-1].Add(part[:len(part)-len(rest)], span.Style)
				part = rest
			}
		}
	}
	return found
}

// WriteWrapped draws a paragraph from line y, ending it with an ellipsis if the
// area cuts it short, and returns the line after it.
func (a Area) WriteWrapped(y int, paragraph Spans) int {
	lines := a.Wrap(paragraph, a.W)
	for i, line := range lines {
		if x := a.WriteSpans(0, y+i, line); y+i == a.H-1 && i < len(lines)-1 {
			a.Set(min(x+1, a.W-1), y+i, '…', In(themes.Faint))
		}
	}
	return y + len(lines)
}
