package knn

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/simd"
	"knnrank/compute/matrix"
)

// RowError reports a row that the metric cannot measure. Reason does not name
// the row, so that a caller can number it as its source does.
type RowError struct {
	Row    int
	Reason string
}

func (e *RowError) Error() string { return fmt.Sprintf("row %d: %s", e.Row, e.Reason) }

// Space is a set of points under a metric. It is safe for concurrent use.
type Space struct {
	points matrix.Dense
	metric Metric
	rule   rule
	tier   simd.Tier
	dims   int // values in a prepared row
	// Each row's mean and divisor, where its preparation has them. On the
	// sphere, size is the cosine of the latitude.
	mean, size []float64
	warp       func(col int, x float64) float64
	gauges     sync.Pool
}

// NewSpace checks that the metric can measure every row, and returns a
// *RowError for the first that it cannot. The points are not copied.
func NewSpace(ctx context.Context, points matrix.Dense, metric Metric) (*Space, error) {
	metric, err := ParseMetric(string(metric))
	if err != nil {
		return nil, err
	}
	if points.Cols < 1 {
		return nil, errors.New("the points have no columns")
	}
	s := &Space{points: points, metric: metric, rule: metric.rule(points.Cols), tier: simd.Best(), dims: points.Cols}
	if s.rule.prepare == onSphere {
		if points.Cols != 2 {
			return nil, fmt.Errorf("%s needs 2 columns, latitude and longitude, not %d", metric, points.Cols)
		}
		s.dims = 3
	}
	if s.rule.prepare == centredUnit {
		s.mean = make([]float64, points.Rows)
	}
	if s.rule.prepare != asGiven && s.rule.prepare != presence {
		s.size = make([]float64, points.Rows)
	}

	chunk := s.chunk()
	faults, zero := make([]*RowError, points.Rows/chunk+1), make([]float64, points.Cols)
	err = s.measure(ctx, points.Rows, chunk, func(g *gauge, lo, hi int) {
		for i := lo; i < hi; i++ {
			if fault := s.admit(g, i, zero); fault != "" {
				faults[lo/chunk] = &RowError{i, fmt.Sprintf("%s cannot measure %s", metric, fault)}
				return
			}
		}
	})
	if err != nil {
		return nil, err
	}
	for _, fault := range faults {
		if fault != nil {
			return nil, fault
		}
	}
	return s, nil
}

