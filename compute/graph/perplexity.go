package graph

import (
	"math"

	"knnrank/compute/internal/simd"
)

// entropyTolerance leaves room under the promised 1e-8 for rounding.
const entropyTolerance = 1e-10

// equalise replaces one point's squared distances D with probabilities
// proportional to exp(−βD), with β chosen so that their entropy is ln perplexity.
func equalise(row []float64, perplexity float64, tier simd.Tier) {
	if len(row) == 0 {
		return
	}
	least, widest, closest := math.MaxFloat64, 0.0, 0.0
	for _, squared := range row {
		if squared < least {
			least = squared
		}
	}
	for e, squared := range row {
		if row[e] = squared - least; row[e] == 0 || perplexity >= float64(len(row)) {
			row[e] = 0
			closest++
		} else if row[e] > widest {
			widest = row[e]
		}
	}
	if closest >= min(perplexity, float64(len(row))) {
		for e, gap := range row {
			row[e] = 0
			if gap == 0 {
				row[e] = 1 / closest
			}
		}
		return
	}
	// Gaps are measured in units of one near the edge of the effective neighbourhood, so β is near 1.
	unit := row[int(perplexity)]
	if unit == 0 {
		unit = widest
	}
	unit = min(unit, math.MaxFloat64)
	for e, gap := range row {
		row[e] = gap / unit
	}
	var onStack [64]float64
	weights := append(append(onStack[:0], row...), 0, 0, 0)[:(len(row)+3)&^3] // whole vectors
	total := solveEntropy(weights, row, math.Log(perplexity), tier)
	for e := range row {
		row[e] = weights[e] / total
	}
}

// solveEntropy sets weights to exp(−β·gap) at the β that gives the wanted
// entropy, and returns their total. It is Halley's method on ln β, inside a
// bracket that it halves whenever a step would leave it.
func solveEntropy(weights, gaps []float64, entropy float64, tier simd.Tier) (total float64) {
	const widest, mostSteps = 709, 200
	logBeta, low, high, reach := 1.0, -float64(widest), float64(widest), 2.0
	for range mostSteps {
		beta := math.Exp(logBeta)
		var m1, m2, m3 float64 // moments of the energy β·gap
		total = 0
		copy(weights, gaps)
		tier.Exp(weights, -beta)
		for e, gap := range gaps {
			if weight, energy := weights[e], beta*gap; weight > 0 {
				total += weight
				m1 += weight * energy
				m2 += weight * energy * energy
				m3 += weight * energy * energy * energy
			}
		}
		m1, m2, m3 = m1/total, m2/total, m3/total
		excess := math.Log(total) + m1 - entropy
		if math.Abs(excess) < entropyTolerance {
			break
		}
		if excess > 0 {
			low = logBeta
		} else {
			high = logBeta
		}
		// The entropy's slope is −variance, and its curvature skew − 2·variance.
		variance, skew := m2-m1*m1, m3-3*m1*m2+2*m1*m1*m1
		step := excess / variance
		if bend := 1 - step*(skew/variance-2)/2; bend > 0.5 && bend < 2 {
			step /= bend
		}
		if !(math.Abs(step) < reach) {
			step = math.Copysign(reach, excess)
			reach *= 2
		}
		if logBeta += step; logBeta <= low || logBeta >= high {
			logBeta = (low + high) / 2
		}
	}
	return total
}
