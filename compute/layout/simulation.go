package layout

import (
	"context"
	"math"

	"knnrank/compute/graph"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/internal/sparse"
)

const (
	pointsPerPiece = 256
	longestStep    = 2    // in units of the kernel's width
	gravityShare   = 0.03 // of the repulsion, on average
	leastStiffness = 0.05 // stands in for the edges of a point that has none nearby
)

type vector struct{ x, y float32 }

// spring is an edge, as seen from one of its ends.
type spring struct {
	other    int32
	strength float32
}

// forces are what acts on one point, before the parts are weighed against each other.
type forces struct {
	pull, push vector
	stiffness  float32 // how fast pull changes as the point moves
}

// simulation moves points, held by place. Every point's step is worked out
// from the same positions, so no order of threads can show in the result.
type simulation struct {
	numbering graph.Numbering
	springs   [][]spring
	position  []vector
	velocity  []vector
	forces    []forces
	field     *field
}

func newSimulation(ctx context.Context, g *graph.Graph, start *Map, seed uint64) (*simulation, error) {
	n, store := g.Len(), g.Store()
	s := &simulation{
		numbering: store.Numbering, springs: make([][]spring, n), position: make([]vector, n),
		velocity: make([]vector, n), forces: make([]forces, n), field: newField(n),
	}
	for point, at := range startingPositions(start, seed) {
		s.position[store.Place(int32(point))] = at
	}
	return s, store.Out.Each(ctx, func(b *sparse.Block) {
		springs := make([]spring, 0, len(b.Index))
		for i := b.Lo; i < b.Hi; i++ {
			for j, weight := range store.Out.Row(i) {
				if int(j) != i && weight > 1e-6 {
					springs = append(springs, spring{j, float32(weight)})
				}
			}
			s.springs[i], springs = springs, springs[len(springs):]
		}
	})
}

// totals are the sums over points that set the strength of the forces.
type totals struct {
	closeness float64 // Σ q over all pairs, where q = 1/(1 + distance²)
	outward   float64 // Σ push·position
	x, y      float64
	square    float64 // Σ |position|²
}

// advance is one epoch. Each point steps by its force over its stiffness, which
// would bring it to rest if the others stood still, and so needs no learning rate.
func (s *simulation) advance(ctx context.Context, attraction, momentum float32) error {
	if err := s.field.update(ctx, s.position); err != nil {
		return err
	}
	parts := make([]totals, (len(s.position)+pointsPerPiece-1)/pointsPerPiece)
	err := parallel.For(ctx, len(s.position), pointsPerPiece, func(_, lo, hi int) { parts[lo/pointsPerPiece] = s.measure(lo, hi) })
	if err != nil {
		return err
	}
	var all totals
	for _, part := range parts {
		all = totals{all.closeness + part.closeness, all.outward + part.outward, all.x + part.x, all.y + part.y, all.square + part.square}
	}
	n := float64(len(s.position))
	centre := vector{float32(all.x / n), float32(all.y / n)}
	repulsion := float32(n/max(all.closeness, 1e-6)) / attraction
	// A weak pull to the centre keeps lone points and small components on the map.
	gravity := repulsion * float32(gravityShare*max(all.outward, 0)/max(all.square, 1e-6))
	// Strong attraction can shrink a small graph without end, and lose its shape to rounding.
	growth := float32(min(max(math.Sqrt(n/max(all.square, 1e-6)), 1), 2))
	return parallel.For(ctx, len(s.position), 32*pointsPerPiece, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			f, at, v := &s.forces[i], s.position[i], s.velocity[i]
			at = vector{at.x - centre.x, at.y - centre.y}
			rate := 1 / (f.stiffness + leastStiffness + gravity)
			v.x = momentum*v.x + rate*(f.pull.x+repulsion*f.push.x-gravity*at.x)
			v.y = momentum*v.y + rate*(f.pull.y+repulsion*f.push.y-gravity*at.y)
			if square := v.x*v.x + v.y*v.y; square > longestStep*longestStep {
				brake := longestStep / float32(math.Sqrt(float64(square)))
				v = vector{v.x * brake, v.y * brake}
			}
			s.velocity[i], s.position[i] = v, vector{(at.x + v.x) * growth, (at.y + v.y) * growth}
		}
	})
}

// measure finds the forces on points lo to hi.
func (s *simulation) measure(lo, hi int) (t totals) {
	for i := lo; i < hi; i++ {
		at, f := s.position[i], &s.forces[i]
		var closeness float32
		f.push, closeness = s.field.at(at)
		t.closeness += float64(closeness)
		t.outward += float64(f.push.x*at.x + f.push.y*at.y)
		t.x, t.y, t.square = t.x+float64(at.x), t.y+float64(at.y), t.square+float64(at.x*at.x+at.y*at.y)
	}
	for i := lo; i < hi; i++ {
		s.forces[i].pull, s.forces[i].stiffness = pull(s.position[i], s.springs[i], s.position)
	}
	return t
}

func pull(at vector, springs []spring, position []vector) (total vector, stiffness float32) {
	for _, edge := range springs {
		other := position[edge.other]
		dx, dy := other.x-at.x, other.y-at.y
		strength := edge.strength / (1 + dx*dx + dy*dy)
		total.x, total.y, stiffness = total.x+strength*dx, total.y+strength*dy, stiffness+strength
	}
	return total, stiffness
}

func (s *simulation) snapshot() *Map {
	m := newMap(len(s.position), KindGraph)
	for point := range m.X {
		at := s.position[s.numbering.Place(int32(point))]
		m.X[point], m.Y[point] = float64(at.x), float64(at.y)
	}
	return m
}
