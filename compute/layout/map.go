// Package layout places points on a plane: by their own coordinates, by
// principal components, or by the shape of their neighbour graph.
package layout

// The kinds of map.
const (
	KindData  = "data"
	KindPCA   = "pca"
	KindGraph = "graph"
)

// Map is a finite position for every point.
type Map struct {
	X, Y      []float64
	Kind      string
	Explained float64 // the share of the variance that a PCA map shows
}

func newMap(n int, kind string) *Map {
	return &Map{X: make([]float64, n), Y: make([]float64, n), Kind: kind}
}

// Bytes is the memory that the positions take.
func (m *Map) Bytes() int64 { return 8 * int64(len(m.X)+len(m.Y)) }
