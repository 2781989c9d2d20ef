package dataset

import (
	"fmt"
	"slices"
	"strings"

	"knnrank/compute/dataset/internal/delimited"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/words"
)

// stretch is a run of whole records.
type stretch struct {
	start, end int
	rows       int
	multiline  bool // a quoted cell holds a line end
	commented  int  // comments that would be rows without their #

	filledEnd, filledRows int // up to the last row that has something in it
}

// isEmptyRow recognises bare separators, or "" in a single column, which is how
// pandas writes a row whose values are all missing. A blank line is no row.
func (t *textTable) isEmptyRow(line string) bool {
	return t.emptyRows && t.Empty(line) &&
		(strings.Contains(line, `"`) || t.Separator != delimited.Spaces && strings.IndexByte(line, t.Separator) >= 0)
}

// survey counts the records that start from start up to limit.
func (t *textTable) survey(start, limit int) stretch {
	s := stretch{start: start, end: start}
	for s.end < limit {
		line, next, multiline := t.Lines(t.text, s.end)
		s.end, s.multiline = next, s.multiline || multiline
		switch {
		case t.isEmptyRow(line):
			s.rows++
		case t.Empty(line):
		case t.isRow(line):
			s.rows++
			s.filledEnd, s.filledRows = s.end, s.rows
		case t.fitsAsRow(line):
			s.commented++
		}
	}
	return s
}

// cutPieces counts the rows from start on, and divides them for the cores. Each
// stretch is first taken to start at a line; if that line proves to be inside a
// quoted cell, the stretch is counted again from where the one before it ended.
func (j *job) cutPieces(t *textTable, g *grid, start int) error {
	cuts := []int{start}
	for at := start; at < len(t.text); {
		at = min(at+pieceBytes, len(t.text))
		at = min(t.LineEnd(t.text, at)+1, len(t.text))
		cuts = append(cuts, at)
	}
	stretches := make([]stretch, len(cuts)-1)
	err := parallel.For(j.ctx, len(stretches), 1, func(_, i, _ int) { stretches[i] = t.survey(cuts[i], cuts[i+1]) })
	commented := 0
	for i := 0; i < len(stretches) && err == nil; i++ {
		if stretches[i].start != start {
			stretches[i], err = t.survey(start, cuts[i+1]), j.ctx.Err()
		}
		start, commented = stretches[i].end, commented+stretches[i].commented
	}
	if commented > 0 {
		g.notes = append(g.notes, fmt.Sprintf("Skipped %s commented out with #, which row numbers do not count.", words.Count(commented, "row")))
	}
	if empty := trimEmptyRows(stretches); empty > 0 {
		g.notes = append(g.notes, fmt.Sprintf("Skipped %s of empty cells at the end.", words.Count(empty, "line")))
	}
	for _, s := range stretches {
		if s.rows > 0 {
			g.pieces = append(g.pieces, t.piece(s))
		}
	}
	return err
}

// trimEmptyRows drops the empty rows that spreadsheets leave below a table, and counts them.
func trimEmptyRows(stretches []stretch) (dropped int) {
	for i := range slices.Backward(stretches) {
		s := &stretches[i]
		dropped += s.rows - s.filledRows
		if s.end, s.rows = s.filledEnd, s.filledRows; s.rows > 0 {
			break
		}
	}
	return dropped
}

func (t *textTable) piece(s stretch) piece {
	return piece{s.rows, func(visit func(at int, cells []string) error) error {
		cells := make([]string, 0, t.width)
		for at := s.start; at < s.end; {
			end := t.LineEnd(t.text, at)
			line, next := t.text[at:end], min(end+1, len(t.text))
			if s.multiline {
				line, next = t.Record(t.text, at)
			}
			var err error
			switch {
			case t.isEmptyRow(line):
				err = visit(at, make([]string, t.width))
			case !t.Empty(line) && t.isRow(line):
				if cells = t.Split(cells[:0], line); len(cells) != t.width {
					if cells, err = t.fit(cells, next == len(t.text)); err != nil {
						return fmt.Errorf("%s %w", t.place(at), err)
					}
				}
				err = visit(at, cells)
			}
			if err != nil {
				return err
			}
			at = next
		}
		return nil
	}}
}

// fit brings a row to the table's width, where that loses and invents nothing.
func (t *textTable) fit(cells []string, last bool) ([]string, error) {
	extra := len(cells) - t.width
	switch {
	case extra < 0 && len(cells) >= t.fewest:
		return append(cells, make([]string, -extra)...), nil
	case extra < 0 && last:
		return nil, fmt.Errorf("%w: the file may be cut short", wrongWidth(len(cells), t.width))
	case extra > 0 && (record{cells: cells}).filled() <= t.width:
		return cells[:t.width], nil
	case extra > 0 && t.Separator == delimited.Spaces && t.wordFirst && !isNumber(cells[extra]):
		return slices.Replace(cells, 0, extra+1, strings.Join(cells[:extra+1], " ")), nil // a name with spaces in it
	}
	return nil, wrongWidth(len(cells), t.width)
}