// admit records what row i's preparation needs, or says what is wrong with the row.
func (s *Space) admit(g *gauge, i int, zero []float64) (fault string) {
	const tooLarge = "values this large: the squared distance would overflow"
	row := s.given(i, g.theirs)
	sum := g.fold(s.tier.Folder(simd.Absolute), row, zero)
	if !finite(sum) {
		if slices.ContainsFunc(row, func(x float64) bool { return !finite(x) }) {
			return "a value that is infinite or not a number"
		}
		return tooLarge
	}
	switch s.rule.prepare {
	case asGiven:
		// No two rows are farther apart than twice the farthest is from zero.
		if !finite(2*sum) || sum > 1e70 && !s.rule.ratio && !finite(16*s.rule.squared(g.fold(g.folder, row, zero), 0)) {
			return tooLarge
		}
	case unitLength, centredUnit:
		if sum == 0 {
			return "a row of zeros, which has no direction"
		}
		if s.mean != nil {
			if !slices.ContainsFunc(row, func(x float64) bool { return x != row[0] }) {
				return "a row whose values are all equal"
			}
			for _, x := range row {
				s.mean[i] += x
			}
			s.mean[i] /= float64(len(row))
			s.tier.Divide(g.theirs, row, s.mean[i], 1)
			row = g.theirs
		}
		scale := 1.0
		if sum < 1e-100 || sum > 1e100 { // the squares would leave float64's range
			scale = sum
			s.tier.Divide(g.theirs, row, 0, scale)
			row = g.theirs
		}
		s.size[i] = scale * math.Sqrt(g.fold(g.folder, row, zero))
	case rootShare:
		if slices.ContainsFunc(row, func(x float64) bool { return x < 0 }) {
			return "a negative value"
		}
		if s.size[i] = sum; sum == 0 {
			return "a row of zeros, which has no shares"
		}
	case onSphere:
		const rounding = 1e-4 // of a pole or the date line, in a text file
		if math.Abs(row[0]) > math.Pi/2+rounding || math.Abs(row[1]) > 2*math.Pi+rounding {
			return fmt.Sprintf("latitude %g, longitude %g: it needs radians, not degrees, with latitude first", row[0], row[1])
		}
		s.size[i] = math.Cos(row[0])
	case presence, warped:
	}
	return ""
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Len is the number of points.
func (s *Space) Len() int { return s.points.Rows }

// Bytes is the memory held beyond the points.
func (s *Space) Bytes() int64 { return 8 * int64(len(s.mean)+len(s.size)) }

// Squared is the squared distance between two rows. It has the same bits with
// the rows either way round, on every processor tier, and in a Result.
func (s *Space) Squared(i, j int) float64 {
	g := s.borrowGauge()
	defer s.gauges.Put(g)
	g.from(i)
	return g.to(j)
}

// chunk is a number of rows that takes well under a millisecond to read.
func (s *Space) chunk() int { return 1<<17/(s.dims+32) + 1 }

// measure is parallel.For with a gauge at hand.
func (s *Space) measure(ctx context.Context, n, chunk int, body func(g *gauge, lo, hi int)) error {
	return parallel.For(ctx, n, chunk, func(_, lo, hi int) {
		g := s.borrowGauge()
		defer s.gauges.Put(g)
		body(g, lo, hi)
	})
}

// given returns row i as it was given, in the points' storage or in scratch.
func (s *Space) given(i int, scratch []float64) []float64 {
	cols := s.points.Cols
	if s.points.F32 == nil {
		return s.points.F64[i*cols : (i+1)*cols]
	}
	s.tier.Widen(scratch, s.points.F32[i*cols:(i+1)*cols], 0, 1)
	return scratch[:cols]
}

// prepared returns row i as the metric compares it, in the points' storage or in scratch.
func (s *Space) prepared(i int, scratch []float64) []float64 {
	scratch = scratch[:s.dims]
	switch s.rule.prepare {
	case asGiven:
		return s.given(i, scratch)
	case unitLength, centredUnit, rootShare:
		mean, lo, hi := 0.0, i*s.dims, (i+1)*s.dims
		if s.mean != nil {
			mean = s.mean[i]
		}
		if s.points.F32 != nil {
			s.tier.Widen(scratch, s.points.F32[lo:hi], mean, s.size[i])
		} else {
			s.tier.Divide(scratch, s.points.F64[lo:hi], mean, s.size[i])
		}
		if s.rule.prepare == rootShare {
			s.tier.Root(scratch)
		}
	case presence:
		for c, x := range s.given(i, scratch) {
			scratch[c] = math.Float64frombits(uint64(one(math.Float64bits(x)<<1 != 0)) * math.Float64bits(1))
		}
	case warped:
		for c, x := range s.given(i, scratch) {
			scratch[c] = s.warp(c, x)
		}
	case onSphere:
		row := s.given(i, scratch)
		height := math.Sin(row[0])
		sin, cos := math.Sincos(row[1])
		scratch[0], scratch[1], scratch[2] = s.size[i]*cos, s.size[i]*sin, height
	}
	return scratch
}

// fetch starts to bring rows into the cache.
func (s *Space) fetch(rows []int32) {
	simd.Prefetch(s.points.F32, s.points.Cols, rows)
	simd.Prefetch(s.points.F64, s.points.Cols, rows)
	simd.Prefetch(s.size, 1, rows)
}
