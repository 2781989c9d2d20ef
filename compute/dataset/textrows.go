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
	start, end  int
	rows        int
	multiline   bool // a quoted cell holds a line end
	empty       int  // lines of bare separators
	emptyWithin int  // those that come before a row
}

// survey counts the records that start from start up to limit.
func (t *textTable) survey(start, limit int) stretch {
	s := stretch{start: start, end: start}
	for s.end < limit {
		line, next, multiline := t.Lines(t.text, s.end)
		s.end, s.multiline = next, s.multiline || multiline
		switch {
		case !t.Empty(line) && t.isRow(line):
			s.rows, s.emptyWithin = s.rows+1, s.empty
		case t.Empty(line) && strings.TrimSpace(line) != "":
			s.empty++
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
	empty, emptyWithin := 0, 0
	for i := 0; i < len(stretches) && err == nil; i++ {
		s := stretches[i]
		if s.start != start {
			s, err = t.survey(start, cuts[i+1]), j.ctx.Err()
		}
		if s.rows > 0 {
			emptyWithin = empty + s.emptyWithin
			g.pieces = append(g.pieces, t.piece(s))
		}
		start, empty = s.end, empty+s.empty
	}
	if emptyWithin > 0 {
		g.notes = append(g.notes, fmt.Sprintf("Skipped %s of empty cells, which row numbers do not count.", words.Count(emptyWithin, "line")))
	}
	return err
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
			if !t.Empty(line) && t.isRow(line) {
				var err error
				if cells = t.Split(cells[:0], line); len(cells) != t.width {
					if cells, err = t.fit(cells, next == len(t.text)); err != nil {
						return fmt.Errorf("%s %w", t.place(at), err)
					}
				}
				if err := visit(at, cells); err != nil {
					return err
				}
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
