package export

import (
	"context"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"knnrank/compute/internal/parallel"
)

// Table is rows that are made on demand.
type Table struct {
	Header    []string
	Rows      int
	AppendRow func(row int, line *Line) // called from several goroutines at once
}

// CSV writes a table.
func CSV(w io.Writer, t Table) error {
	var header Line
	for _, name := range t.Header {
		header.Text(name)
	}
	header.end()
	if _, err := w.Write(header.text); err != nil {
		return err
	}
	return writeInOrder(w, t.Rows, 2048, func(text []byte, lo, hi int) []byte {
		line := Line{text: text}
		for row := lo; row < hi; row++ {
			t.AppendRow(row, &line)
			line.end()
		}
		return line.text
	})
}

// writeInOrder formats [0, n) in pieces on every core, and writes them in order.
// Cancellation reaches it as an error from w.
func writeInOrder(w io.Writer, n, piece int, format func(text []byte, lo, hi int) []byte) error {
	buffers := make([][]byte, 4*parallel.Workers())
	for start := 0; start < n; start += piece * len(buffers) {
		size := min(n-start, piece*len(buffers))
		_ = parallel.For(context.Background(), size, piece, func(_, lo, hi int) {
			buffers[lo/piece] = format(buffers[lo/piece][:0], start+lo, start+hi)
		})
		for _, text := range buffers[:(size+piece-1)/piece] {
			if _, err := w.Write(text); err != nil {
				return err
			}
		}
	}
	return nil
}

// Line collects the cells of one row.
type Line struct {
	text    []byte
	started bool
}

// Empty adds an empty cell.
func (l *Line) Empty() {
	if l.started {
		l.text = append(l.text, ',')
	}
	l.started = true
}

func (l *Line) end() { l.text, l.started = append(l.text, '\n'), false }

// Int adds a whole number.
func (l *Line) Int(value int) {
	l.Empty()
	l.text = strconv.AppendInt(l.text, int64(value), 10)
}

// Float adds a number at full precision. NaN is an empty cell.
func (l *Line) Float(value float64) {
	l.Empty()
	if !math.IsNaN(value) {
		l.text = strconv.AppendFloat(l.text, value, 'g', -1, 64)
	}
}

// Text adds a user's text. Control characters become spaces, and what a
// spreadsheet would run as a formula gets a leading apostrophe. A plain number
// keeps its exact text, so that a table merges back by id.
func (l *Line) Text(text string) {
	l.Empty()
	if !utf8.ValidString(text) || strings.ContainsFunc(text, isControl) {
		text = strings.Map(func(r rune) rune {
			if isControl(r) {
				return ' '
			}
			return r
		}, text)
	}
	if isFormula(text) {
		text = "'" + text
	}
	// A semicolon splits cells in the spreadsheets of many countries, and # can start a comment.
	if strings.ContainsAny(text, `,;"`) || strings.HasPrefix(text, "#") {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	l.text = append(l.text, text...)
}

func isControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}

func isFormula(text string) bool {
	text = strings.TrimSpace(text)
	if text == "" || !strings.ContainsAny(text[:1], "=+-@") {
		return false
	}
	_, err := strconv.ParseFloat(text, 64)
	return err != nil || strings.Trim(text, "+-.0123456789eE") != ""
}
