package solve

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"knnrank/compute/internal/sparse"
)

// ConjugateGradients adds A⁻¹r to x, and overwrites r. Into must be symmetric,
// which makes A self-adjoint in the inner product that Share weights. A point
// whose Share is 0 must have no residual.
//
// This is Chronopoulos and Gear's form, in which the cores meet twice a step.
func (s System) ConjugateGradients(ctx context.Context, x, r []float64, goal Goal) error {
	var shared, image, direction, directionImage []float64
	vectors(len(x), &shared, &image, &direction, &directionImage)
	floats.MulTo(shared, r, s.Share)
	var step, previous float64
	for pace := (pace{Goal: goal}); ; {
		sums, err := s.Into.Reduce(ctx, func(b *sparse.Block) sparse.Sums {
			b.Multiply(image, shared)
			z := shared[b.Lo:b.Hi]
			return sparse.Sums{floats.Dot(z, r[b.Lo:b.Hi]), floats.Dot(z, image[b.Lo:b.Hi])}
		})
		square, curvature, keep := sums[0], sums[0]-s.Damping*sums[1], 0.0
		if previous > 0 {
			keep = square / previous
			curvature -= keep * square / step
		}
		if err != nil || !(curvature > 0) {
			return err
		}
		step, previous = square/curvature, square
		sums, err = s.Into.Reduce(ctx, func(b *sparse.Block) sparse.Sums {
			lo, hi := b.Lo, b.Hi
			x, r, z, w, share := x[lo:hi], r[lo:hi], shared[lo:hi], image[lo:hi], s.Share[lo:hi]
			p, q := direction[lo:hi], directionImage[lo:hi]
			norm, step, damping := 0.0, step, s.Damping
			for i, residual := range r {
				along, change := residual+keep*p[i], residual-damping*w[i]+keep*q[i]
				residual -= step * change
				p[i], q[i], r[i], z[i] = along, change, residual, residual*share[i]
				x[i] += step * along
				norm += math.Abs(residual)
			}
			return sparse.Sums{norm}
		})
		if err != nil || pace.done(sums[0]) {
			return err
		}
	}
}

// Stabilised adds A⁻¹r to x by BiCGSTAB (van der Vorst 1992), and overwrites r.
// It needs no symmetry, but can break down and leave x worse, or not finite.
func (s System) Stabilised(ctx context.Context, x, r []float64, goal Goal) error {
	var shadow, shared, p, v, t []float64
	vectors(len(x), &shadow, &shared, &p, &v, &t)
	for i, residual := range r { // signs alone, so that no point dominates
		shadow[i] = math.Copysign(1, residual)
	}
	var err error
	pass := func(body func(b *sparse.Block, lo, hi int) sparse.Sums) (sums sparse.Sums) {
		if err == nil {
			sums, err = s.Into.Reduce(ctx, func(b *sparse.Block) sparse.Sums { return body(b, b.Lo, b.Hi) })
		}
		return sums
	}
	rho, keep, omega := floats.Dot(shadow, r), 0.0, 0.0
	for pace := (pace{Goal: goal}); ; {
		pass(func(_ *sparse.Block, lo, hi int) sparse.Sums {
			p, v, shared, share := p[lo:hi], v[lo:hi], shared[lo:hi], s.Share[lo:hi]
			for i, residual := range r[lo:hi] {
				p[i] = residual + keep*(p[i]-omega*v[i])
				shared[i] = p[i] * share[i]
			}
			return sparse.Sums{}
		})
		step := rho / pass(func(b *sparse.Block, lo, hi int) sparse.Sums {
			return sparse.Sums{floats.Dot(s.apply(b, v, p, shared), shadow[lo:hi])}
		})[0]
		if !(math.Abs(step) < math.MaxFloat64) {
			return err
		}
		pass(func(_ *sparse.Block, lo, hi int) sparse.Sums {
			floats.AddScaled(x[lo:hi], step, p[lo:hi])
			floats.AddScaled(r[lo:hi], -step, v[lo:hi])
			floats.MulTo(shared[lo:hi], r[lo:hi], s.Share[lo:hi])
			return sparse.Sums{}
		})
		sums := pass(func(b *sparse.Block, lo, hi int) sparse.Sums {
			image := s.apply(b, t, r, shared)
			return sparse.Sums{floats.Dot(image, r[lo:hi]), floats.Dot(image, image)}
		})
		if sums[0] == 0 {
			return err
		}
		omega = sums[0] / sums[1]
		sums = pass(func(_ *sparse.Block, lo, hi int) sparse.Sums {
			r := r[lo:hi]
			floats.AddScaled(x[lo:hi], omega, r)
			floats.AddScaled(r, -omega, t[lo:hi])
			return sparse.Sums{floats.Norm(r, 1), floats.Dot(r, shadow[lo:hi])}
		})
		if err != nil || pace.done(sums[0]) {
			return err
		}
		rho, keep = sums[1], sums[1]/rho*step/omega
	}
}
