package rank

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"knnrank/compute/internal/solve"
)

// newton takes one step on the convex function ½·Σ scaled − Σ logScale, whose
// gradient is sums − 1, and shortens it until it does not overshoot.
func (b *balancer) newton(ctx context.Context, goal float64) error {
	const mostHalvings, leastRadius, mostRadius = 12, 0.5, 1e6
	direction, err := b.direction(ctx, goal)
	if err != nil {
		return err
	}
	slope := func() (total float64) {
		for i, sum := range b.sums {
			total += (sum - 1) * direction[i]
		}
		return total
	}
	start, trial := slope(), make([]float64, len(direction))
	for halvings := 0; halvings <= mostHalvings && start < 0; halvings++ {
		if err := b.evaluate(ctx, floats.AddScaledTo(trial, b.logScale, math.Ldexp(1, -halvings), direction)); err != nil {
			return err
		}
		if slope() <= -start/2 {
			b.logScale, b.radius = trial, min(max(math.Ldexp(b.radius, 1-2*halvings), leastRadius), mostRadius)
			return nil
		}
	}
	b.radius = leastRadius
	return b.evaluate(ctx, b.logScale)
}

// direction solves (diag(sums) + damping·scaled)·d = 1 − sums, roughly. The
// Hessian has damping 1; a little less keeps d within about the radius.
func (b *balancer) direction(ctx context.Context, goal float64) ([]float64, error) {
	size := len(b.sums)
	share, r, x := make([]float64, size), make([]float64, size), make([]float64, size)
	for i, sum := range b.sums {
		share[i], r[i] = 1/max(sum, 1e-6), 1-sum
	}
	damping := 1 / (1 + min(b.error, 1)/b.radius)
	accuracy := min(max(b.error, goal/b.error/10), 0.05)
	if !b.stiff {
		left, target := slices.Clone(r), accuracy*floats.Norm(r, 1)
		system := solve.System{Into: b.scaled, Share: share, Damping: -damping}
		if err := system.ConjugateGradients(ctx, x, left, solve.Goal{Residual: target, Patience: 3 * multigridCost}); err != nil {
			return nil, err
		}
		if b.stiff = !(floats.Norm(left, 1) <= target); !b.stiff {
			return floats.MulTo(x, x, share), nil
		}
	}
	// With the signs of one side turned over, the two-sided system is a random walk's.
	system, rest := solve.System{Into: b.scaled, Share: share, Damping: damping}, b.sums
	if !b.twoSided {
		var err error
		if system.Into, err = twoSided(ctx, b.scaled, b.scaled); err != nil {
			return nil, err
		}
		system.Share, rest, r = slices.Repeat(share, 2), slices.Repeat(rest, 2), slices.Repeat(r, 2)
	}
	half := len(r) / 2
	floats.Scale(-1, r[half:])
	multigrid, err := solve.NewMultigrid(ctx, system, rest)
	if err != nil {
		return nil, err
	}
	x = make([]float64, len(r))
	err = multigrid.Solve(ctx, x, r, solve.Goal{Residual: max(accuracy, 1e-3) * floats.Norm(r, 1), Patience: 100})
	floats.Scale(-1, x[half:])
	if !b.twoSided {
		floats.Add(x[:half], x[half:])
		floats.Scale(0.5, x)
	}
	return floats.MulTo(x[:size], x[:size], share), err
}
