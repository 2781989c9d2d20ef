// Package solve holds iterative solvers for the linear systems of random walks.
//
// Each solver improves a guess as far as it can, and none promises to get
// there: the caller measures the true residual and decides what to try next.
// None depends on the number of threads.
package solve

import (
	"math"

	"knnrank/compute/internal/sparse"
)

// System is the matrix A with A·x = x − Damping·Into·(Share∘x). The columns of
// Into·diag(Share) are not negative and sum to at most 1.
type System struct {
	Into    sparse.Matrix
	Share   []float64
	Damping float64
}

// apply sets b's rows of y to those of A·x, where shared is Share∘x, and returns them.
func (s System) apply(b *sparse.Block, y, x, shared []float64) []float64 {
	b.Multiply(y, shared)
	y = y[b.Lo:b.Hi]
	for i, value := range x[b.Lo:b.Hi] {
		y[i] = value - s.Damping*y[i]
	}
	return y
}

// Even reports whether conjugate gradients suit a symmetric walk with this
// steady state. They weigh each point by the inverse of its share, so if those
// are too unequal they attend to the lightest points and wreck the rest.
func Even(rest []float64) bool {
	const widestRatio = 1e12
	least, most := math.Inf(1), 0.0
	for _, share := range rest {
		if share > most {
			most = share
		}
		if share > 0 && share < least {
			least = share
		}
	}
	return most > 0 && most/least < widestRatio
}

// Goal says when a solver stops.
type Goal struct {
	Residual float64                // the L1 norm to reach
	Patience int                    // give up when more than so many steps seem to remain
	Report   func(residual float64) // may be nil
}

// pace follows a solver's residuals.
type pace struct {
	Goal
	best []float64 // per step, the least residual so far
}

// done records one step's residual, and reports whether to stop.
func (p *pace) done(residual float64) bool {
	if !(residual > p.Residual) || math.IsInf(residual, 0) {
		return true
	}
	steps := len(p.best)
	if steps > 0 {
		residual = min(residual, p.best[steps-1])
	}
	p.best = append(p.best, residual)
	if p.Report != nil {
		p.Report(residual)
	}
	// The first steps are the fastest, so the rate is that of the latest ones.
	window := max(p.Patience/10, 8)
	if steps < window {
		return false
	}
	rate := math.Log(p.best[steps-window]/residual) / float64(window)
	return math.Log(residual/p.Residual) > rate*float64(p.Patience)
}

func vectors(n int, targets ...*[]float64) {
	for _, target := range targets {
		*target = make([]float64, n)
	}
}
