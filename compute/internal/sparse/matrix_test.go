package sparse

import (
	"math"
	"slices"
	"testing"

	"knnrank/compute/internal/testgraph"
)

func TestRowsAndProductsMatchTheListsTheyCameFrom(t *testing.T) {
	random := testgraph.Random(1)
	for _, n := range []int{1, 9, BlockRows, BlockRows + 3} {
		lists := testgraph.Ragged(random, n, 300, func() float64 { return 1 + random.Float64() })
		m := testgraph.Must(FromRows(t.Context(), n, func(_, i int, rows *Rows) {
			index, value := lists.Row(i)
			for e := range index {
				rows.Add(index[e], value[e])
			}
		}))
		x, y := testgraph.Blobs(random, n, 1, 1, 0).F64, make([]float64, n)
		if err := m.Each(t.Context(), func(b *Block) { b.Multiply(y, x) }); err != nil {
			t.Fatal(err)
		}
		for i := range n {
			index, value := lists.Row(i)
			want := 0.0
			for e, j := range index {
				want += float64(value[e] * x[j])
			}
			var columns []int32
			for j := range m.Row(i) {
				columns = append(columns, j)
			}
			if y[i] != want || !slices.Equal(columns, index) {
				t.Fatalf("n %d, row %d: product %g, want %g; columns %v, want %v", n, i, y[i], want, columns, index)
			}
		}
	}
}

func TestALongRowKeepsItsDigits(t *testing.T) {
	const n = 200_000
	m := testgraph.Must(FromRows(t.Context(), n, func(_, i int, rows *Rows) {
		for j := int32(0); i == 0 && j < n; j++ {
			rows.Add(j, 0.1)
		}
	}))
	y := make([]float64, n)
	if m.Block(0).MultiplyPrecisely(y, Filled(n, 1)); math.Abs(y[0]/(n/10)-1) > 3e-16 {
		t.Errorf("sum %.17g, want %d", y[0], n/10)
	}
}
