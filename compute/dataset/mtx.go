package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"knnrank/compute/dataset/internal/decimal"
	"knnrank/compute/dataset/internal/delimited"
)

// cutMarketBanner returns what follows the first word of a Matrix Market file.
// That is %%MatrixMarket, but much published data has a single %.
func cutMarketBanner(text string) (rest string, found bool) {
	const word = "matrixmarket"
	bare := strings.TrimLeft(text, "% \t\r\n")
	if len(bare) < len(word) || !strings.EqualFold(bare[:len(word)], word) || !strings.Contains(text[:len(text)-len(bare)], "%") {
		return text, false
	}
	return bare[len(word):], true
}

// market is a Matrix Market file, as far as its header describes it.
type market struct {
	textTable
	dense, pattern, symmetric bool
	rows, cols, entries       int
	stamp                     Stamp
	ids                       texts
	start                     int // of the entries
}

// readMatrixMarket reads a sparse matrix as a graph, and a dense one as points.
func (j *job) readMatrixMarket(text string) (*table, error) {
	m, err := readMarketHeader(text)
	if err != nil {
		return nil, err
	}
	if !m.dense {
		if err := checkGraphShape(m.rows, m.cols, m.entries); err != nil {
			return nil, err
		}
	}
	g := &grid{}
	if err := j.cutPieces(&m.textTable, g, m.start); err != nil {
		return nil, err
	}
	firsts := g.firstRows()
	if held := firsts[len(g.pieces)]; held != m.entries {
		return nil, fmt.Errorf("it is cut short or damaged: its header promises %d entries, and it holds %d", m.entries, held)
	}
	arcs := &arcList{matrix: true, stamp: m.stamp, values: make([]float64, m.entries)}
	if !m.dense {
		arcs.sources, arcs.targets = make([]int32, m.entries), make([]int32, m.entries)
	}
	step := j.meter(len(g.pieces), 1)
	err = j.each(len(g.pieces), func(_, p int) error {
		defer step(1)
		entry := firsts[p]
		return g.pieces[p].each(func(at int, cells []string) error {
			if err := m.parseEntry(cells, arcs, entry); err != nil {
				return fmt.Errorf("%s: %w", m.place(at), err)
			}
			entry++
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	if m.dense {
		return m.points(arcs.values)
	}
	for i := range m.entries {
		if m.symmetric && arcs.sources[i] != arcs.targets[i] {
			arcs.add(int(arcs.targets[i]), int(arcs.sources[i]), arcs.values[i])
		}
	}
	return exportedGraph(m.rows, arcs, m.ids), nil
}

func readMarketHeader(text string) (*market, error) {
	m := &market{textTable: textTable{text: text, Dialect: delimited.Dialect{Separator: delimited.Spaces, Newline: delimited.Newline(text)}}}
	rest, found := cutMarketBanner(text)
	if !found {
		return nil, errors.New("it lacks the first line of a Matrix Market file, such as %%MatrixMarket matrix coordinate real general")
	}
	line, next := m.Record(text, len(text)-len(rest))
	banner := strings.Fields(strings.ToLower(line))
	if len(banner) != 4 || !slices.Contains([]string{"real", "double", "integer", "unsigned-integer", "pattern"}, banner[2]) ||
		banner[3] != "general" && banner[3] != "symmetric" {
		return nil, fmt.Errorf("its Matrix Market type, %s, is not a real matrix that is general or symmetric", quote(strings.Join(banner, " ")))
	}
	m.dense, m.pattern, m.symmetric = banner[1] == "array", banner[2] == "pattern", banner[3] == "symmetric"
	for line = ""; line == "" || line[0] == '%'; {
		if next == len(text) {
			return nil, errCutShort
		}
		line, next = m.Record(text, next)
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "% "+StampName) {
			m.stamp = parseStamp(strings.Clone(line[1:]))
		}
		if quoted, isID := strings.CutPrefix(line, IDComment); isID {
			id, _ := strconv.Unquote(quoted)
			m.ids.add(id)
		}
	}
	m.start, m.width = next, 3
	var err error
	switch {
	case m.dense:
		_, err = fmt.Sscan(line, &m.rows, &m.cols)
		m.width, m.entries = 1, m.rows*m.cols
		if m.symmetric {
			m.entries = m.rows * (m.rows + 1) / 2
		}
	case m.pattern:
		m.width = 2
		fallthrough
	default:
		_, err = fmt.Sscan(line, &m.rows, &m.cols, &m.entries)
	}
	m.fewest = m.width
	switch {
	case err != nil || m.rows <= 0 || m.cols <= 0 || m.dense && m.pattern || m.symmetric && m.rows != m.cols:
		return nil, errors.New("its Matrix Market header does not give a valid size")
	case m.dense && (m.rows > MaxPoints || m.cols > MaxDimensions):
		return nil, checkShape(m.rows, m.cols, 8)
	case m.entries < 0 || m.entries > len(text):
		return nil, fmt.Errorf("it is cut short: its header promises %d entries", m.entries)
	}
	return m, nil
}

func (m *market) parseEntry(cells []string, arcs *arcList, entry int) error {
	if arcs.values[entry] = 1; !m.pattern {
		var ok bool
		if arcs.values[entry], ok = decimal.Plain.Parse(cells[m.width-1]); !ok {
			return fmt.Errorf("%s is not a number", quote(cells[m.width-1]))
		}
	}
	if m.dense {
		return nil
	}
	for i, ends := range [2][]int32{arcs.targets, arcs.sources} {
		point, err := strconv.Atoi(cells[i])
		if err != nil || point < 1 || point > m.rows {
			return fmt.Errorf("%s is not a position from 1 to %d", quote(cells[i]), m.rows)
		}
		ends[entry] = int32(point - 1)
	}
	return nil
}

// points arranges a dense matrix, which is written column by column.
func (m *market) points(values []float64) (*table, error) {
	points, err := allocate(m.rows, m.cols, true)
	if err != nil {
		return nil, err
	}
	if m.symmetric { // only the lower triangle is written
		for col := range m.cols {
			for row := col; row < m.rows; row++ {
				points.F64[row*m.cols+col], points.F64[col*m.cols+row], values = values[0], values[0], values[1:]
			}
		}
	} else {
		spread(values, m.rows, 0, m.rows, points.F64, m.cols)
	}
	return &table{rows: m.rows, columns: numbered(points), array: true}, nil
}
