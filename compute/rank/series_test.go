package rank

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"knnrank/compute/graph"
	"knnrank/compute/internal/testgraph"
)

func TestPowerIterationMatchesDenseArithmetic(t *testing.T) {
	const steps, alpha = 15, 0.9
	for seed := range 150 {
		g, from := awkward(seed, anySymmetry(seed)), [][]int32{nil, {1}}[seed%2]
		v := uniformOver(g.Len(), from)
		p, x := transposedWalk(g, v), mat.NewVecDense(len(v), v)
		state, series := StartPower(g, alpha, from), testgraph.Must(Converge(t.Context(), g, from, steps)).Power(alpha)
		for step := range steps {
			var next mat.VecDense
			next.MulVec(p, x)
			next.ScaleVec(alpha, &next)
			next.AddScaledVec(&next, 1-alpha, mat.NewVecDense(len(v), v))
			want := floats.Distance(next.RawVector().Data, x.RawVector().Data, 1)
			x, state = &next, testgraph.Must(state.After(t.Context(), 1))
			if !floats.EqualApprox([]float64{state.Residual, series[step]}, []float64{want, want}, 1e-13) ||
				!floats.EqualApprox(state.Scores, x.RawVector().Data, 1e-13) || state.Step != step+1 {
				t.Fatalf("seed %d, step %d: residuals %v and %v, want %v", seed, step, state.Residual, series[step], want)
			}
		}
	}
}

// sumsOf returns the row sums and then the column sums.
func sumsOf(w [][]float64) []float64 {
	sums := make([]float64, 2*len(w))
	for i, row := range w {
		sums[i] = floats.Sum(row)
		floats.Add(sums[len(w):], row)
	}
	return sums
}

func worstSum(w [][]float64) float64 {
	sums := sumsOf(w)
	return max(slices.Max(sums)-1, 1-slices.Min(sums))
}

func TestSinkhornMatchesDenseArithmetic(t *testing.T) {
	const steps = 12
	for seed := range 200 {
		g := awkward(seed, anySymmetry(seed))
		if g.MaxWeight/g.MinWeight > 1e290 { // plain division would underflow
			continue
		}
		n, w := g.Len(), testgraph.Table(g.Matrix())
		first, series := StartSinkhorn(g), testgraph.Must(Converge(t.Context(), g, nil, steps)).Sinkhorn
		state, before := first, slices.Clone(first.RowSums)
		for step := range steps {
			for side := range 2 {
				sums := sumsOf(w)
				for e := range n * n {
					if i, j := e/n, e%n; w[i][j] > 0 {
						w[i][j] /= sums[[]int{i, n + j}[side]]
					}
				}
			}
			state = testgraph.Must(state.After(t.Context(), 1))
			if !(math.Abs(state.Error-worstSum(w)) < 1e-11) || series[step] != state.Error ||
				!floats.EqualApprox(slices.Concat(state.RowSums, state.ColumnSums), sumsOf(w), 1e-11) {
				t.Fatalf("seed %d, step %d: errors %v and %v, want %v", seed, step, state.Error, series[step], worstSum(w))
			}
		}
		for j, value := range state.Arcs(0) {
			scaled := state.RowScale[0] * g.Weight(0, int(j)) * state.ColumnScale[j]
			if math.Abs(value-w[0][j]) > 1e-11 || isRoomy(g) && math.Abs(scaled-value) > 1e-11 {
				t.Fatalf("seed %d: entry %v, from the scales %v, want %v", seed, value, scaled, w[0][j])
			}
		}
		if !slices.Equal(first.RowSums, before) {
			t.Fatalf("seed %d: a later step changed the first", seed)
		}
	}
}

func TestSinkhornStaysFiniteWhereScalesGrowWithoutEnd(t *testing.T) {
	const n, steps = 1000, 400
	star := build(chain(n, func(i int) (int, float64) { return max(1-i, 0), 1 }), graph.Union, graph.Kernel{})
	for step, got := range testgraph.Must(Converge(t.Context(), star, nil, steps)).Sinkhorn {
		if !(math.Abs(got-(n-2)) < 1e-9) { // the centre's row holds all of n − 1 columns
			t.Fatalf("step %d: error %v", step, got)
		}
	}
	for seed := range 100 {
		series := testgraph.Must(Converge(t.Context(), awkward(seed, anySymmetry(seed)), nil, steps))
		if total := floats.Sum(series.Sinkhorn) + floats.Sum(series.Power(1)); math.IsNaN(total) || math.IsInf(total, 0) {
			t.Fatalf("seed %d: %+v", seed, series)
		}
	}
}

func TestManyStepsAtOnceEqualOneAtATime(t *testing.T) {
	const steps = 9
	for seed := range 50 {
		g := awkward(seed, anySymmetry(seed))
		walk, scaling := StartPower(g, 0.9, nil), StartSinkhorn(g)
		leapt, scaled := testgraph.Must(walk.After(t.Context(), steps)), testgraph.Must(scaling.After(t.Context(), steps))
		for range steps {
			walk, scaling = testgraph.Must(walk.After(t.Context(), 1)), testgraph.Must(scaling.After(t.Context(), 1))
		}
		if leapt.Step != steps || scaled.Step != steps || leapt.Residual != walk.Residual || scaled.Error != scaling.Error ||
			!slices.Equal(slices.Concat(leapt.Scores, scaled.RowScale, scaled.ColumnSums), slices.Concat(walk.Scores, scaling.RowScale, scaling.ColumnSums)) {
			t.Fatalf("seed %d: the states differ", seed)
		}
	}
}
