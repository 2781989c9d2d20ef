package solve

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/sparse"
)

const (
	smoothing  = 0.8 // the weight of a Jacobi sweep; 1 would not damp an error that alternates
	sweeps     = 2   // before and after each coarse correction
	restart    = 10  // directions that the outer iteration keeps
	leastRest  = 1e-290
	negligible = 1e-40
)

// Multigrid solves the systems on which a walk mixes slowly: long thin graphs,
// nearly closed groups and long cycles. It is aggregation multigrid with
// Krylov acceleration on every level (Notay 2010), so its number of steps
// hardly depends on the damping. It must not be used by two goroutines at once.
type Multigrid struct{ top *level }

type level struct {
	System
	relax   []float64 // the Jacobi step per unit of residual
	groupOf []int32   // per point, its aggregate, or leftOut
	spread  []float64 // per point, its part of its aggregate
	coarse  *level    // nil if smoothing solves this level

	weight []float64 // of the inner product in which A is self-adjoint; nil if none is safe to use

	x, r          []float64 // a coarse level's problem
	shared, image []float64
	directions    []direction
}

// direction is a step that was tried.
type direction struct {
	step, effect []float64 // the effect is A·step
	probe        []float64 // what later residuals are at right angles to
	inverse      float64   // 1/(probe·effect)
}

// NewMultigrid builds the levels, for a Damping below 1. If Into is symmetric,
// rest is the undamped walk's steady state, at any scale. Otherwise it is nil.
func NewMultigrid(ctx context.Context, s System, rest []float64) (*Multigrid, error) {
	// Three vectors for each kept direction, a dozen for the top level, and as much again for the coarse ones.
	const bytesPerPoint, bytesPerEntry = 8 * (3*restart + 24), 12
	if err := memory.Check("the multigrid solver", bytesPerPoint*int64(len(s.Share))+bytesPerEntry*int64(s.Into.Entries())); err != nil {
		return nil, err
	}
	known, even := rest != nil, Even(rest)
	if !known {
		rest = sparse.Filled(len(s.Share), 1)
	}
	scaled, leak, largest := make([]float64, len(rest)), sparse.Filled(len(rest), 1-s.Damping), floats.Max(rest)
	for i := range rest {
		if scaled[i] = max(rest[i]/largest, leastRest); s.Share[i] == 0 {
			scaled[i], leak[i] = 1, 1
		}
	}
	top := newLevel(s, restart)
	// A level takes two steps per visit only while the work still shrinks from level to level.
	allowance := float64(s.Into.Entries() + len(rest))
	for l := top; ; l = l.coarse {
		if !known {
			l.settle(ctx, scaled, leak)
		}
		if even {
			l.weight = floats.DivTo(make([]float64, len(scaled)), sparse.Filled(len(scaled), 1), scaled)
		}
		groups, err := l.group(ctx, scaled, leak)
		if err != nil {
			return nil, err
		}
		if groups == 0 || groups == len(scaled) {
			return &Multigrid{top}, nil
		}
		var coarse System
		if coarse, scaled, leak, err = l.coarsen(ctx, groups, scaled, leak); err != nil {
			return nil, err
		}
		steps := 1
		if allowance *= 0.8; 2*float64(coarse.Into.Entries()+groups+64) <= allowance {
			steps, allowance = 2, allowance/2
		}
		l.coarse = newLevel(coarse, steps)
		vectors(groups, &l.coarse.x, &l.coarse.r)
	}
}

func newLevel(s System, steps int) *level {
	l := &level{System: s, directions: make([]direction, steps)}
	l.relax = sparse.Filled(len(s.Share), smoothing)
	vectors(len(s.Share), &l.shared, &l.image)
	return l
}

// Solve adds A⁻¹r to x, and overwrites r.
func (m *Multigrid) Solve(ctx context.Context, x, r []float64, goal Goal) error {
	for pace, step := (pace{Goal: goal}), 0; ; step++ {
		residual := m.top.improve(ctx, x, r, step%restart)
		if ctx.Err() != nil || pace.done(residual) {
			return ctx.Err()
		}
	}
}

// pass is one loop over the level. After a cancellation it does nothing, and Solve notices.
func (l *level) pass(ctx context.Context, body func(b *sparse.Block, lo, hi int) sparse.Sums) sparse.Sums {
	sums, _ := l.Into.Reduce(ctx, func(b *sparse.Block) sparse.Sums { return body(b, b.Lo, b.Hi) })
	return sums
}

