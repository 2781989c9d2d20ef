package graph

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"knnrank/compute/internal/testgraph"
	"knnrank/compute/matrix"
)

func TestHealthMatchesItsDefinitions(t *testing.T) {
	const n, k = 1100, 5
	lists := testgraph.Nearest(testgraph.Blobs(testgraph.Random(1), n, 30, 1, 0), k)
	h := testgraph.Must(Diagnose(t.Context(), lists, HealthOptions{HasDistances: true}))
	table := testgraph.Table(lists)
	listed, distance, returned, gaps := make([]float64, n), make([]float64, n), 0.0, 0.0
	var hubs, antihubs []int32
	for j := range n {
		var listers []int32
		for i := range n {
			distance[j] += math.Sqrt(table[j][i]) / k
			if table[i][j] > 0 {
				listers = append(listers, int32(i))
				returned += math.Ceil(min(table[j][i], 1))
			}
		}
		if int(h.Listed[j]) != len(listers) || !slices.Equal(Listers(lists, j), listers) {
			t.Fatalf("point %d: listed %d times by %v, want %v", j, h.Listed[j], Listers(lists, j), listers)
		}
		listed[j] = float64(len(listers))
		gaps += math.Abs(listed[j] - k)
		if listed[j] > 2*k {
			hubs = append(hubs, int32(j))
		} else if listed[j] == 0 {
			antihubs = append(antihubs, int32(j))
		}
	}
	slices.SortStableFunc(hubs, func(a, b int32) int { return int(listed[b] - listed[a]) })
	share, _ := ListFigures(lists, k, nil)
	got := []float64{h.Skewness, h.RobinHood, h.Reciprocity, share}
	want := []float64{stat.Moment(3, listed, nil) / math.Pow(stat.Moment(2, listed, nil), 1.5), gaps / (2 * n * k), returned / (n * k), float64(len(antihubs)) / n}
	if !floats.EqualApprox(got, want, 1e-12) || !floats.EqualApprox(h.MeanDistance, distance, 1e-12) {
		t.Errorf("got %v, want %v", got, want)
	}
	if !slices.Equal(h.Hubs, hubs) || !slices.Equal(h.Antihubs, antihubs) || h.Histogram[0] != len(antihubs) {
		t.Errorf("hubs %v and antihubs %v, want %v and %v", h.Hubs, h.Antihubs, hubs, antihubs)
	}
	if len(h.Outliers) != n/10 || int(h.Outliers[0]) != floats.MaxIdx(distance) || !math.IsNaN(h.LabelAgreement) {
		t.Errorf("outliers %v, label agreement %v", h.Outliers, h.LabelAgreement)
	}
}

func TestLabels(t *testing.T) {
	points := matrix.Dense{Rows: 9, Cols: 1, F64: []float64{0, 1, 2, 3, 100, 101, 102, 103, 200}}
	labels, lists := []int32{0, 0, 1, 0, 1, 1, -1, 1, 2}, testgraph.Nearest(points, 3)
	h := testgraph.Must(Diagnose(t.Context(), lists, HealthOptions{Labels: labels}))
	_, figure := ListFigures(lists, 3, labels)
	if want := (3*2.0/3 + 3) / 8; math.Abs(h.LabelAgreement-want) > 1e-15 || figure != h.LabelAgreement {
		t.Errorf("agreement %v and %v, want %v", h.LabelAgreement, figure, want)
	}
	if !slices.Equal(h.Mislabelled, []int32{2, 8}) || !math.IsNaN(float64(h.Agreement[6])) || h.Outliers != nil {
		t.Errorf("got %+v", h)
	}
}

func TestPlantedCopiesComeOutAsOneGroupEach(t *testing.T) {
	const clean, copies, nearCopies = 1500, 300, 50
	for _, c := range []struct {
		dims  int
		noise float64
	}{{50, 0.05}, {2, 1e-5}} {
		random := testgraph.Random(c.dims)
		points := testgraph.Blobs(random, clean, c.dims, 4, 3)
		if h := testgraph.Must(Diagnose(t.Context(), testgraph.Nearest(points, 15), HealthOptions{HasDistances: true})); len(h.NearDuplicates.Members) > 2 || h.Duplicates.Of != nil {
			t.Errorf("%d dimensions: clean data has groups %v", c.dims, h.NearDuplicates.Members)
		}
		points.Rows += copies + nearCopies
		points.F64 = append(points.F64, slices.Repeat(points.F64[:c.dims], copies)...)
		for e := range nearCopies * c.dims {
			points.F64 = append(points.F64, points.F64[c.dims+e%c.dims]+c.noise*random.NormFloat64())
		}
		h := testgraph.Must(Diagnose(t.Context(), testgraph.Nearest(points, 15), HealthOptions{HasDistances: true}))
		exact, near := h.Duplicates.Members, h.NearDuplicates.Members
		if len(exact) != 1 || len(near) < 2 || len(exact[0]) != copies+1 || !slices.Equal(near[0], exact[0]) || len(near[1]) != nearCopies+1 {
			t.Errorf("%d dimensions: duplicates %v, within %g %v", c.dims, exact, h.NearWithin, near)
		}
	}
}

func TestFindGroupsTakesADistance(t *testing.T) {
	lists := testgraph.Nearest(matrix.Dense{Rows: 6, Cols: 1, F64: []float64{0, 50, 3, 53, 56, 60}}, 2)
	want := &Groups{Members: [][]int32{{1, 3, 4}, {0, 2}}, Of: []int32{1, 0, 1, 0, 0, -1}}
	if got := FindGroups(lists, 3); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestConnectingKIsTheFirstKWithOneComponent(t *testing.T) {
	for seed := range 60 {
		lists, s := testgraph.Nearest(testgraph.Blobs(testgraph.Random(seed), 40, 2, 3, 3), 14), []Symmetry{Union, Mutual, None}[seed%3]
		want := 0
		for k := 14; k > 0 && testgraph.Must(build(lists.Prefix(k), s, Kernel{})).Components == 1; k-- {
			want = k
		}
		if k, found, err := ConnectingK(t.Context(), lists, s); k != want || found != (want > 0) || err != nil {
			t.Errorf("seed %d: got %d, %v, %v; want %d", seed, k, found, err, want)
		}
	}
}

func TestDominantColumn(t *testing.T) {
	points := testgraph.Blobs(testgraph.Random(1), 500, 10, 1, 0)
	points.F64[3] = 1e9
	if _, share := DominantColumn(points); share > 0.15 {
		t.Errorf("one wild value gave its column a share of %v", share)
	}
	for i := range points.Rows {
		points.F64[i*10+7] *= 1000
	}
	if column, share := DominantColumn(points); column != 7 || share < 0.98 {
		t.Errorf("column %d, share %v", column, share)
	}
}
