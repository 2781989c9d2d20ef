package simd

import "math"

// Strands is the number of interleaved sums in a fold. It fixes the order of
// the additions, and so the rounding, on every processor. Shorter rows are summed in order.
const Strands = 16

type foldKernel func(a, rows *float64, blocks, cols, count int, out *float64)

// Folder applies one operation to rows of float64.
type Folder struct {
	op     Op
	kernel foldKernel
}

// Folder returns op on this tier.
func (t Tier) Folder(op Op) Folder { return Folder{op, t.foldKernel(op)} }

// Fold sets out[i] to the fold of a with the i-th row of rows.
func (f Folder) Fold(out, a, rows []float64) {
	cols := len(a)
	body := cols &^ (Strands - 1)
	rows = rows[:len(out)*cols]
	switch {
	case body == 0 || len(out) == 0:
		clear(out)
	case f.kernel != nil:
		f.kernel(&a[0], &rows[0], body/Strands, cols, len(out), &out[0])
	default:
		for i := range out {
			out[i] = f.op.foldBlocks(a[:body], rows[i*cols:])
		}
	}
	if body < cols {
		for i, sum := range out {
			out[i] = foldRun(f.op, sum, a[body:], rows[i*cols+body:], 1)
		}
	}
}

// FoldSparse gives the bits that Fold would for two rows of cols values, from
// the ascending columns at which either is not zero and their values there.
func (f Folder) FoldSparse(cols int, columns []int32, a, b []float64) float64 {
	var sums [Strands]float64
	at := 0
	for ; at < len(columns) && int(columns[at]) < cols&^(Strands-1); at++ {
		sum := &sums[columns[at]&(Strands-1)]
		*sum = foldRun(f.op, *sum, a[at:at+1], b[at:], 1)
	}
	return foldRun(f.op, f.op.gather(&sums), a[at:], b[at:], 1)
}

func (op Op) foldBlocks(a, b []float64) float64 {
	var sums [Strands]float64
	b = b[:len(a)]
	for s := 0; s < Strands && op == Squares; s += 4 {
		var s0, s1, s2, s3 float64
		for c := s; c+4 <= len(a); c += Strands {
			x, y := a[c:c+4:c+4], b[c:c+4:c+4]
			d0, d1, d2, d3 := x[0]-y[0], x[1]-y[1], x[2]-y[2], x[3]-y[3]
			s0, s1, s2, s3 = s0+float64(d0*d0), s1+float64(d1*d1), s2+float64(d2*d2), s3+float64(d3*d3)
		}
		sums[s], sums[s+1], sums[s+2], sums[s+3] = s0, s1, s2, s3
	}
	for s := 0; s < Strands && op != Squares; s++ {
		sums[s] = foldRun(op, 0, a[s:], b[s:], Strands)
	}
	return op.gather(&sums)
}

// gather joins the strands by halves, as vector code does.
func (op Op) gather(s *[Strands]float64) float64 {
	if op == Largest {
		return max(s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7], s[8], s[9], s[10], s[11], s[12], s[13], s[14], s[15])
	}
	quarter := func(i int) float64 { return (s[i] + s[i+8]) + (s[i+4] + s[i+12]) }
	return (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
}

// foldRun folds every step-th pair of values into sum, in order. The conversion
// around a product forbids the compiler to fuse it with the addition.
func foldRun[T float32 | float64](op Op, sum T, a, b []T, step int) T {
	b = b[:len(a)]
	switch op {
	case Squares:
		for c := 0; c < len(a); c += step {
			gap := a[c] - b[c]
			sum += T(gap * gap) //nolint:unconvert // it forbids fusing
		}
	case Absolute:
		for c := 0; c < len(a); c += step {
			sum += abs(a[c] - b[c])
		}
	case Largest:
		for c := 0; c < len(a); c += step {
			if gap := abs(a[c] - b[c]); gap > sum {
				sum = gap
			}
		}
	case Canberra:
		for c := 0; c < len(a); c += step {
			if a[c] != b[c] {
				sum += abs(a[c]-b[c]) / (abs(a[c]) + abs(b[c]))
			}
		}
	case Unequal:
		unequal := 0
		for c := 0; c < len(a); c += step {
			if a[c] != b[c] {
				unequal++
			}
		}
		sum += T(unequal)
	default:
		for c := 0; c < len(a); c += step {
			sum += abs(a[c] + b[c])
		}
	}
	return sum
}

func abs[T float32 | float64](x T) T { return T(math.Abs(float64(x))) }