// improve moves x along a new direction, conjugate to the kept ones, and
// returns the L1 norm of r. It is a step of flexible conjugate gradients if the
// level has a weight, and otherwise of generalised conjugate residuals.
func (l *level) improve(ctx context.Context, x, r []float64, kept int) float64 {
	d := &l.directions[kept]
	if d.step == nil {
		vectors(len(x), &d.step, &d.effect)
		if d.probe = d.effect; l.weight != nil {
			vectors(len(x), &d.probe)
		}
	}
	l.cycle(ctx, d.step, r)
	var overlap float64
	var sums sparse.Sums
	for k := 0; k <= kept; k++ {
		sums = l.pass(ctx, func(b *sparse.Block, lo, hi int) sparse.Sums {
			if k == 0 {
				l.apply(b, d.effect, d.step, l.shared)
			} else {
				floats.AddScaled(d.step[lo:hi], -overlap, l.directions[k-1].step[lo:hi])
				floats.AddScaled(d.effect[lo:hi], -overlap, l.directions[k-1].effect[lo:hi])
			}
			if k < kept {
				return sparse.Sums{floats.Dot(d.effect[lo:hi], l.directions[k].probe[lo:hi])}
			}
			if l.weight != nil {
				floats.MulTo(d.probe[lo:hi], d.step[lo:hi], l.weight[lo:hi])
			}
			return sparse.Sums{floats.Dot(d.probe[lo:hi], d.effect[lo:hi]), floats.Dot(d.probe[lo:hi], r[lo:hi])}
		})
		overlap = sums[0] * l.directions[k].inverse
	}
	if d.inverse = 0; sums[0] > 1e-300 {
		d.inverse = 1 / sums[0]
	}
	return l.pass(ctx, func(_ *sparse.Block, lo, hi int) sparse.Sums {
		floats.AddScaled(x[lo:hi], sums[1]*d.inverse, d.step[lo:hi])
		floats.AddScaled(r[lo:hi], -sums[1]*d.inverse, d.effect[lo:hi])
		return sparse.Sums{floats.Norm(r[lo:hi], 1)}
	})[0]
}

// cycle sets x to a rough A⁻¹r, and l.shared to Share∘x.
func (l *level) cycle(ctx context.Context, x, r []float64) {
	l.pass(ctx, func(_ *sparse.Block, lo, hi int) sparse.Sums {
		floats.MulTo(l.shared[lo:hi], floats.MulTo(x[lo:hi], r[lo:hi], l.relax[lo:hi]), l.Share[lo:hi])
		return sparse.Sums{}
	})
	for range sweeps - 1 {
		l.smooth(ctx, x, r)
	}
	if l.coarse != nil {
		l.correct(ctx, x, r)
	}
	for range sweeps {
		l.smooth(ctx, x, r)
	}
}

// smooth is one Jacobi sweep.
func (l *level) smooth(ctx context.Context, x, r []float64) {
	l.pass(ctx, func(b *sparse.Block, lo, hi int) sparse.Sums {
		b.Multiply(l.image, l.shared)
		image, r, relax, share := l.image[lo:hi], r[lo:hi], l.relax[lo:hi], l.Share[lo:hi]
		for i, value := range x[lo:hi] {
			value += relax[i] * (r[i] - value + l.Damping*image[i])
			x[lo+i], image[i] = value, value*share[i]
		}
		return sparse.Sums{}
	})
	l.shared, l.image = l.image, l.shared
}

// correct adds the coarse level's answer to what x leaves of r.
func (l *level) correct(ctx context.Context, x, r []float64) {
	c := l.coarse
	l.pass(ctx, func(b *sparse.Block, _, _ int) sparse.Sums {
		l.apply(b, l.image, x, l.shared)
		return sparse.Sums{}
	})
	clear(c.x)
	clear(c.r)
	for i, g := range l.groupOf {
		if g >= 0 {
			c.r[g] += r[i] - l.image[i]
		}
	}
	if len(c.directions) == 1 {
		c.cycle(ctx, c.x, c.r)
	} else {
		c.improve(ctx, c.x, c.r, 0)
		c.improve(ctx, c.x, c.r, 1)
	}
	floats.Mul(c.x, c.Share)
	l.pass(ctx, func(_ *sparse.Block, lo, hi int) sparse.Sums {
		for i := lo; i < hi; i++ {
			if g := l.groupOf[i]; g >= 0 {
				x[i] += l.spread[i] * c.x[g]
				l.shared[i] = x[i] * l.Share[i]
			}
		}
		return sparse.Sums{}
	})
}
