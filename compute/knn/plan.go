package knn

import "knnrank/compute/internal/simd"

// Costs are in cycles for each row.

// fewDims is the most dimensions at which a tree is sure to beat descent.
const fewDims = 6

func allPairsCost(n int, pair float64) float64 { return float64(n) / 2 * pair }

// measureCost is what one distance takes in float64, which is mostly waiting for memory.
func measureCost(dims int) float64 { return float64(2*dims + 150) }

// descentCost is what approximate search takes on easy data, beyond the upkeep that every method has.
func descentCost(width int, pair float64) float64 {
	return float64(float64(4000+60*width)*pair) + float64(8000+400*width)
}

// roundCost is what a round of NN-descent takes: mostly gathering rows, and offering what lists hold already.
func roundCost(c *codes) float64 {
	return float64(40*c.RowBytes()+20000) + float64(1400*c.pair)
}

// AlwaysExact reports whether Search is known beforehand to give the exact
// graph. The answer depends on k only through Width.
func (s *Space) AlwaysExact(k int, method Method) bool {
	return s.exactFor(s.Len(), Width(k, s.Len()), method)
}

func (s *Space) exactFor(n, width int, method Method) bool {
	if method == Exact || method == Descent {
		return method == Exact
	}
	pair := pairCost(byteOp(s.rule.fold), s.dims)
	return s.boxable() && s.dims <= fewDims || allPairsCost(n, pair) <= descentCost(width, pair)
}

// usefulTree returns a k-d tree if searching it is the best plan.
func (j *job) usefulTree(method Method, exact bool) (*tree, error) {
	n := len(j.rows)
	if method == Descent || !j.boxable() || n < 8*simd.Lanes || j.dims > 3 && n < 4096 {
		return nil, nil
	}
	columns, share := j.widest()
	if share < 0.5 && j.codes.op == byteOp(j.rule.fold) {
		return nil, nil
	}
	t, err := j.newTree(columns)
	if err != nil || j.dims <= 3 {
		return t, err
	}
	pair := j.codes.pair
	rival := allPairsCost(n, pair) + float64(200*j.width) // its lists change more often
	if !exact {
		rival = min(rival, 2*descentCost(j.width, pair))
	}
	// A tree stages each row for one panel only, and tests boxes on the way.
	visits := j.visits(t)
	if visits*(float64(1.3*pair)+0.8) > rival {
		t = nil
	}
	return t, j.ctx.Err()
}

// SearchBytes estimates the most memory that Search takes beyond the space, its result included.
func (s *Space) SearchBytes(k int, method Method) int64 {
	const bookkeeping = 48
	width := Width(k, s.Len())
	perRow := bookkeeping + 12*k
	if op := byteOp(s.rule.fold); op != s.rule.fold && s.dims > 4 {
		perRow += s.dims
	} else {
		perRow += 4 * s.dims
	}
	switch {
	case method != Descent && s.boxable() && s.dims <= 3:
		perRow += 10 * s.dims
	case s.AlwaysExact(k, method):
		perRow += 8*(2*k+8) + 10*min(s.dims, treeAxes)
	default:
		perRow += 12*(width-k) + 8*(width+width/4) + 8*joinWidth + 10*min(s.dims, treeAxes)
		if s.rule.fold != simd.Squares || s.rule.ratio {
			perRow += s.dims
		}
	}
	return int64(s.Len()) * int64(perRow)
}
