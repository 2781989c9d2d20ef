package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"knnrank/compute/dataset/internal/decimal"
	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/words"
)

// grid is a table whose cells are still text. Delimited text, spreadsheets and
// JSON all become one, and so share their rules for kinds, numbers and errors.
type grid struct {
	table
	pieces     []piece
	semicolons bool
	firstNames bool                // the first column is names, even if they are numbers
	padding    atomic.Bool         // a feature that was thought to have no zeros in front has some
	place      func(at int) string // turns a row's position into "line 22"
}

// piece is a run of rows that can be read by itself.
type piece struct {
	rows int
	// each visits the rows, with one cell for every column.
	each func(visit func(at int, cells []string) error) error
}

// firstRows returns the row at which each piece starts, and then the total.
func (g *grid) firstRows() []int {
	firsts := make([]int, len(g.pieces)+1)
	for p, piece := range g.pieces {
		firsts[p+1] = firsts[p] + piece.rows
	}
	return firsts
}

// pieceBytes is about how much text a piece holds.
const pieceBytes = 128 << 10

var errEnough = errors.New("enough rows were seen")

// loadGrid reads a grid, judging its columns by the first rows. If that turns out
// badly, it judges them again by all rows.
func (j *job) loadGrid(g *grid) (*table, error) {
	if g.rows = g.firstRows()[len(g.pieces)]; g.rows == 0 {
		return nil, errNoRows
	}
	if err := checkShape(g.rows, 1, 8); err != nil {
		return nil, err
	}
	counts, err := g.sample()
	if err != nil {
		return nil, err
	}
	notes := g.describe(counts)
	err = j.fillGrid(g)
	if j.ctx.Err() == nil && (err != nil || g.padding.Load() || slices.ContainsFunc(g.columns, (*column).hidesNumbers)) {
		if counts, err = j.countAll(g); err != nil {
			return nil, err
		}
		notes = g.describe(counts)
		err = j.fillGrid(g)
	}
	t := g.table // a copy, so that the text is not kept alive
	t.notes = append(t.notes, notes...)
	return &t, err
}

func (g *grid) describe(counts []census) []string {
	notes := describe(g.columns, counts, g.semicolons)
	if g.firstNames {
		g.columns[0].kind = prose
	}
	markCodes(g.columns, counts)
	return notes
}

func (g *grid) sample() ([]census, error) {
	counts := make([]census, len(g.columns))
	left := min(max(2000/len(g.columns), 16), 100)
	for _, p := range g.pieces {
		err := p.each(func(_ int, cells []string) error {
			for i, cell := range cells {
				counts[i].add(cell)
			}
			if left--; left == 0 {
				return errEnough
			}
			return nil
		})
		if errors.Is(err, errEnough) {
			break
		}
		if err != nil {
			return nil, err
		}
	}
	return counts, nil
}

func (j *job) countAll(g *grid) ([]census, error) {
	counts := make([][]census, parallel.Workers())
	for worker := range counts {
		counts[worker] = make([]census, len(g.columns))
	}
	err := j.each(len(g.pieces), func(worker, p int) error {
		return g.pieces[p].each(func(_ int, cells []string) error {
			for i, cell := range cells {
				counts[worker][i].add(cell)
			}
			return nil
		})
	})
	for _, more := range counts[1:] {
		for i := range more {
			counts[0][i].merge(more[i])
		}
	}
	return counts[0], err
}

// hidesNumbers reports whether a column that began blank or as words goes on as
// numbers or vectors.
func (c *column) hidesNumbers() bool {
	if c.kind != blank && c.kind != prose || len(c.text.buffer) == 0 {
		return false
	}
	const sample = 64
	var counts census
	for row := 0; row < c.text.len(); row += 1 + c.text.len()/sample {
		counts.add(c.text.at(row))
	}
	kind, _ := counts.kind()
	return c.kind == blank || kind == numbers || kind == vectors
}

// fillGrid parses the features into one matrix, and copies the other cells.
func (j *job) fillGrid(g *grid) error {
	for _, c := range g.columns {
		c.values, c.text = nil, texts{}
	}
	features, err := g.wanted(j.Options)
	if err != nil {
		return err
	}
	values, err := share(features, g.rows, true)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(slices.Clone(g.columns), func(c *column) bool { return c.values != nil })
	if err := memory.Check("the text columns", 32*int64(g.rows)*int64(len(others))); err != nil {
		return err
	}
	firstRow := g.firstRows()
	kept := make([][]texts, len(g.pieces))
	step := j.meter(len(g.pieces), 1)
	err = j.each(len(g.pieces), func(_, p int) error {
		defer step(1)
		kept[p] = make([]texts, len(others))
		for i := range others {
			rows := g.pieces[p].rows
			kept[p][i] = texts{make([]byte, 0, 8*rows), make([]int, 0, rows)}
		}
		row := firstRow[p]
		return g.pieces[p].each(func(at int, cells []string) error {
			row++
			if err := g.parseRow(cells, values.Row(row-1, nil), kept[p]); err != nil {
				return fmt.Errorf("%s, %w", g.place(at), err)
			}
			return nil
		})
	})
	if err != nil {
		return err
	}
	return j.each(len(others), func(_, i int) error {
		others[i].text = joinTexts(len(kept), func(p int) texts { return kept[p][i] })
		return nil
	})
}

func (g *grid) parseRow(cells []string, values []float64, others []texts) error {
	for i, c := range g.columns {
		var err error
		switch {
		case c.values == nil:
			others[0].add(cells[i])
			others = others[1:]
		case c.kind == vectors:
			err = parseVector(cells[i], values[c.first:c.first+c.width:c.first+c.width])
		default:
			if c.mayPad && !c.padded && isPadded(cells[i]) {
				g.padding.Store(true)
			}
			var ok bool
			if values[c.first], ok = c.style.Parse(cells[i]); !ok {
				err = notNumber(cells[i], c.style)
			}
		}
		if err != nil {
			return fmt.Errorf("column %s: %w", plain(c.name), err)
		}
	}
	return nil
}

func notNumber(cell string, style decimal.Style) error {
	switch {
	case !isNumber(cell):
		return fmt.Errorf("%s is not a number", quote(cell))
	case style == decimal.Plain:
		return fmt.Errorf("the comma in %s could be a decimal mark or separate thousands: save the file without thousands separators, or with decimal points", quote(cell))
	}
	return fmt.Errorf("%s has a different decimal mark from the rest of its column", quote(cell))
}

func parseVector(cell string, into []float64) error {
	values, bad := decimal.AppendVector(into[:0], cell)
	switch {
	case decimal.Missing(cell) || bad == "" && len(values) == 0:
		for i := range into {
			into[i] = math.NaN()
		}
	case bad == "...":
		return errors.New(`the vector was shortened with "..." when it was saved: save it as a list, or use .npy or Parquet`)
	case bad == cell:
		return fmt.Errorf("%s is not a vector", quote(cell))
	case bad != "":
		return fmt.Errorf("%s is not a number", quote(bad))
	case len(values) != len(into):
		return wrongLength(len(values), len(into))
	}
	return nil
}

func wrongLength(length, usual int) error {
	return fmt.Errorf("the vector has %s, and most have %d", words.Count(length, "value"), usual)
}
