package compute

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"knnrank/compute/graph"
	"knnrank/compute/internal/cache"
	"knnrank/compute/knn"
	"knnrank/compute/rank"
)

// Sweep is the agreement at many settings around the current ones. "Scale"
// stands for σ, or for the perplexity under that kernel.
type Sweep struct {
	Kernel  Kernel
	Current Cell // the settings that it is centred on

	OverK, OverScale, OverAlpha []Cell
	// Grid has a row for each of some scales, rising, and a column for each cell of OverK.
	Grid []Cell
}

// Cell is one setting of a sweep.
type Cell struct {
	K            int
	Scale, Alpha float64
	// Outcome is nil until it is known.
	*Outcome
}

// Outcome is what a setting gives. A figure that is undefined there is NaN.
type Outcome struct {
	Failure                    error // why there is no graph, if there is none
	Pearson, Spearman, Overlap float64
	Components                 int
	Largest                    float64 // the largest component's share of the points
	Antihubs, LabelAgreement   float64
}

// SweepOverlap is the m of a sweep's top-m overlap, where there are that many points.
const SweepOverlap = 10

// Adopt puts a cell's values into settings. swept is the graph that the sweep is centred on.
func (c Cell) Adopt(s Settings, swept *Weights) Settings {
	if s.Alpha = c.Alpha; !swept.HasDistances() {
		return s
	}
	switch s.K = c.K; {
	case s.Kernel == Perplexity:
		s.Perplexity = min(c.Scale, float64(c.K))
	case c.Scale == swept.AutoSigma:
		s.Sigma = 0
	default:
		s.Sigma = c.Scale
	}
	return s
}

// Sweep scores a result's data at other values of k, σ and α, and streams the
// cells through Partial.
func (r *Request) Sweep(result *Result) (*Sweep, error) {
	sweep := planSweep(result)
	var cells []*Cell
	for _, part := range [][]Cell{sweep.OverScale, sweep.OverK, sweep.OverAlpha} {
		for i := range part {
			cells = append(cells, &part[i])
		}
	}
	// The grid goes a column at a time, so that each k is symmetrised once.
	for column := range sweep.OverK {
		for at := column; at < len(sweep.Grid); at += len(sweep.OverK) {
			cells = append(cells, &sweep.Grid[at])
		}
	}

	progress, inner := r.report(StageSweep), r.pipeline.Request(r.ctx)
	for done, cell := range cells {
		progress.Publish(sweep.clone())
		progress.Report(float64(done) / float64(len(cells)))
		var err error
		if cell.Outcome, err = inner.outcome(result, cell.Adopt(result.Settings, result.Weights)); err != nil {
			return nil, err
		}
	}
	return sweep, nil
}

func (s *Sweep) clone() *Sweep {
	return &Sweep{s.Kernel, s.Current, slices.Clone(s.OverK), slices.Clone(s.OverScale), slices.Clone(s.OverAlpha), slices.Clone(s.Grid)}
}

func planSweep(result *Result) *Sweep {
	now := Cell{K: result.K, Scale: cmp.Or(result.Kernel.Sigma, result.Kernel.Perplexity), Alpha: result.Settings.Alpha}
	ks, scales, rows := []int{now.K}, []float64{now.Scale}, []float64(nil)
	if result.HasDistances() {
		ks, scales = including(sweptKs(result), now.K), sweptScales(result)
	}
	for i := 0; i < len(scales); i += 2 {
		rows = append(rows, scales[i])
	}
	sweep := &Sweep{Kernel: result.KernelName(), Current: now}
	for _, k := range ks {
		sweep.OverK = append(sweep.OverK, Cell{K: k, Scale: now.Scale, Alpha: now.Alpha})
	}
	for _, scale := range including(scales, now.Scale) {
		sweep.OverScale = append(sweep.OverScale, Cell{K: now.K, Scale: scale, Alpha: now.Alpha})
	}
	for _, scale := range including(rows, now.Scale) {
		for _, k := range ks {
			sweep.Grid = append(sweep.Grid, Cell{K: k, Scale: scale, Alpha: now.Alpha})
		}
	}
	for _, alpha := range []float64{0.05, 0.15, 0.25, 0.35, 0.45, 0.55, 0.65, 0.75, 0.85, 0.9, 0.95, 0.99} {
		sweep.OverAlpha = append(sweep.OverAlpha, Cell{K: now.K, Scale: now.Scale, Alpha: alpha})
	}
	return sweep
}

