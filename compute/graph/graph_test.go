package graph

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"knnrank/compute/internal/testgraph"
	"knnrank/compute/matrix"
)

func build(lists matrix.Sparse, s Symmetry, k Kernel) (*Graph, error) {
	return testgraph.Must(Link(context.Background(), lists, s)).Weigh(context.Background(), k)
}

func combine(s Symmetry, forward, backward float64) float64 {
	return map[Symmetry]float64{Union: max(forward, backward), Mutual: min(forward, backward), Mean: (forward + backward) / 2, None: forward}[s]
}

// lowestReached gives each point the lowest row in its component.
func lowestReached(w [][]float64) []int {
	lowest := make([]int, len(w))
	for i := range lowest {
		lowest[i] = i
	}
	for changed := true; changed; {
		changed = false
		for i := range w {
			for j := range w {
				if w[i][j]+w[j][i] > 0 && lowest[j] < lowest[i] {
					lowest[i], changed = lowest[j], true
				}
			}
		}
	}
	return lowest
}

func TestGraphMatchesDenseArithmetic(t *testing.T) {
	for seed := range 400 {
		random := testgraph.Random(seed)
		n, s := 1+random.IntN(40), []Symmetry{Union, Mutual, Mean, None}[seed%4]
		lists := testgraph.Ragged(random, n, 1+random.IntN(8), func() float64 { return math.Pow(3000, random.Float64()) - 1 })
		weights := lists
		weights.Value = slices.Clone(lists.Value)
		for e, squared := range lists.Value {
			if weights.Value[e] = math.Exp(-squared / 2); weights.Value[e] < 1e-300 {
				weights.Value[e] = 0
			}
		}
		a, w := testgraph.Table(weights), testgraph.Table(weights)
		var edges []float64
		dangling := 0
		for i := range n {
			for j := range n {
				if w[i][j] = combine(s, a[i][j], a[j][i]); w[i][j] > 0 && (s == None || j >= i) {
					edges = append(edges, w[i][j])
				}
			}
			if floats.Sum(w[i]) == 0 {
				dangling++
			}
		}
		g, err := build(lists, s, Kernel{Sigma: 1})
		if len(edges) == 0 {
			if !errors.Is(err, ErrNoEdges) {
				t.Fatalf("seed %d: error %v on a graph without edges", seed, err)
			}
			continue
		}
		near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-15*b }
		if g.Edges != len(edges) || g.Dangling != dangling || g.Directed != (s == None) ||
			!near(g.MinWeight, slices.Min(edges)) || !near(g.MaxWeight, slices.Max(edges)) {
			t.Fatalf("seed %d: %+v, want %d edges and %d dangling", seed, g, len(edges), dangling)
		}
		exported, counted := g.Matrix(), 0
		for i, row := range testgraph.Table(exported) {
			if index, value := exported.Row(i); !slices.EqualFunc(row, w[i], near) || !slices.IsSorted(index) || slices.Contains(value, 0) {
				t.Fatalf("seed %d: row %d is %v, want %v", seed, i, row, w[i])
			}
		}
		for _, count := range g.WeightHistogram(7) {
			counted += count
		}
		if counted != g.Edges {
			t.Fatalf("seed %d: the histogram counts %d of %d edges", seed, counted, g.Edges)
		}
		checkComponents(t, g, lowestReached(w))
	}
}

func checkComponents(t *testing.T, g *Graph, lowest []int) {
	t.Helper()
	sizes := make([]int, len(lowest))
	for _, root := range lowest {
		sizes[root]++
	}
	roots := slices.Compact(slices.Sorted(slices.Values(lowest)))
	slices.SortStableFunc(roots, func(a, b int) int { return sizes[b] - sizes[a] })
	for i, root := range lowest {
		if c := g.Component[i]; g.Components != len(roots) || roots[c] != root || g.ComponentSizes[c] != sizes[root] {
			t.Fatalf("components %v of sizes %v, want those of %v", g.Component, g.ComponentSizes, lowest)
		}
	}
}

func TestRenumberingAndThreadsDoNotShow(t *testing.T) {
	lists := testgraph.Strip(testgraph.Random(1), renumberFrom+77, 50, 3)
	for _, s := range []Symmetry{Mutual, None} {
		job := func() *Graph { return testgraph.Must(build(lists, s, Kernel{})) }
		g := testgraph.OnThreads(5, job)
		if alone := testgraph.OnThreads(1, job); !slices.Equal(g.store.Arriving, alone.store.Arriving) || !slices.Equal(g.Component, alone.Component) {
			t.Errorf("%s depends on the thread count", s)
		}
		for i := 0; i < g.Len(); i += 7 {
			index, value := lists.Row(i)
			for e, j := range index {
				want := value[e]
				if theirs, _ := lists.Row(int(j)); s == Mutual && !slices.Contains(theirs, int32(i)) {
					want = 0
				}
				if got := g.Weight(i, int(j)); got != want || want > 0 && g.Component[i] != g.Component[j] {
					t.Fatalf("%s: W[%d][%d] = %g, want %g within one component", s, i, j, got, want)
				}
			}
		}
	}
}

