package rank

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"knnrank/compute/graph"
	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/simd"
	"knnrank/compute/internal/sparse"
)

const (
	// PageRank can magnify an error in the sums by 1/(1 − α), and must stay flat.
	balanceGoal    = 2e-11
	balancePromise = 1e-9
	roughBalance   = 0.05 // enough for a stage that only prepares the next
	mildSpread     = 8    // ln(largest weight/least) of a graph that needs no such stages
)

var errUnbalanced = errors.New("cannot balance this graph: its weights are too unequal for the sums to settle; a larger sigma may help")

// Balanced is the doubly stochastic graph RowScale[i]·W[i][j]·ColumnScale[j].
// The two scales of an undirected graph are equal. A scale too large or too
// small for a float64 stops at the end of its range.
type Balanced struct {
	Graph                 *graph.Graph
	RowScale, ColumnScale []float64
}

// Bytes is the memory that the graph and its scales take.
func (b *Balanced) Bytes() int64 { return b.Graph.Bytes() + 16*int64(len(b.RowScale)) }

// Balance scales g until every row and column sums to 1 within 1e-9. If no
// scaling does that, the error is a *NoScalingError. progress may be nil.
func Balance(ctx context.Context, g *graph.Graph, progress func(float64)) (*Balanced, error) {
	s, n := g.Store(), g.Len()
	const vectors = 2 * 12 // a Newton step's, for the rows and for the columns
	if err := memory.CheckVectors("balancing", vectors, n); err != nil {
		return nil, err
	}
	if err := checkSupport(ctx, s); err != nil {
		return nil, err
	}
	b, err := newBalancer(ctx, g, progress)
	if err != nil {
		return nil, err
	}
	// Very unequal weights are approached through their roots: W^(1/8), W^(1/4) and so on.
	for b.power < 1 && err == nil {
		err = b.settle(ctx, roughBalance)
		b.power *= 2
		floats.Scale(2, b.logScale)
	}
	if err == nil {
		err = b.settle(ctx, balanceGoal)
	}
	if err != nil {
		return nil, err
	}
	if !(b.error <= balancePromise/2) {
		return nil, errUnbalanced
	}
	rows, columns := b.logScale[:n], b.logScale[len(b.logScale)-n:]
	balanced, err := g.Reweigh(ctx, func(i, j int32, w float64) float64 { return math.Exp(math.Log(w) + (rows[i] + columns[j])) })
	if err != nil {
		return nil, err
	}
	return &Balanced{balanced, s.ByPoint(saturatedExp(rows)), s.ByPoint(saturatedExp(columns))}, nil
}

// balancer looks for the u that makes each row of the symmetric matrix
// exp(power·ln W[i][j] + u[i] + u[j]) sum to 1. For a directed graph, W stands
// for [0 W; Wᵀ 0], and u holds the row scales and then the column scales.
type balancer struct {
	logWeights sparse.Matrix // offset by logOffset, so that no entry is 0
	twoSided   bool
	power      float64
	logScale   []float64
	gauge      gauge

	scaled sparse.Matrix
	sums   []float64
	error  float64

	radius float64 // the furthest that one Newton step may move a scale
	stiff  bool    // conjugate gradients have proved too slow
}

// logOffset is below the logarithm of any weight by enough to be told from it.
const logOffset = -1024

func newBalancer(ctx context.Context, g *graph.Graph, progress func(float64)) (b *balancer, err error) {
	b = &balancer{twoSided: g.Directed, power: 1, radius: 4, gauge: gauge{report: progress, first: 1, goal: balanceGoal}}
	weights := g.Store().Out
	if g.Directed {
		if weights, err = twoSided(ctx, weights, g.Store().In); err != nil {
			return nil, err
		}
	}
	for b.power*(math.Log(g.MaxWeight)-math.Log(g.MinWeight)) > mildSpread {
		b.power /= 2
	}
	b.logScale, b.sums = sparse.Filled(weights.Len(), -b.power*math.Log(g.MaxWeight)/2), make([]float64, weights.Len())
	b.logWeights, err = weights.Map(ctx, func(_, _ int32, w float64) float64 { return math.Log(w) - logOffset })
	return b, err
}

