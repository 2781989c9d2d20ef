package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"knnrank/compute/internal/memory"
	"knnrank/compute/matrix"
	"knnrank/compute/words"
)

// arcList is a graph as its file gives it, in any order.
type arcList struct {
	sources, targets []int32
	values           []float64
	stamp            Stamp // what the file says of its values
	matrix           bool  // its columns were taken as the sources
}

func (a *arcList) add(source, target int, value float64) {
	a.sources = append(a.sources, int32(source))
	a.targets = append(a.targets, int32(target))
	a.values = append(a.values, value)
}

// checkGraphShape refuses a matrix that is no graph, or past the limits.
func checkGraphShape(rows, cols, entries int) error {
	// Lone points take no room in a file, so a few bytes could claim any number.
	const lonePoints, lonePerEntry = 1 << 16, 100
	switch {
	case rows != cols:
		return fmt.Errorf("its sparse matrix is %d × %d, and a graph's is square; to use the rows as points, save them as a dense .npy", rows, cols)
	case rows <= 0:
		return errNoRows
	case rows > MaxPoints:
		return checkShape(rows, 1, 8)
	case (rows-lonePoints)/lonePerEntry > entries:
		return fmt.Errorf("its header promises %d points, and it holds only %s", rows, words.Count(entries, "arc"))
	}
	return memory.Check("the graph", 16*int64(rows)+28*int64(entries))
}

// findArcs turns a table into a graph if it is an edge list or, by the user's
// word, a dense matrix of a graph's values.
func (j *job) findArcs(t *table) error {
	if t.arcs != nil {
		return nil
	}
	switch edges, ok := t.asEdgeList(j.Options); {
	case ok:
		return j.readEdges(t, edges)
	case j.Graph == "" && edges.mayListArcs():
		return edges.ambiguous()
	case j.Graph == "":
		return nil
	}
	features, err := t.features(j.Options)
	if err != nil {
		return err
	}
	m, err := gather(j.ctx, features, t.rows)
	if err != nil || m.Rows != m.Cols {
		t.notes = append(t.notes, "It holds points, not a graph, so --graph has no effect.")
		return err
	}
	if err := checkGraphShape(m.Rows, m.Cols, m.Rows*m.Cols); err != nil {
		return err
	}
	t.arcs = &arcList{matrix: true}
	for source := range m.Cols {
		for target := range m.Rows {
			if value := m.At(target, source); value != 0 {
				t.arcs.add(source, target, value)
			}
		}
	}
	t.columns = slices.DeleteFunc(t.columns, func(c *column) bool { return c.kind != prose })
	return j.ctx.Err()
}

// importGraph settles what a table's arcs mean, and puts them in order.
func (j *job) importGraph(t *table) (*Imported, error) {
	list := t.arcs
	t.arcs = nil
	if len(list.values) == 0 {
		return nil, errors.New("its graph has no arcs")
	}
	meaning, err := list.meaning(j.Graph, t.pointName)
	if err != nil {
		return nil, err
	}
	if list.matrix && evenly(list.targets, t.rows) && !evenly(list.sources, t.rows) {
		t.notes = append(t.notes, "Columns are read as the sources, but it is the rows that all have one length: if direction matters, save the transpose.")
	}
	graph := &Imported{Values: Squared, Arcs: list.bySource(t.rows)}
	if meaning == Weights {
		graph.Values = Weights
	}
	if meaning == list.stamp.Values {
		graph.Sigma, graph.Metric, graph.Directed = list.stamp.Sigma, list.stamp.Metric, list.stamp.Directed
		graph.leftOut = list.stamp.LeftOut
	} else if list.stamp.Values != "" && j.Graph != "" {
		t.notes = append(t.notes, fmt.Sprintf("The file's values are marked as %s; --graph overrides that.", plain(string(list.stamp.Values))))
	}
	repeats, err := j.tidy(&graph.Arcs, meaning)
	if err != nil {
		return nil, err
	}
	noun := map[GraphValues]string{Weights: "weights", Distances: "distances", Squared: "squared distances"}[meaning]
	t.notes = append(t.notes, fmt.Sprintf("A graph of %s, whose values are %s.", words.Count(len(graph.Arcs.Index), "arc"), noun))
	if graph.Values == Squared && graph.Sigma == 0 {
		t.notes = append(t.notes, "The file records no σ, so automatic σ comes from its own arcs, not from all pairs of points; --sigma overrides it.")
	}
	if repeats > 0 {
		t.notes = append(t.notes, fmt.Sprintf("Merged %s: weights add up, and the least distance stands.", words.Count(repeats, "repeated arc")))
	}
	return graph, nil
}

// pointName is what a graph's file calls a point.
func (t *table) pointName(point int32) string {
	if len(t.columns) == 1 && t.columns[0].ends {
		return quote(t.columns[0].cell(int(point)))
	}
	return fmt.Sprintf("point %d", point)
}

// meaning checks the values, and returns what they are.
func (a *arcList) meaning(given GraphValues, name func(point int32) string) (GraphValues, error) {
	meaning, equal := cmp.Or(given, a.stamp.Values), a.values[0] > 0
	for i, value := range a.values {
		fault := ""
		switch {
		case value < 0:
			fault = "negative"
		case math.IsNaN(value):
			fault = "missing"
		case math.IsInf(value, 0), meaning == Distances && math.IsInf(value*value, 0):
			fault = "too large"
		}
		if fault != "" {
			return "", fmt.Errorf("the value of the arc from %s to %s is %s (%v)", name(a.sources[i]), name(a.targets[i]), fault, value)
		}
		equal = equal && value == a.values[0]
	}
	switch {
	case meaning == Weights || meaning == Distances || meaning == Squared:
		return meaning, nil
	case equal: // then every reading gives the same scores
		return Weights, nil
	}
	return "", ErrGraphValues
}

// bySource groups the arcs, in place if they are grouped already.
func (a *arcList) bySource(n int) matrix.Sparse {
	arcs := matrix.Sparse{Start: make([]int, n+1), Index: a.targets, Value: a.values}
	for _, source := range a.sources {
		arcs.Start[source+1]++
	}
	for i := range n {
		arcs.Start[i+1] += arcs.Start[i]
	}
	if slices.IsSorted(a.sources) {
		return arcs
	}
	arcs.Index, arcs.Value = memory.Make[int32](len(a.targets)), memory.Make[float64](len(a.values))
	next := slices.Clone(arcs.Start)
	for i, source := range a.sources {
		arcs.Index[next[source]], arcs.Value[next[source]] = a.targets[i], a.values[i]
		next[source]++
	}
	return arcs
}

// evenly reports whether each of n points occurs equally often.
func evenly(points []int32, n int) bool {
	if len(points)%n != 0 {
		return false
	}
	times := make([]int32, n)
	for _, point := range points {
		if times[point]++; int(times[point]) > len(points)/n {
			return false
		}
	}
	return true
}
