// Package knn finds each point's nearest neighbours.
package knn

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"knnrank/compute/internal/parallel"
	"knnrank/compute/matrix"
)

// Method names a way to search.
type Method string

// The methods.
const (
	Auto    Method = "auto"
	Exact   Method = "exact"
	Descent Method = "descent"
)

// MaxK is the most neighbours that a search finds.
const MaxK = 1024

// RowError reports a row that the metric cannot measure.
type RowError struct {
	Row    int
	Reason string
}

func (e *RowError) Error() string { return fmt.Sprintf("row %d: %s", e.Row, e.Reason) }

// Space is a set of points under a metric.
type Space struct {
	points      matrix.Dense
	metric      Metric
	shift, norm []float64
}

// NewSpace checks that the metric can measure every row.
func NewSpace(ctx context.Context, points matrix.Dense, metric Metric) (*Space, error) {
	metric, err := ParseMetric(string(metric))
	if err != nil {
		return nil, err
	}
	if metric == Haversine && points.Cols != 2 {
		return nil, fmt.Errorf("haversine needs 2 columns, latitude and longitude, not %d", points.Cols)
	}
	s := &Space{points, metric, make([]float64, points.Rows), make([]float64, points.Rows)}
	scratch := make([]float64, points.Cols)
	for i := range points.Rows {
		row := points.Row(i, scratch)
		var sum, squares float64
		for _, x := range row {
			sum += x
		}
		if metric == Correlation {
			s.shift[i] = sum / float64(len(row))
		}
		for _, x := range row {
			squares += (x - s.shift[i]) * (x - s.shift[i])
		}
		s.norm[i] = math.Sqrt(squares)
		switch {
		case metric == Hellinger && (slices.Min(row) < 0 || sum == 0):
			return nil, &RowError{i, "hellinger cannot measure a row that is all zeros or has a negative value"}
		case metric == Hellinger:
			s.norm[i] = sum
		case (metric == Cosine || metric == Correlation) && squares == 0:
			return nil, &RowError{i, string(metric) + " cannot measure a row without a direction"}
		case metric == Haversine && (math.Abs(row[0]) > 1.5708 || math.Abs(row[1]) > 6.2832):
			return nil, &RowError{i, "haversine needs radians, not degrees"}
		}
	}
	return s, ctx.Err()
}

// Len is the number of points.
func (s *Space) Len() int { return s.points.Rows }

// Bytes is the memory held beyond the points.
func (s *Space) Bytes() int64 { return 16 * int64(len(s.norm)) }

// Squared is the squared distance between two rows.
func (s *Space) Squared(i, j int) float64 {
	if s.metric == Haversine {
		p := s.points
		a, b := math.Sin((p.At(i, 0)-p.At(j, 0))/2), math.Sin((p.At(i, 1)-p.At(j, 1))/2)
		angle := 2 * math.Asin(math.Sqrt(min(1, a*a+math.Cos(p.At(i, 0))*math.Cos(p.At(j, 0))*b*b)))
		return angle * angle
	}
	var sum, total float64
	for c := range s.points.Cols {
		x, y := s.points.At(i, c), s.points.At(j, c)
		switch s.metric {
		case Cosine, Correlation:
			x, y = (x-s.shift[i])/s.norm[i], (y-s.shift[j])/s.norm[j]
		case Hellinger:
			x, y = math.Sqrt(x/s.norm[i]), math.Sqrt(y/s.norm[j])
		case Jaccard:
			x, y = math.Ceil(min(math.Abs(x), 1)), math.Ceil(min(math.Abs(y), 1))
			total += max(x, y)
		case BrayCurtis:
			total += math.Abs(x + y)
		}
		gap := math.Abs(x - y)
		switch {
		case gap == 0:
		case s.metric == Manhattan, s.metric == BrayCurtis, s.metric == Jaccard:
			sum += gap
		case s.metric == Chebyshev:
			sum = max(sum, gap)
		case s.metric == Canberra:
			sum += gap / (math.Abs(x) + math.Abs(y))
		case s.metric == Hamming:
			sum++
		default:
			sum += gap * gap
		}
	}
	switch {
	case sum == 0, s.metric == Euclidean:
		return sum
	case s.metric == Hellinger:
		return sum / 2
	case s.metric == Cosine, s.metric == Correlation:
		sum /= 2
	case s.metric == Hamming:
		sum /= float64(s.points.Cols)
	case s.metric == BrayCurtis, s.metric == Jaccard:
		sum /= total
	}
	return sum * sum
}

