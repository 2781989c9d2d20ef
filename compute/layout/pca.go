package layout

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
)

// plane is a centre and the two orthonormal directions of most variance about it.
type plane struct {
	centre    []float64
	axes      [2][]float64
	explained float64
}

// sample is some rows, less their mean and scaled so that the largest value is near 1.
type sample struct {
	rows, cols int
	values     []float64
	centre     []float64
}

// takeSample takes every row of a small table. Of a large one it takes a row
// from each of equal stretches, at random so that no period in the file shows.
func takeSample(ctx context.Context, table rowSource) (*sample, error) {
	const wantedValues, leastRows, mostRows = 1 << 21, 128, 1 << 14
	n, cols := table.Rows, table.Cols
	s := &sample{rows: min(n, max(wantedValues/cols, leastRows), mostRows), cols: cols, centre: make([]float64, cols)}
	if err := memory.CheckVectors("PCA", cols, s.rows); err != nil {
		return nil, err
	}
	s.values = make([]float64, s.rows*cols)
	origin := slices.Clone(table.row(0, make([]float64, cols)))
	err := parallel.For(ctx, s.rows, valuesPerPiece/cols+1, func(_, lo, hi int) {
		random := rand.New(rand.NewPCG(uint64(lo), 0))
		for r := lo; r < hi; r++ {
			first, end := r*n/s.rows, (r+1)*n/s.rows
			floats.SubTo(s.row(r), table.row(first+random.IntN(end-first), s.row(r)), origin)
		}
	})
	if err != nil {
		return nil, err
	}
	for r := range s.rows {
		floats.AddScaled(s.centre, 1/float64(s.rows), s.row(r))
	}
	largest := 1e-300
	for r := range s.rows {
		floats.Sub(s.row(r), s.centre)
		for _, value := range s.row(r) {
			if size := math.Abs(value); size > largest {
				largest = size
			}
		}
	}
	floats.Scale(1/largest, s.values)
	floats.Add(s.centre, origin)
	return s, nil
}

func (s *sample) row(r int) []float64 { return s.values[r*s.cols : (r+1)*s.cols] }

// scatter returns XᵀX times each of two vectors, reading the sample once.
func (s *sample) scatter(ctx context.Context, vectors [][]float64) ([][]float64, error) {
	chunk := max(valuesPerPiece/s.cols, s.rows/8) + 1
	parts := make([][][]float64, (s.rows+chunk-1)/chunk)
	err := parallel.For(ctx, s.rows, chunk, func(_, lo, hi int) {
		part := [][]float64{make([]float64, s.cols), make([]float64, s.cols)}
		for r := lo; r < hi; r++ {
			for v, vector := range vectors {
				floats.AddScaled(part[v], floats.Dot(s.row(r), vector), s.row(r))
			}
		}
		parts[lo/chunk] = part
	})
	if err != nil {
		return nil, err
	}
	for _, part := range parts[1:] {
		floats.Add(parts[0][0], part[0])
		floats.Add(parts[0][1], part[1])
	}
	return parts[0][:len(vectors)], nil
}

// fitPlane finds the leading eigenvectors of XᵀX by block Lanczos, two vectors
// at a time so that equal variances are both found. It never forms XᵀX.
func fitPlane(ctx context.Context, table rowSource) (*plane, error) {
	const mostVectors, settled = 32, 1e-7
	s, err := takeSample(ctx, table)
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(1, 2))
	noise := func() []float64 {
		vector := make([]float64, s.cols)
		for j := range vector {
			vector[j] = random.NormFloat64()
		}
		return vector
	}
	var basis, images [][]float64
	var weights mat.Dense
	variance, size := 0.0, min(mostVectors, s.cols)
	for next := [][]float64{noise(), noise()}; len(basis) < size; {
		known := len(basis)
		for _, vector := range next[:min(len(next), size-known)] {
			for vector = slices.Clone(vector); !orthonormalise(vector, basis); {
				vector = noise()
			}
			basis = append(basis, vector)
		}
		if next, err = s.scatter(ctx, basis[known:]); err != nil {
			return nil, err
		}
		images = append(images, next...)
		before := variance
		if variance = ritz(&weights, basis, images); variance-before <= settled*variance {
			break
		}
	}
	p := &plane{centre: s.centre}
	if total := floats.Dot(s.values, s.values); total > 0 {
		p.explained = min(variance/total, 1)
	}
	for a := range p.axes {
		axis := make([]float64, s.cols)
		for b := 0; b < len(basis) && !weights.IsEmpty(); b++ {
			floats.AddScaled(axis, weights.At(b, len(basis)-1-a), basis[b])
		}
		if floats.Max(axis) < -floats.Min(axis) { // the largest loading is positive
			floats.Scale(-1, axis)
		}
		p.axes[a] = axis
	}
	return p, nil
}

// orthonormalise makes vector a unit vector at right angles to the basis, and
// reports whether enough of it was left for that.
func orthonormalise(vector []float64, basis [][]float64) bool {
	before := floats.Norm(vector, 2)
	for range 2 { // the second pass removes the rounding of the first
		for _, b := range basis {
			floats.AddScaled(vector, -floats.Dot(vector, b), b)
		}
	}
	length := floats.Norm(vector, 2)
	floats.Scale(1/length, vector)
	return length > 1e-12*before && length > 1e-200
}

// ritz sets weights to the eigenvectors within the basis, by ascending
// eigenvalue, and returns the sum of the two largest eigenvalues.
func ritz(weights *mat.Dense, basis, images [][]float64) float64 {
	size := len(basis)
	small := mat.NewSymDense(size, nil)
	for a := range size {
		for b := a; b < size; b++ {
			small.SetSym(a, b, floats.Dot(basis[a], images[b]))
		}
	}
	var eigen mat.EigenSym
	weights.Reset()
	if math.IsNaN(small.Trace()) || !eigen.Factorize(small, true) {
		return 0
	}
	eigen.VectorsTo(weights)
	values := eigen.Values(nil)
	return values[size-1] + values[size-2]
}
