package dataset

import (
	"math"
	"strconv"
)

// A shape draws point i of n into x, and returns its label, if any. Dimensions
// beyond those that the shape needs are noise.
type shape func(r *legacyRandom, i, n int, x []float64) (label string)

// scatter draws x around a centre whose missing coordinates are 0.
func scatter(r *legacyRandom, x []float64, deviation float64, centre ...float64) {
	clear(x)
	copy(x, centre)
	for j, mean := range x {
		x[j] = r.normal(mean, deviation)
	}
}

func twoClusters(r *legacyRandom, i, n int, x []float64) string {
	if i < n/2 {
		scatter(r, x, 0.45, -1.2, 0)
		return "left"
	}
	scatter(r, x, 0.45, 1.2, 0.2)
	return "right"
}

// blobs are equal in size and unequal in density.
func blobs(r *legacyRandom, i, n int, x []float64) string {
	switch 3 * i / n {
	case 0:
		scatter(r, x, 0.25, -2.6, -1)
		return "tight"
	case 1:
		scatter(r, x, 0.5, -1.1, 1.2)
		return "medium"
	}
	scatter(r, x, 0.95, 2, -0.2)
	return "loose"
}

func moons(r *legacyRandom, i, n int, x []float64) string {
	const noise = 0.08
	sin, cos := math.Sincos(math.Pi * r.uniform())
	if i < n/2 {
		scatter(r, x, noise, cos, sin)
		return "upper"
	}
	scatter(r, x, noise, 1-cos, 0.5-sin)
	return "lower"
}

// rings share their points in proportion to their length.
func rings(r *legacyRandom, i, n int, x []float64) string {
	radius, label := 1.0, "outer"
	if i < n/3 {
		radius, label = 0.5, "inner"
	}
	sin, cos := math.Sincos(2 * math.Pi * r.uniform())
	scatter(r, x, 0.045, radius*cos, radius*sin)
	return label
}

// swissRoll is labelled in bands from the inside out. It is narrow enough for its
// principal components to show the spiral.
func swissRoll(r *legacyRandom, _, _ int, x []float64) string {
	const bands, depth = 6, 10
	along := r.uniform()
	angle := 1.5 * math.Pi * (1 + 2*along)
	sin, cos := math.Sincos(angle)
	scatter(r, x, 0.2, angle*cos, angle*sin, depth*r.uniform())
	return "band " + strconv.Itoa(1+int(bands*along))
}

func uniformCube(r *legacyRandom, _, _ int, x []float64) string {
	for j := range x {
		x[j] = r.uniform()
	}
	return ""
}

func gaussianCloud(r *legacyRandom, _, _ int, x []float64) string {
	scatter(r, x, 1)
	return ""
}
