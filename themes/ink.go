package themes

// Ink is a colour's role. Views draw in inks, and a theme says what they look like.
type Ink uint8

// The roles. Paper and Highlight are backgrounds.
const (
	Paper Ink = iota
	Highlight
	Text
	Muted
	Faint
	Border
	Accent
	Degree
	PageRank
	Sinkhorn
	Selected
	Neighbour
	Good
	Warning
	Error

	firstRamp
	firstEdge     = firstRamp + rampSteps
	firstCategory = firstEdge + edgeSteps
	inks          = firstCategory + Categories
)

const (
	rampSteps = 24
	edgeSteps = 8
	// Categories is how many labels get a colour of their own.
	Categories = 10
)

// Ramp is the ink for a value, from low at 0 to high at 1.
func Ramp(t float64) Ink { return firstRamp + stepOf(t, rampSteps) }

// Edge is the ink for an edge, from weightless at 0 to the heaviest at 1.
func Edge(t float64) Ink { return firstEdge + stepOf(t, edgeSteps) }

// Category is the ink for a label's number.
func Category(label int) Ink { return firstCategory + Ink(label%Categories) }

func stepOf(t float64, steps int) Ink {
	if !(t > 0) { // NaN too
		return 0
	}
	return Ink(min(int(min(t, 1)*float64(steps)), steps-1))
}
