package rank

import "math"

// gauge turns a falling error into a share of the work done, which never goes back.
type gauge struct {
	report             func(float64) // may be nil
	goal, first, share float64
}

// note takes the error to fall by the same factor in each unit of time.
func (g *gauge) note(err float64) {
	if g.first == 0 {
		g.first = err
	}
	if share := min(math.Log(g.first/err)/math.Log(g.first/g.goal), 1); share > g.share && g.report != nil {
		g.share = share
		g.report(share)
	}
}
