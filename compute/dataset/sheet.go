package dataset

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"knnrank/compute/dataset/internal/decimal"
	"knnrank/compute/internal/memory"
)

// A sheet can be no larger than this.
const (
	sheetRows    = 1 << 20
	sheetColumns = 1 << 14
)

// sheetWriter turns a sheet's cells into tab-separated lines.
type sheetWriter struct {
	book   *workbook
	lines  texts // one for each row of the sheet, without line ends
	widths []int // the cells in each line
	column int   // of the cell being read
	width  int   // of the line being written

	kind  string // the cell's type attribute
	style int
	value []byte
}

var errSheetDamaged = errors.New("it is damaged")

// sheetText returns a sheet as text whose line numbers are the sheet's row numbers.
func (j *job) sheetText(book *workbook, s sheet) (string, error) {
	decoder, err := j.part(book.archive, s.path, 0.9)
	if err != nil {
		return "", err
	}
	w := &sheetWriter{book: book}
	inValue, inPhonetics, complete := false, false, false
	for {
		token, err := decoder.RawToken()
		switch token := token.(type) {
		case xml.StartElement:
			name := token.Name.Local
			inValue, inPhonetics = name == "v" || name == "t" && !inPhonetics, inPhonetics || name == "rPh"
			err = w.open(token)
		case xml.CharData:
			if inValue {
				w.value = append(w.value, token...)
			}
		case xml.EndElement:
			name := token.Name.Local
			inValue, inPhonetics, complete = false, inPhonetics && name != "rPh", strings.HasSuffix(name, "sheet")
			err = w.close(name)
		}
		if errors.Is(err, io.EOF) && complete {
			return w.padded()
		}
		if err != nil {
			return "", cutShort(err)
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (w *sheetWriter) open(element xml.StartElement) error {
	switch element.Name.Local {
	case "row":
		row, _ := strconv.Atoi(attribute(element, "r"))
		for w.lines.len() < min(row-1, sheetRows) {
			w.endLine()
		}
		w.column = -1
	case "c":
		w.kind, w.value = attribute(element, "t"), w.value[:0]
		w.style, _ = decimal.Whole(attribute(element, "s"))
		w.column++
		if letters := strings.TrimRight(attribute(element, "r"), digits); letters != "" {
			w.column = -1
			for _, letter := range letters {
				w.column = min(26*(w.column+1)+int(letter-'A'), sheetColumns)
			}
		}
		if w.column < w.width || w.column >= sheetColumns {
			return errSheetDamaged
		}
	}
	return nil
}

func (w *sheetWriter) close(name string) error {
	if name == "row" {
		w.endLine()
	}
	if name != "c" || len(w.value) == 0 {
		return nil
	}
	text, err := w.cellText()
	if err != nil {
		return err
	}
	if strings.ContainsAny(text, "\"\t\r\n") {
		text = `"` + strings.NewReplacer(`"`, `""`, "\r", "", "\n", " ").Replace(text) + `"`
	}
	if size := len(w.lines.buffer) + w.column + len(text); size > cap(w.lines.buffer) {
		if err := memory.Check("the sheet", 2*int64(size)); err != nil {
			return err
		}
	}
	for ; w.width <= w.column; w.width++ {
		if w.width > 0 {
			w.lines.buffer = append(w.lines.buffer, '\t')
		}
	}
	w.lines.buffer, w.value = append(w.lines.buffer, text...), w.value[:0]
	return nil
}

func (w *sheetWriter) endLine() {
	w.lines.end()
	w.widths, w.width = append(w.widths, w.width), 0
}

func (w *sheetWriter) cellText() (string, error) {
	text := view(w.value)
	switch w.kind {
	case "s":
		at, ok := decimal.Whole(text)
		if !ok || at >= len(w.book.strings) {
			return "", errSheetDamaged
		}
		return w.book.strings[at], nil
	case "b":
		return map[bool]string{true: "True", false: "False"}[text == "1"], nil
	case "", "n":
		if w.style < len(w.book.dated) && w.book.dated[w.style] {
			const secondsInDay = 24 * 60 * 60
			days, _ := decimal.Plain.Parse(text)
			moment := time.Unix(w.book.epoch.Unix()+int64(math.Round(days*secondsInDay)), 0).UTC()
			return strings.TrimSuffix(moment.Format(time.DateTime), " 00:00:00"), nil
		}
		if w.style < len(w.book.padding) && len(text) < w.book.padding[w.style] && allDigits(text) {
			return strings.Repeat("0", w.book.padding[w.style]-len(text)) + text, nil
		}
	}
	return text, nil
}

// padded joins the lines, giving all the same number of cells. An empty row is
// then a line of empty cells, and keeps its number as it does in pandas.
func (w *sheetWriter) padded() (string, error) {
	widest, rows := 0, 0
	for row, width := range w.widths {
		if width > 0 {
			widest, rows = max(widest, width), row+1
		}
	}
	size := len(w.lines.buffer) + (widest+len(`""`))*rows
	if err := memory.Check(fmt.Sprintf("a sheet of %d × %d cells", rows, widest), int64(size)); err != nil {
		return "", err
	}
	var text strings.Builder
	text.Grow(size)
	tabs := strings.Repeat("\t", widest)
	for row, width := range w.widths[:rows] {
		text.WriteString(cmp.Or(w.lines.at(row), `""`))
		text.WriteString(tabs[max(width, 1):])
		text.WriteByte('\n')
	}
	return text.String(), nil
}