// including puts a value in the place of the rung that is nearest to it by ratio.
func including[T int | float64](ladder []T, value T) []T {
	away := func(rung T) float64 { return math.Abs(math.Log(float64(rung) / float64(value))) }
	ladder[slices.Index(ladder, slices.MinFunc(ladder, func(a, b T) int { return cmp.Compare(away(a), away(b)) }))] = value
	return ladder
}

// sweptKs stops at 64, or at 32 where each wider search takes seconds, unless k is higher already.
func sweptKs(result *Result) []int {
	most := 64
	if result.Data.Len() > 20_000 {
		most = 32
	}
	most = min(max(most, knn.Width(result.K, result.Data.Len())), result.MaxK)
	ks := []int{1, 2, 3, 4, 6, 8, 11, 15, 22, 32, 45, 64, 128, 256, 512, 1024}
	return slices.DeleteFunc(ks, func(k int) bool { return k > most })
}

// sweptScales runs from σ/64 to 2σ, since above automatic σ little changes.
func sweptScales(result *Result) []float64 {
	if result.Kernel.Perplexity > 0 {
		return slices.DeleteFunc([]float64{1, 1.2, 1.5, 1.7, 2, 2.5, 3, 4, 5, 6, 8, 10, 12, 16, 20}, func(u float64) bool { return u > float64(result.MaxK) })
	}
	var scales []float64
	for octaves := -6.0; octaves <= 1; octaves += 0.5 {
		scales = append(scales, SigmaAt(result.AutoSigma, octaves))
	}
	return scales
}

// outcome scores one setting. A setting that gives no graph is an outcome, not an error.
func (r *Request) outcome(around *Result, s Settings) (*Outcome, error) {
	s.Layout, s.DuplicateWithin = "", 0
	kept := step[Outcome]{stage: StageSweep, parent: cache.Identity(around.Data), own: s, tier: cache.Dear}
	if known := cache.Peek[Outcome](r.pipeline.cache, kept.key()); known != nil {
		return known, nil
	}
	nan := math.NaN()
	outcome := &Outcome{Pearson: nan, Spearman: nan, Overlap: nan, Largest: nan, Antihubs: nan, LabelAgreement: nan}
	result, err := r.runOn(around.Data, s, forTuning)
	switch {
	case r.ctx.Err() != nil:
		return nil, r.ctx.Err()
	case err != nil:
		outcome.Failure = err
		if !errors.As(err, new(UsageError)) && !errors.As(err, new(*rank.NoScalingError)) {
			return outcome, nil // a shortage of memory may pass
		}
	default:
		outcome.measure(result)
	}
	return kept.keep(r, outcome)
}

func (o *Outcome) measure(result *Result) {
	o.Components = result.Graph.Components
	o.Largest = float64(result.Graph.ComponentSizes[0]) / float64(result.Data.Len())
	o.Antihubs, o.LabelAgreement = graph.ListFigures(*result.Lists, result.K, LabelsOf(result.Data))
	if agreement := result.Agreement; !agreement.Tied {
		o.Pearson, o.Spearman = agreement.Pearson, agreement.Spearman
		for _, overlap := range agreement.Overlap {
			if overlap.M == SweepOverlap {
				o.Overlap = overlap.Share
			}
		}
	}
}

// CurrentCell is the place in the grid of the settings that the sweep is centred on.
func (s *Sweep) CurrentCell() int {
	return slices.IndexFunc(s.Grid, func(c Cell) bool { return c.K == s.Current.K && c.Scale == s.Current.Scale })
}
