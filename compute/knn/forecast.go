package knn

import (
	"slices"

	"knnrank/compute/internal/simd"
)

// forecast is what deeper probing would do for a sample of rows.
type forecast struct {
	cells  *cells
	needs  [][]float64 // the depth at which each row meets each of some true neighbours
	depths [][]float32 // the depth at which each of the first rows visits each cell
}

// plan is a depth to probe to, and how many more cells and rows a row then meets on average.
type plan struct{ depth, visits, rows float64 }

func (p *prober) forecast(t truth, found ranking) (forecast, error) {
	c, step := p.cells, (t.k+simd.Lanes-2)/(simd.Lanes-1)
	f := forecast{c, make([][]float64, len(t.rows)), make([][]float32, min(len(t.rows), 128))}
	return f, p.each(len(t.rows), 8, func(w *worker, lo, hi int) {
		for at := lo; at < hi; at++ {
			rows, want, have := []int32{t.rows[at]}, t.of(at), found.part(at, t.k)
			for place := t.k - 1; place >= 0; place -= step {
				if have.holds(want.rows[place]) || have.radius() == want.squared[place] {
					f.needs[at] = append(f.needs[at], 0)
				} else {
					rows = append(rows, want.rows[place])
				}
			}
			if len(rows) == 1 && at >= len(f.depths) {
				continue
			}
			scores := w.centreScores(c.codes.Table, rows, c)
			depth := func(lane int, cell int32) float64 { return p.depthOf(rows[lane], scores[cell][lane]) }
			for lane := 1; lane < len(rows); lane++ {
				f.needs[at] = append(f.needs[at], min(depth(0, c.home(rows[lane])), depth(lane, c.home(rows[0]))))
			}
			if at < len(f.depths) {
				f.depths[at] = make([]float32, len(c.ids))
				for cell := range f.depths[at] {
					f.depths[at][cell] = float32(depth(0, int32(cell)))
				}
			}
		}
	})
}

// planFor finds the least depth at which the assured recall would be aim.
func (f forecast) planFor(aim float64) plan {
	depths := slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.needs...))))
	recalls := make([]float64, len(f.needs))
	at, _ := slices.BinarySearchFunc(depths, aim, func(depth, aim float64) int {
		for at, needs := range f.needs {
			met := 0
			for _, need := range needs {
				met += one(need <= depth)
			}
			recalls[at] = float64(met) / float64(len(needs))
		}
		_, least := assurance(recalls, 3)
		return one(least >= aim) - one(least < aim)
	})
	p := plan{depth: depths[at] * (1 + 1e-4)}
	for _, depths := range f.depths {
		for cell, depth := range depths {
			if depth > 0 && float64(depth) <= p.depth {
				p.visits, p.rows = p.visits+1, p.rows+float64(len(f.cells.members.of(cell)))
			}
		}
	}
	p.visits, p.rows = p.visits/float64(len(f.depths)), p.rows/float64(len(f.depths))
	return p
}