// MedianDistance is the square root of the median nonzero squared distance.
func (s *Space) MedianDistance(ctx context.Context, seed uint64) (float64, error) {
	var all []float64
	if n := s.Len(); n <= 2000 {
		for i := range n {
			for j := range i {
				all = append(all, s.Squared(i, j))
			}
		}
	} else {
		random := rand.New(rand.NewPCG(seed, 0))
		for range 200000 {
			all = append(all, s.Squared(random.IntN(n), random.IntN(n)))
		}
	}
	all = slices.DeleteFunc(all, func(d float64) bool { return d == 0 })
	if len(all) == 0 {
		return 1, ctx.Err()
	}
	slices.Sort(all)
	return math.Sqrt(all[len(all)/2]/2 + all[(len(all)-1)/2]/2), ctx.Err()
}

// Nearest returns the m rows nearest to one point, and their squared distances.
func (s *Space) Nearest(ctx context.Context, point, m int) ([]int32, []float64, error) {
	m = min(m, s.Len()-1)
	index, value := make([]int32, 0, m+1), make([]float64, 0, m+1)
	for j := range s.Len() {
		if j == point {
			continue
		}
		d := s.Squared(point, j)
		at, _ := slices.BinarySearchFunc(value, d, func(a, b float64) int { return cmp.Or(cmp.Compare(a, b), -1) })
		if at < m {
			index, value = slices.Insert(index, at, int32(j)), slices.Insert(value, at, d)
			index, value = index[:min(m, len(index))], value[:min(m, len(value))]
		}
	}
	return index, value, ctx.Err()
}

// Width is the number of neighbours searched for when k are wanted.
func Width(k, n int) int {
	width := 16
	for width < k {
		width *= 2
	}
	return min(width, n-1)
}

// AlwaysExact reports whether a search is known beforehand to be exact.
func (s *Space) AlwaysExact(_ int, _ Method) bool { return true }

// SearchBytes estimates the peak memory of a search.
func (s *Space) SearchBytes(k int, _ Method) int64 { return int64(s.Len()) * int64(12*k+8) }

// Options says what to search for.
type Options struct {
	K        int
	Method   Method
	Seed     uint64
	Progress func(fraction float64)
}

// Result is a neighbour graph.
type Result struct {
	Lists matrix.Sparse
	Exact bool
}

// Recall is the share of true neighbours among the first k columns.
func (r *Result) Recall(_ int) float64 { return 1 }

// Search finds the K nearest other rows of every row.
func Search(ctx context.Context, s *Space, o Options) (*Result, error) {
	n, k := s.Len(), o.K
	if k < 1 || k > min(n-1, MaxK) {
		return nil, fmt.Errorf("k must be from 1 to %d, not %d", min(n-1, MaxK), k)
	}
	index, value := make([]int32, n*k), make([]float64, n*k)
	err := parallel.For(ctx, n, 1, func(_, i, _ int) {
		rows, squared, _ := s.Nearest(ctx, i, k)
		copy(index[i*k:], rows)
		copy(value[i*k:], squared)
	})
	if err != nil {
		return nil, err
	}
	return &Result{matrix.Uniform(k, index, value), true}, nil
}

// MeasureRecall compares lists with exact search on a seeded sample of rows.
func (s *Space) MeasureRecall(ctx context.Context, lists matrix.Sparse, seed uint64) (float64, error) {
	hits, total := 0, 0
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(s.Len())[:min(s.Len(), 400)] {
		found, _ := lists.Row(i)
		_, truth, err := s.Nearest(ctx, i, len(found))
		if err != nil {
			return 0, err
		}
		for _, j := range found {
			total++
			if s.Squared(i, int(j)) <= truth[len(truth)-1] {
				hits++
			}
		}
	}
	return float64(hits) / float64(max(total, 1)), nil
}