func TestPerplexityRowsSumToOneAtTheWantedEntropy(t *testing.T) {
	for seed := range 300 {
		random := testgraph.Random(seed)
		draw := []func() float64{
			random.Float64,
			func() float64 { return 1e12 + random.Float64() },
			func() float64 { return 1e-200 * random.Float64() },
			func() float64 { return math.Pow(10, 250*random.Float64()-125) },
			func() float64 { return float64(random.IntN(4)) },
		}[seed%5]
		lists, perplexity := testgraph.Ragged(random, 90, 90, draw), math.Pow(60, random.Float64())
		if seed%3 == 0 {
			perplexity = math.Floor(perplexity)
		}
		g := testgraph.Must(build(lists, None, Kernel{Perplexity: perplexity}))
		for i, row := range testgraph.Table(g.Matrix()) {
			_, squared := lists.Row(i)
			if len(squared) == 0 {
				continue
			}
			least := slices.Min(squared)
			ties := floats.Count(func(d float64) bool { return d == least }, squared)
			want := math.Log(min(max(perplexity, float64(ties)), float64(len(squared))))
			if sum, entropy := floats.Sum(row), stat.Entropy(row); !(math.Abs(sum-1) < 1e-12 && math.Abs(entropy-want) < 1e-8) {
				t.Fatalf("seed %d, row %d: sum %v, entropy %v, want %v", seed, i, sum, entropy, want)
			}
		}
	}
}

func TestPerplexityWeightsFallExponentially(t *testing.T) {
	g := testgraph.Must(build(matrix.Sparse{Start: []int{0, 3, 3, 3, 3}, Index: []int32{1, 2, 3}, Value: []float64{5, 6, 8}}, None, Kernel{Perplexity: 2}))
	if one, three := g.Weight(0, 2)/g.Weight(0, 1), g.Weight(0, 3)/g.Weight(0, 1); math.Abs(one*one*one-three) > 1e-14 || one >= 1 {
		t.Errorf("a gap of 1 gives %v, and one of 3 gives %v", one, three)
	}
}

func TestGaussianAtExtremeSigmas(t *testing.T) {
	for _, c := range []struct{ squared, sigma, want float64 }{
		{0, 1e-320, 1}, {0, 1e-200, 1}, {2e-300, 1e-150, 1 / math.E}, {2e300, 1e150, 1 / math.E}, {1, 1e300, 1},
	} {
		g := testgraph.Must(build(matrix.Uniform(1, []int32{1, 0}, []float64{c.squared, c.squared}), Union, Kernel{Sigma: c.sigma}))
		if !(math.Abs(g.Weight(0, 1)-c.want) < 1e-15) {
			t.Errorf("%+v: got %v", c, g.Weight(0, 1))
		}
	}
}

func TestFromDense(t *testing.T) {
	for _, c := range []struct {
		w        []float64
		directed bool
		edges    int
	}{{[]float64{1, 2, 2, 0}, false, 2}, {[]float64{1, 2, 3, 0}, true, 3}, {[]float64{0, 0, 0, 0}, false, 0}} {
		g := FromDense(2, c.w)
		if g.Directed != c.directed || g.Edges != c.edges || !reflect.DeepEqual(testgraph.Table(g.Matrix()), [][]float64{c.w[:2], c.w[2:]}) {
			t.Errorf("%v: got %+v", c.w, g)
		}
	}
}

func TestRefusals(t *testing.T) {
	huge := matrix.Uniform(2, []int32{0, 1, 0, 1}, []float64{1e308, 1e308, 1e308, 1e308})
	if _, err := build(huge, Union, Kernel{}); !errors.Is(err, ErrOverflow) {
		t.Errorf("overflowing weights: %v", err)
	}
	if _, err := Link(t.Context(), matrix.Uniform(2, []int32{1, 1, 0, 1}, make([]float64, 4)), Union); err == nil {
		t.Error("a repeated arc was accepted")
	}
	if _, err := Link(t.Context(), huge, "both"); err == nil {
		t.Error("an unknown symmetry was accepted")
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	_, linkErr := Link(stopped, huge, Union)
	_, weighErr := testgraph.Must(Link(t.Context(), huge, Union)).Weigh(stopped, Kernel{Sigma: 1})
	_, healthErr := Diagnose(stopped, huge, HealthOptions{})
	for _, err := range []error{linkErr, weighErr, healthErr} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("after a cancellation: %v", err)
		}
	}
}

func BenchmarkStages(b *testing.B) {
	lists := testgraph.Strip(testgraph.Random(1), 100_000, 300, 15)
	pattern := testgraph.Must(Link(b.Context(), lists, Union))
	for name, stage := range map[string]func(){
		"Link":       func() { testgraph.Must(Link(b.Context(), lists, Union)) },
		"Gaussian":   func() { testgraph.Must(pattern.Weigh(b.Context(), Kernel{Sigma: 2})) },
		"Perplexity": func() { testgraph.Must(pattern.Weigh(b.Context(), Kernel{Perplexity: 5})) },
		"Diagnose":   func() { testgraph.Must(Diagnose(b.Context(), lists, HealthOptions{HasDistances: true})) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				stage()
			}
		})
	}
}
