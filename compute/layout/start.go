package layout

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"knnrank/compute/graph"
	"knnrank/compute/internal/sparse"
	"knnrank/compute/matrix"
)

// startingPositions centres and scales a map by its medians, and draws far
// points in, so that one outlier does not squeeze the rest into a dot. A little
// noise parts points that coincide or lie on a line.
func startingPositions(start *Map, seed uint64) []vector {
	const noise = 0.01
	n := len(start.X)
	midX, midY := sampleMedian(n, func(i int) float64 { return start.X[i] }), sampleMedian(n, func(i int) float64 { return start.Y[i] })
	radius := func(i int) float64 { return math.Hypot(start.X[i]/2-midX/2, start.Y[i]/2-midY/2) }
	unit := sampleMedian(n, radius)
	random, positions := rand.New(rand.NewPCG(seed, 1)), make([]vector, n)
	for i := range positions {
		x, y := noise*random.NormFloat64(), noise*random.NormFloat64()
		if r := radius(i); r > 0 {
			drawnIn := 4 * math.Tanh(r/unit/4)
			x, y = x+drawnIn*((start.X[i]/2-midX/2)/r), y+drawnIn*((start.Y[i]/2-midY/2)/r)
		}
		positions[i] = vector{float32(x), float32(y)}
	}
	return positions
}

func sampleMedian(n int, value func(i int) float64) float64 {
	var values []float64
	for i := 0; i < n; i += n/1024 + 1 {
		values = append(values, value(i))
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// onSpiral returns the place, on a sunflower's spiral, of a thing that has so much area before it.
func onSpiral(turn int, area float64) (x, y float64) {
	const goldenAngle = 2 * math.Pi / (math.Phi * math.Phi)
	sin, cos := math.Sincos(goldenAngle * float64(turn))
	return math.Sqrt(area) * cos, math.Sqrt(area) * sin
}

// spiral spreads n points evenly over a disc.
func spiral(n int) *Map {
	m := newMap(n, KindGraph)
	for i := range n {
		m.X[i], m.Y[i] = onSpiral(i, float64(i))
	}
	return m
}

// sketch is a rough map from the graph alone: the principal components of each
// point's distances, in edges, from a few far-apart pivots (Harel and Koren
// 2002). The components are then set side by side, the largest in the middle.
func sketch(ctx context.Context, g *graph.Graph, seed uint64) (*Map, error) {
	const pivots = 12
	n, store := g.Len(), g.Store()
	hops := matrix.Dense{Rows: n, Cols: pivots, F32: make([]float32, n*pivots)}
	// Per point, the distance to its nearest pivot. The first pivots fall at random.
	remoteness, random := make([]int32, n), rand.New(rand.NewPCG(seed, 2))
	for point := range remoteness {
		remoteness[point] = int32(n) + random.Int32N(1<<30)
	}
	for pivot := range pivots {
		farthest := slices.Repeat([]int32{-1}, g.Components)
		for point, c := range g.Component {
			if farthest[c] < 0 || remoteness[point] > remoteness[store.Point(farthest[c])] {
				farthest[c] = store.Place(int32(point))
			}
		}
		distance, err := hopsFrom(ctx, store.Out, farthest)
		if err != nil {
			return nil, err
		}
		totals := make([]float64, g.Components)
		for point, c := range g.Component {
			totals[c] += float64(distance[store.Place(int32(point))])
		}
		for point, c := range g.Component {
			d := distance[store.Place(int32(point))]
			remoteness[point] = min(remoteness[point], d)
			hops.F32[point*pivots+pivot] = float32(float64(d) - totals[c]/float64(g.ComponentSizes[c]))
		}
	}
	m, err := Project(ctx, hops, false)
	if err != nil {
		return nil, err
	}
	arrange(m, g)
	return m, nil
}

// hopsFrom returns 1 more than each place's distance from the nearest source.
func hopsFrom(ctx context.Context, edges sparse.Matrix, sources []int32) ([]int32, error) {
	distance, queue := make([]int32, edges.Len()), append(make([]int32, 0, edges.Len()), sources...)
	for _, source := range sources {
		distance[source] = 1
	}
	for head := 0; head < len(queue) && len(queue) < len(distance); head++ {
		if head%sparse.BlockRows == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for j := range edges.Row(int(queue[head])) {
			if distance[j] == 0 {
				distance[j], queue = distance[queue[head]]+1, append(queue, j)
			}
		}
	}
	return distance, nil
}

// arrange gives each component, so far centred on the origin, room in proportion to its size.
func arrange(m *Map, g *graph.Graph) {
	type room struct{ x, y, square float64 }
	rooms, taken := make([]room, g.Components), 0.0
	for c, size := range g.ComponentSizes {
		if c > 0 {
			rooms[c].x, rooms[c].y = onSpiral(c, 2*(taken+float64(size)))
		}
		taken += float64(size)
	}
	for point, c := range g.Component {
		rooms[c].square += m.X[point]*m.X[point] + m.Y[point]*m.Y[point]
	}
	for point, c := range g.Component {
		scale := float64(g.ComponentSizes[c]) / 2 / math.Sqrt(rooms[c].square+1e-9)
		m.X[point], m.Y[point] = rooms[c].x+scale*m.X[point], rooms[c].y+scale*m.Y[point]
	}
}
