package rank

import (
	"context"
	"math"

	"knnrank/compute/graph"
)

// Balanced is the doubly stochastic graph RowScale[i]·W[i][j]·ColumnScale[j].
// The two scales of an undirected graph are equal.
type Balanced struct {
	Graph                 *graph.Graph
	RowScale, ColumnScale []float64
}

// Bytes is the memory that the graph and its scales take.
func (b *Balanced) Bytes() int64 { return b.Graph.Bytes() + 16*int64(len(b.RowScale)) }

// Balance scales g until every row and column sums to 1 within 1e-9. If no
// scaling does that, the error is a *NoScalingError.
func Balance(ctx context.Context, g *graph.Graph, _ func(float64)) (*Balanced, error) {
	if err := checkSupport(ctx, g.Store()); err != nil {
		return nil, err
	}
	s := newSinkhorn(g)
	for s.rows.error = 1; s.error() > 1e-11; {
		if err := s.step(ctx); err != nil {
			return nil, err
		}
	}
	rows, columns := s.rows.logScale(), s.columns.logScale()
	if !g.Directed {
		for i := range rows {
			rows[i] = (rows[i] + columns[i]) / 2
		}
		columns = rows
	}
	balanced, err := g.Reweigh(ctx, func(i, j int32, w float64) float64 { return math.Exp(math.Log(w) + (rows[i] + columns[j])) })
	if err != nil {
		return nil, err
	}
	return &Balanced{balanced, g.Store().ByPoint(saturatedExp(rows)), g.Store().ByPoint(saturatedExp(columns))}, nil
}
