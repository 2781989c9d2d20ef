package plot

import (
	"math"
	"slices"
)

// Viewport is the part of a map in view. The zero value shows all of it. It is
// relative to the map's extent, so it keeps its meaning while a layout settles.
type Viewport struct {
	Zoom int     // each step magnifies by √2
	X, Y float64 // the centre's offset, in shares of the extent
}

// Limits of Viewport.Zoom.
const (
	MinZoom = -24
	MaxZoom = 60
)

// Magnification is how many times larger things look than when all is in view.
func (v Viewport) Magnification() float64 { return math.Exp2(float64(v.Zoom) / 2) }

// Zoomed is so many steps closer. Arriving at 0 shows the whole map again, wherever it was panned to.
func (v Viewport) Zoomed(steps int) Viewport {
	if v.Zoom = min(max(v.Zoom+steps, MinZoom), MaxZoom); v.Zoom == 0 {
		return Viewport{}
	}
	return v
}

// Extent is the box that a map is fitted to.
type Extent struct{ X, Y Axis }

// ExtentOf holds every point but those so far out that they would squeeze the rest into a corner.
func ExtentOf(xs, ys []float64) Extent {
	x, y := core(xs), core(ys)
	reach := 2 * max(x.Max-x.Min, y.Max-y.Min)
	if reach == 0 {
		reach = math.Inf(1)
	}
	return Extent{x.grown(xs, reach), y.grown(ys, reach)}
}

// core is the range of the middle nine tenths of a sample.
func core(values []float64) Axis {
	var sample []float64
	for i := 0; i < len(values); i += 1 + len(values)/512 {
		sample = append(sample, values[i])
	}
	slices.Sort(sample)
	return Axis{Min: sample[len(sample)/20], Max: sample[len(sample)-1-len(sample)/20]}
}

func (a Axis) grown(values []float64, reach float64) Axis {
	low, high := a.Min-reach, a.Max+reach
	for _, v := range values {
		if v < a.Min && v >= low {
			a.Min = v
		} else if v > a.Max && v <= high {
			a.Max = v
		}
	}
	return a
}

// size is never 0, so that points on a line, or all in one place, still have a scale.
func (e Extent) size() (width, height float64) {
	width, height = e.X.Max-e.X.Min, e.Y.Max-e.Y.Min
	least := max(width, height) / 100
	if least == 0 {
		least = max(math.Abs(e.X.Max), math.Abs(e.Y.Max), 1)
	}
	return max(width, least), max(height, least)
}

// Axes is what a viewport shows of the extent in so many cells. A unit
// is as long across as it is up.
func (e Extent) Axes(v Viewport, columns, rows int) (x, y Axis) {
	width, height := e.size()
	centreX, centreY := e.X.Value(0.5)+v.X*width, e.Y.Value(0.5)+v.Y*height
	across, down := float64(max(columns, 1)*dotsAcross), float64(max(rows, 1)*dotsDown)
	perDot := max(width/across, height/down)
	width, height = perDot*across, perDot*down
	half := 0.54 / v.Magnification()
	return Axis{Min: centreX - half*width, Max: centreX + half*width}, Axis{Min: centreY - half*height, Max: centreY + half*height}
}

// Centred is the viewport moved so that a position is in the middle.
func (e Extent) Centred(v Viewport, x, y float64) Viewport {
	width, height := e.size()
	// Rounding far below a dot keeps the offsets short enough to write on a command line.
	grain := math.Pow10(4 + max(v.Zoom, 0)/6)
	v.X, v.Y = math.Round((x-e.X.Value(0.5))/width*grain)/grain, math.Round((y-e.Y.Value(0.5))/height*grain)/grain
	return v
}
