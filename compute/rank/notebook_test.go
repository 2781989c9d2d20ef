package rank

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"knnrank/compute/dataset"
	"knnrank/compute/graph"
	"knnrank/compute/internal/testgraph"
	"knnrank/compute/matrix"
)

// notebook is what NumPy gives for the notebook data.
type notebook struct {
	Points         [][]float64
	Power          []float64   `json:"power_residuals"`
	Sinkhorn       []float64   `json:"sinkhorn_errors_graph"`
	SinkhornRandom []float64   `json:"sinkhorn_errors_random_20"`
	Random6        [][]float64 `json:"random_6_before_symmetrising"`
}

func loadNotebook() (notebook, *graph.Graph) {
	var n notebook
	testgraph.Must(0, json.Unmarshal(testgraph.Must(os.ReadFile("testdata/notebook.json")), &n))
	lists := testgraph.Nearest(matrix.Dense{Rows: 70, Cols: 2, F64: slices.Concat(n.Points...)}, 8)
	return n, build(lists, graph.Union, graph.Kernel{Sigma: 1.5697864476411374})
}

func sameSeries(got, want []float64) bool {
	return slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*b+2e-15 })
}

func TestNotebookRankings(t *testing.T) {
	_, g := loadNotebook()
	degree, scores := NewRanking(Degree(g)), NewRanking(pageRank(g, 0.85))
	a, b := Agree(degree, scores), Grolmusz(g, degree.Scores, scores.Scores, 0.85, nil)
	got := fmt.Sprintf("%d %v %v %v %.5f %.5f %.4f %.4f %.4f", g.Edges, degree.Order[:10], scores.Order[:10],
		a.Overlap, a.Pearson, a.Spearman, b.Lower, b.Distance, b.Upper)
	want := "351 [49 1 46 32 6 55 26 61 24 56] [49 1 32 46 6 26 55 34 56 40] [{5 1} {10 0.8} {20 0.9}] 0.98985 0.97229 0.0135 0.0365 0.1669"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestNotebookSeries(t *testing.T) {
	n, g := loadNotebook()
	series := testgraph.Must(Converge(t.Context(), g, nil, 60))
	if !sameSeries(series.Power(0.85), n.Power) || !sameSeries(series.Sinkhorn, n.Sinkhorn) {
		t.Errorf("power %v, Sinkhorn %v", series.Power(0.85), series.Sinkhorn)
	}
	stream := testgraph.Must(dataset.NewGenerator("notebook", 0, 0, 7))
	for range 101 { // the data itself, and the trials
		stream.Next()
	}
	large := stream.UniformMatrix(20)
	if got := testgraph.Must(Converge(t.Context(), graph.FromDense(20, large), nil, 9)).Sinkhorn; !sameSeries(got, n.SinkhornRandom) {
		t.Errorf("on the random matrix: %v, want %v", got, n.SinkhornRandom)
	}
}

func TestNotebookBalancesToAllTied(t *testing.T) {
	n, whole := loadNotebook()
	var w []float64
	for i, row := range n.Random6 {
		for j := range row {
			w = append(w, (row[j]+n.Random6[j][i])/2)
		}
	}
	for _, g := range []*graph.Graph{graph.FromDense(6, w), whole} {
		balanced := testgraph.Must(Balance(t.Context(), g, nil)).Graph
		degree, scores, uniform := Degree(balanced), pageRank(balanced, 0.85), uniformOver(g.Len(), nil)
		if !floats.EqualApprox(degree, uniform, 1e-9) || !floats.EqualApprox(scores, uniform, 1e-9) || !Agree(NewRanking(degree), NewRanking(scores)).Tied {
			t.Errorf("degree %v, PageRank %v", degree, scores)
		}
	}
}
