package export

import (
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"knnrank/compute/dataset"
	"knnrank/compute/matrix"
)

// GraphFile is a graph, and what a reader needs to score it the same way.
type GraphFile struct {
	Arcs      matrix.Sparse // row i holds what leaves point i
	Values    dataset.GraphValues
	Sigma     float64
	Metric    string
	Directed  bool
	Rows      []int32 // the input row of each point, rising; nil if none was left out
	InputRows int
	ID        func(row int) string // nil if the rows go by number
}

// GraphWriter returns the writer for a path's extension. Each writes a matrix in
// input-row numbers whose column j holds what leaves row j.
func GraphWriter(path string) (func(io.Writer, GraphFile) error, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".npz":
		return writeNPZ, nil
	case ".mtx":
		return writeMatrixMarket, nil
	case ".csv":
		return writeEdgeList, nil
	}
	return nil, fmt.Errorf("cannot write a graph to %s: the name must end in .npz, .mtx or .csv", path)
}

// byInputRow renumbers the arcs. A row that was left out has none.
func (g GraphFile) byInputRow() matrix.Sparse {
	if g.Rows == nil {
		return g.Arcs
	}
	arcs := matrix.Sparse{Start: make([]int, g.InputRows+1), Index: make([]int32, len(g.Arcs.Index)), Value: g.Arcs.Value}
	for i, point := range g.Arcs.Index {
		arcs.Index[i] = g.Rows[point]
	}
	for point, row := range g.Rows {
		arcs.Start[row+1] = g.Arcs.Start[point+1] - g.Arcs.Start[point]
	}
	for row := range g.InputRows {
		arcs.Start[row+1] += arcs.Start[row]
	}
	return arcs
}

func (g GraphFile) stamp() string {
	stamp := dataset.Stamp{Values: g.Values, Sigma: g.Sigma, Metric: g.Metric, Directed: g.Directed}
	for row, kept := int32(0), g.Rows; g.Rows != nil && int(row) < g.InputRows; row++ {
		if len(kept) > 0 && kept[0] == row {
			kept = kept[1:]
		} else {
			stamp.LeftOut = append(stamp.LeftOut, row)
		}
	}
	return stamp.String()
}

func writeMatrixMarket(w io.Writer, g GraphFile) error {
	arcs := g.byInputRow()
	header := fmt.Appendf(nil, "%%%%MatrixMarket matrix coordinate real general\n%% %s\n", g.stamp())
	for row := 0; g.ID != nil && row < arcs.Len(); row++ {
		header = fmt.Appendf(header, "%s%q\n", dataset.IDComment, g.ID(row))
	}
	if _, err := w.Write(fmt.Appendln(header, arcs.Len(), arcs.Len(), len(arcs.Index))); err != nil {
		return err
	}
	return writeArcs(w, arcs, ' ', func(text []byte, source, target int) []byte { return appendPair(text, target+1, ' ', source+1) })
}

// writeEdgeList has no stamp: pandas would take a comment for a row.
func writeEdgeList(w io.Writer, g GraphFile) error {
	if _, err := io.WriteString(w, "source,target,value\n"); err != nil {
		return err
	}
	return writeArcs(w, g.byInputRow(), ',', func(text []byte, source, target int) []byte {
		if g.ID == nil {
			return appendPair(text, source, ',', target)
		}
		line := Line{text: text}
		line.Text(g.ID(source))
		line.Text(g.ID(target))
		return line.text
	})
}

func appendPair(text []byte, first int, separator byte, second int) []byte {
	return strconv.AppendInt(append(strconv.AppendInt(text, int64(first), 10), separator), int64(second), 10)
}

// writeArcs writes a line for each arc: what ends appends, and the value.
func writeArcs(w io.Writer, arcs matrix.Sparse, separator byte, ends func(text []byte, source, target int) []byte) error {
	const arcsPerPiece = 8192
	piece := max(1, arcsPerPiece*arcs.Len()/max(len(arcs.Index), 1))
	return writeInOrder(w, arcs.Len(), piece, func(text []byte, lo, hi int) []byte {
		for source := lo; source < hi; source++ {
			targets, values := arcs.Row(source)
			for i, target := range targets {
				text = append(ends(text, source, int(target)), separator)
				text = append(strconv.AppendFloat(text, values[i], 'g', -1, 64), '\n')
			}
		}
		return text
	})
}
