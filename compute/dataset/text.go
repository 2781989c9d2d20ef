package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"knnrank/compute/dataset/internal/decimal"
	"knnrank/compute/dataset/internal/delimited"
	"knnrank/compute/words"
)

// textTable reads CSV and its kin, word2vec and GloVe text among them.
type textTable struct {
	delimited.Dialect
	text      string
	width     int
	fewest    int  // cells that a row must have: the rest are always empty
	wordFirst bool // rows start with text
	emptyRows bool // a line of empty cells takes a row number
}

func (j *job) readDelimited(text string) (*table, error) {
	t := &textTable{text: text, Dialect: delimited.Dialect{Newline: delimited.Newline(text)}}
	t.chooseSeparator()
	return j.readTextTable(t)
}

// isComment also takes in the fence around a table that was copied from Markdown.
func isComment(line string) bool {
	for line != "" && line[0] == ' ' {
		line = line[1:]
	}
	if !strings.HasPrefix(line, "#") {
		return strings.HasPrefix(line, "```")
	}
	end := strings.IndexAny(line, ",;|\t\r ")
	if end < 0 {
		end = len(line)
	}
	return !decimal.Missing(line[:end]) // such as #N/A
}

// isRow tells data from comments. A name may start with #, as in "#tag,0.1,0.2".
func (t *textTable) isRow(line string) bool {
	if !isComment(line) {
		return true
	}
	return t.wordFirst && (t.Separator == delimited.Spaces || !strings.HasPrefix(line, "# ")) && t.fitsAsRow(line)
}

// fitsAsRow reports whether a line has the table's width, and numbers in it.
func (t *textTable) fitsAsRow(line string) bool {
	cells := t.Split(nil, line)
	return len(cells) == t.width && (isMeasure(cells[min(1, t.width-1)]) || t.Separator != delimited.Spaces && slices.ContainsFunc(cells, isMeasure))
}

func (t *textTable) place(at int) string {
	return "line " + strconv.Itoa(1+strings.Count(t.text[:at], string(t.Newline)))
}

func (j *job) readTextTable(t *textTable) (*table, error) {
	g := &grid{place: t.place, semicolons: t.Separator == ';'}
	start, promised, err := t.layOut(g, j.Graph != "")
	if err != nil {
		return nil, err
	}
	if err := j.cutPieces(t, g, start); err != nil {
		return nil, err
	}
	loaded, err := j.loadGrid(g)
	if err != nil {
		return nil, err
	}
	if g.firstNames && promised != loaded.rows {
		return nil, fmt.Errorf("its first line promises %s, and it holds %d", words.Count(promised, "vector"), loaded.rows)
	}
	loaded.dropTotals()
	return loaded, nil
}

// layOut gives the grid its columns, and returns where the rows start and how many
// a word2vec header promises.
func (t *textTable) layOut(g *grid, edges bool) (start, promised int, err error) {
	all := t.firstRecords(len(t.text))
	records := slices.DeleteFunc(slices.Clone(all), func(r record) bool { return r.comment })
	if len(records) == 0 {
		return 0, 0, errNoRows
	}
	if width := usualWidth(records); width > 2*MaxDimensions {
		return 0, 0, checkShape(1, width, 8)
	}
	o := newOpening(records, t.Separator == delimited.Spaces)
	t.width, t.fewest, t.wordFirst = o.width, o.needed(), !slices.Contains(o.numeric, 0)
	if promised, ok := word2vecHeader(o); ok {
		g.columns, g.firstNames, t.wordFirst = namedColumns(make([]string, t.width)), true, true
		g.columns[0].name, g.columns[0].unnamed = "word", false
		return records[0].next, promised, nil
	}

	names, first := o.find(edges)
	if first > 0 {
		start = records[first-1].next
	}
	skipped := records[:first]
	if names != nil {
		header := max(0, slices.IndexFunc(skipped, func(r record) bool { return slices.Equal(o.aligned(r), names) }))
		if numbers, _ := o.tally(names); numbers > 0 {
			g.notes = append(g.notes, fmt.Sprintf("Took %s as column names, though it holds numbers.", t.place(skipped[header].at)))
		}
		skipped = slices.Concat(skipped[:header], skipped[header+1:])
	} else if names, err = t.headerless(o, all, first); err != nil {
		return 0, 0, err
	} else if first > 0 {
		start = records[first].at // empty cells under a title are no row
	}
	if len(skipped) > 0 {
		last := skipped[len(skipped)-1]
		g.notes = append(g.notes, fmt.Sprintf("Skipped %s of titles or units above the data, up to %s: %s.",
			words.Count(len(skipped), "line"), t.place(last.at), quote(strings.TrimSpace(t.text[last.at:last.next]))))
	}
	g.columns = namedColumns(names)
	_, _, namesEnds := edgeEnds(g.columns)
	t.emptyRows = !edges && !namesEnds
	for i := t.fewest; i < t.width; i++ {
		if !g.columns[i].unnamed {
			t.fewest = i + 1
		}
	}
	return start, 0, nil
}

// headerless returns the names in a comment just above the data, as NumPy writes
// them, or else no names. It refuses to skip a line that is more than a title.
func (t *textTable) headerless(o *opening, all []record, first int) ([]string, error) {
	for i, r := range o.records[:first] {
		mostlyNumbers := 2*len(slices.DeleteFunc(slices.Clone(r.cells), isMeasure)) < len(r.cells)
		adjoins := i == first-1 && r.next == o.records[first].at
		if len(r.cells) != t.width && (mostlyNumbers || adjoins && !o.spaced && r.filled() > 1) {
			return nil, fmt.Errorf("%s %w", t.place(r.at), wrongWidth(len(r.cells), t.width))
		}
	}
	for _, r := range all {
		if r.comment && r.next == o.records[first].at {
			line := strings.TrimLeft(t.text[r.at:r.next], "# ")
			if cells := t.Split(nil, line); len(cells) == t.width && o.isHeader(cells) && !strings.HasPrefix(line, "`") {
				return cells, nil
			}
		}
	}
	return make([]string, t.width), nil
}

// word2vecHeader recognises a first line of "rows dimensions".
func word2vecHeader(o *opening) (rows int, ok bool) {
	first := o.records[0].cells
	if !o.spaced || len(first) != 2 || o.width < 3 {
		return 0, false
	}
	rows, ok = decimal.Whole(first[0])
	return rows, ok && first[1] == strconv.Itoa(o.width-1)
}
