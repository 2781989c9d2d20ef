package compute

import (
	"context"
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"knnrank/compute/dataset"
	"knnrank/compute/graph"
	"knnrank/compute/knn"
	"knnrank/compute/matrix"
)

func mustRun(t testing.TB, p *Pipeline, s Settings) *Result {
	t.Helper()
	result, err := p.Request(t.Context()).Run(s)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestEachSettingRerunsOnlyItsOwnStages(t *testing.T) {
	p, s := New(Config{}), Defaults()
	s.Dataset, s.K = "digits", 20
	mustRun(t, p, s)
	for _, c := range []struct {
		name  string
		tune  func()
		rerun []Stage
	}{
		{"nothing", func() {}, nil},
		{"α", func() { s.Alpha = 0.5 }, []Stage{StagePageRank}},
		{"σ", func() { s.Sigma = 20 }, []Stage{StageWeights, StagePageRank}},
		{"k within the width", func() { s.K = 32 }, []Stage{StageWeights, StagePageRank}},
		{"k of a narrower width", func() { s.K = 3 }, []Stage{StageWeights, StagePageRank}},
		{"k of a wider one", func() { s.K = 33 }, []Stage{StageNeighbours, StageWeights, StagePageRank}},
	} {
		before := p.Work()
		c.tune()
		mustRun(t, p, s)
		for _, stage := range []Stage{StageLoad, StageNeighbours, StageWeights, StagePageRank} {
			if reran := p.Work()[string(stage)].Runs > before[string(stage)].Runs; reran != slices.Contains(c.rerun, stage) {
				t.Errorf("after a change of %s, %s reran: %v", c.name, stage, reran)
			}
		}
	}
}

func TestAResultDoesNotDependOnWhatWasAskedBefore(t *testing.T) {
	shared, random := New(Config{CheapBytes: 1 << 20}), rand.New(rand.NewPCG(3, 4))
	for range 12 {
		s := Defaults()
		s.Dataset, s.Points, s.Dims = "gaussian", 2500, 20
		s.K, s.Alpha = []int{4, 15, 17, 40}[random.IntN(4)], []float64{0.5, 0.99}[random.IntN(2)]
		s.Method, s.Symmetrize = []knn.Method{knn.Auto, knn.Exact, knn.Descent}[random.IntN(3)], []graph.Symmetry{graph.Union, graph.None}[random.IntN(2)]
		got, want := mustRun(t, shared, s), mustRun(t, new(Pipeline), s)
		if !reflect.DeepEqual(got.PageRank, want.PageRank) || got.Recall != want.Recall {
			t.Fatalf("%+v differs from a fresh run", s)
		}
		file, _, err := new(Pipeline).Request(t.Context()).GraphFile(Settings{Source: s.Source, Seed: s.Seed, K: s.K, Metric: s.Metric, Method: s.Method})
		if err != nil || !reflect.DeepEqual(file.Arcs, *got.Lists) {
			t.Fatalf("the graph command's lists for %+v are not the explorer's: %v", s, err)
		}
	}
}

func TestACancelledRequestReturnsItsContextsError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New(Config{}).Request(ctx).Run(Defaults()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestArgumentsGiveTheSameSettingsBack(t *testing.T) {
	values := []string{"1", "3", "0.25", "on", "auto", "a,b", `"x,y",z`, "cosine", "perplexity", "gaussian", "mutual", "moons", "exact", "graph", "weights"}
	rapid.Check(t, func(t *rapid.T) {
		s := Defaults()
		for range 12 {
			next := s
			if rapid.SampledFrom(Options()).Draw(t, "option").Set(&next, rapid.SampledFrom(values).Draw(t, "value")) == nil {
				s = next
			}
		}
		again, words := Defaults(), s.Arguments()
		for len(words) > 0 {
			option := Options()[slices.IndexFunc(Options(), func(o Option) bool { return "--"+o.Name == words[0] })]
			value := "true"
			if words = words[1:]; option.Argument != "" {
				value, words = words[0], words[1:]
			}
			if err := option.Set(&again, value); err != nil {
				t.Fatal(err)
			}
		}
		if again != s {
			t.Fatalf("%q gives %+v, not %+v", s.Arguments(), again, s)
		}
	})
}

func TestTheNotebooksRandomMatrices(t *testing.T) {
	r := New(Config{}).Request(t.Context())
	result := mustRun(t, r.pipeline, Defaults())
	large, err := r.Playback(result, Random20, 3, nil)
	// These are NumPy's figures for the same stream.
	if want := 4.980737425408499e-05; err != nil || math.Abs(large.Sinkhorn.Error/want-1) > 1e-9 {
		t.Fatalf("the 20×20 matrix's error at step 3 is %v, want %v (%v)", large.Sinkhorn.Error, want, err)
	}
	small, err := r.Playback(result, Random6, 0, large)
	if want := (0.9803221760802676 + 0.18324494719110607) / 2; err != nil || small.Graph.Weight(0, 1) != want {
		t.Fatalf("the 6×6 matrix has %v, want %v (%v)", small.Graph.Weight(0, 1), want, err)
	}
	onward, _ := r.Playback(result, Random6, 12, small)
	if fresh, _ := r.Playback(result, Random6, 12, nil); !reflect.DeepEqual(onward.Walk.Scores, fresh.Walk.Scores) || math.Abs(onward.PageRank[2]-1./6) > 1e-9 {
		t.Errorf("step 12 has walk %v and PageRank %v", onward.Walk.Scores, onward.PageRank)
	}
}

func TestSweepCellsAreWhatRankGives(t *testing.T) {
	r := New(Config{}).Request(t.Context())
	result := mustRun(t, r.pipeline, Defaults())
	sweep, err := r.Sweep(result)
	if err != nil {
		t.Fatal(err)
	}
	for _, cell := range slices.Concat(sweep.Grid, sweep.OverK, sweep.OverScale, sweep.OverAlpha) {
		want := mustRun(t, new(Pipeline), cell.Adopt(result.Settings, result.Weights))
		if cell.Pearson != want.Agreement.Pearson || cell.Components != want.Graph.Components || want.K != cell.K || want.Kernel.Sigma != cell.Scale {
			t.Fatalf("cell %+v has %+v", cell, *cell.Outcome)
		}
	}
}

func TestTrialsOnFixedDataAreSeededSubsamples(t *testing.T) {
	s := Defaults()
	s.Dataset = "iris"
	run := func() *Trials {
		trials, err := New(Config{}).Request(t.Context()).Trials(s, 20)
		if err != nil {
			t.Fatal(err)
		}
		return trials
	}
	first := run()
	if !first.Subsampled || first.Points != 120 || first.Scored[0].Pearson == first.Scored[1].Pearson || !reflect.DeepEqual(first, run()) {
		t.Errorf("got %+v", first)
	}
	if s.Seed++; reflect.DeepEqual(first, run()) {
		t.Error("the seed changes nothing")
	}
}

func TestHealthLeadsToPlantedCopiesAndALopsidedColumn(t *testing.T) {
	const n, dims = 3000, 20
	random, values := rand.New(rand.NewPCG(5, 6)), make([]float64, n*dims)
	for i := range values {
		switch row := i / dims; {
		case row > 100 && row < 400:
			values[i] = values[i-dims]
		case row > 1000 && row < 1050:
			values[i] = values[1000*dims+i%dims] + 0.003*random.NormFloat64()
		case i%dims == 7:
			values[i] = 10 * random.NormFloat64()
		default:
			values[i] = random.NormFloat64()
		}
	}
	r := new(Pipeline).Request(t.Context())
	result, err := r.runOn(&dataset.Data{InputRows: n, Points: matrix.Dense{Rows: n, Cols: dims, F64: values}}, Defaults(), forTuning)
	if err != nil {
		t.Fatal(err)
	}
	health, err := r.Health(result)
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]Finding{}
	for _, f := range health.Findings {
		found[f.Topic] = f
	}
	for topic, want := range map[string][2]int{"Duplicates": {100, 300}, "Near-duplicates": {1000, 50}} {
		if f := found[topic]; !f.Warning || len(f.Groups) != 1 || int(f.Groups[0][0]) != want[0] || len(f.Groups[0]) != want[1] {
			t.Errorf("%s: %s", topic, f.Text)
		}
	}
	if f := found["Columns"]; !f.Warning || !strings.Contains(f.Text, "column 7") {
		t.Errorf("Columns: %s", f.Text)
	}
	listing := ListOnce(result.PageRank, result.Copies)
	if len(listing.Points) != n-299 || listing.Line(399) != listing.Line(100) || result.CopiesOf(250) != 300 {
		t.Errorf("the table has %d lines", len(listing.Points))
	}
}

func TestNeighbourGraphRefusesBadInput(t *testing.T) {
	good := matrix.Dense{Rows: 3, Cols: 1, F64: []float64{1, 2, 4}}
	for name, c := range map[string]struct {
		points  matrix.Dense
		options GraphOptions
	}{
		"no points": {}, "too few values": {points: matrix.Dense{Rows: 3, Cols: 2, F64: []float64{1}}},
		"no columns":  {points: matrix.Dense{Rows: 3}},
		"NaN":         {points: matrix.Dense{Rows: 2, Cols: 1, F64: []float64{1, math.NaN()}}},
		"k too large": {good, GraphOptions{K: 3}}, "negative k": {good, GraphOptions{K: -1}}, "perplexity above k": {good, GraphOptions{Perplexity: 2.5}},
		"unknown metric": {good, GraphOptions{Metric: "nope"}}, "unknown method": {good, GraphOptions{Method: "nope"}},
	} {
		if _, err := NeighbourGraph(t.Context(), c.points, c.options); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestWhatCannotFitIsRefusedBeforeTheSearch(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(300 << 20))
	p, s := New(Config{}), Defaults()
	s.Dataset, s.Points = "uniform", 400_000
	_, err := p.Request(t.Context()).Run(s)
	if err == nil || !strings.Contains(err.Error(), "needs about") || p.Work()["neighbours"].Runs > 0 {
		t.Errorf("got %v after %d searches", err, p.Work()["neighbours"].Runs)
	}
}

// The same cases run every time; -rapid.seed=0 draws new ones.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestEveryMetricAndMethodSaysWhatItIsFor(t *testing.T) {
	for _, option := range Options() {
		for _, choice := range option.Choices {
			if (option.Name == "metric" || option.Name == "method") && option.Meaning(choice) == "" {
				t.Errorf("%s %s has no meaning", option.Name, choice)
			}
		}
	}
}