// twoSided returns [0 upper; lower 0].
func twoSided(ctx context.Context, upper, lower sparse.Matrix) (sparse.Matrix, error) {
	if err := memory.Check("balancing", upper.Bytes()+lower.Bytes()); err != nil {
		return nil, err
	}
	n := upper.Len()
	return sparse.FromRows(ctx, 2*n, func(_, i int, rows *sparse.Rows) {
		half, shift := upper, int32(n)
		if i >= n {
			half, shift = lower, 0
		}
		for j, value := range half.Row(i % n) {
			rows.Add(j+shift, value)
		}
	})
}

// settle alternates cheap sweeps with Newton steps until the error is within
// goal, or has long stopped falling.
func (b *balancer) settle(ctx context.Context, goal float64) error {
	const patience = 100
	err := b.evaluate(ctx, b.logScale)
	best := math.Inf(1)
	for stalled := 0; err == nil && b.error > goal; stalled++ {
		if b.error < best/2 {
			best, stalled = b.error, 0
		}
		if stalled > patience || stalled > patience/4 && b.error < balancePromise/2 {
			break
		}
		if err = b.sweep(ctx, goal); err == nil && b.error > goal {
			err = b.newton(ctx, goal)
		}
		b.gauge.note(b.error)
	}
	return err
}

// evaluate finds the matrix, its sums and its error at the given scales.
func (b *balancer) evaluate(ctx context.Context, logScale []float64) (err error) {
	const least, most = -60, 200 // exponents: too small to count, and too large to be near an answer
	tier := simd.Best()
	b.scaled, err = b.logWeights.Refill(ctx, func(block *sparse.Block, exponents []float64) {
		for e := range exponents {
			exponents[e] = math.Inf(-1)
		}
		for i := block.Lo; i < block.Hi; i++ {
			for e, end := block.Span(i); e < end; e += sparse.Lanes {
				exponent := b.power*(block.Value[e]+logOffset) + (logScale[i] + logScale[block.Index[e]])
				if block.Value[e] != 0 && exponent > least {
					exponents[e] = min(exponent, most)
				}
			}
		}
		tier.Exp(exponents, 1)
	})
	if err != nil {
		return err
	}
	return b.measure(ctx, sparse.Filled(len(logScale), 1))
}

// measure finds the sums and the error of the matrix under a further scale.
func (b *balancer) measure(ctx context.Context, scale []float64) error {
	worst, err := sparse.Gather(ctx, b.scaled, func(block *sparse.Block) (worst float64) {
		block.MultiplyPrecisely(b.sums, scale)
		for i := block.Lo; i < block.Hi; i++ {
			b.sums[i] *= scale[i]
			worst = max(worst, math.Abs(b.sums[i]-1))
		}
		return worst
	})
	b.error = floats.Max(worst)
	return err
}

// sweep divides each scale by the root of its sum, for as long as that works
// well. This symmetric form of Sinkhorn's iteration (Knight, Ruiz and Uçar 2014)
// is not slowed by a bottleneck in an undirected graph.
func (b *balancer) sweep(ctx context.Context, goal float64) error {
	const stretch = 8
	scale := sparse.Filled(len(b.sums), 1)
	for before := math.Inf(1); b.error > goal/2 && b.error < before/8; {
		before = b.error
		for range stretch {
			for i, sum := range b.sums {
				scale[i] /= math.Sqrt(max(sum, 1e-6))
			}
			if err := b.measure(ctx, scale); err != nil {
				return err
			}
		}
		b.gauge.note(b.error)
	}
	for i, factor := range scale {
		b.logScale[i] += math.Log(factor)
	}
	return b.evaluate(ctx, b.logScale)
}
