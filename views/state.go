package views

import (
	"image"

	"knnrank/compute"
	"knnrank/views/plot"
)

// Screen is one of the explorer's pages.
type Screen int

// The screens, in the order of their keys.
const (
	Explore Screen = iota
	Compare
	Converge
	Sweep
	Trials
	Health
	Screens // how many there are
)

func (s Screen) String() string {
	return [...]string{"Explore", "Compare", "Converge", "Sweep", "Trials", "Health"}[s]
}

// Colouring is what the colour of a point shows.
type Colouring int

// The colourings.
const (
	ByPageRank Colouring = iota
	ByDegree
	ByLabel
	ByComponent
	ByScale // the factor that balancing gave the point
	Colourings
)

func (c Colouring) String() string {
	return [...]string{"PageRank", "degree", "label", "component", "scale"}[c]
}

// NoPoint is the selection when there is none.
const NoPoint int32 = -1

// Subset is some points, singled out by a label or a finding. It never changes.
type Subset struct {
	Title   string
	Points  []int32
	Include []bool // per point
	// A subset has either the Label of its points, or the settings under which its finding held.
	Label string
	Basis *compute.Settings
}

// State is what the user has chosen to look at.
type State struct {
	Screen    Screen
	Selected  int32
	Focus     Panel // the list that the arrow keys move in
	Colouring Colouring
	Subset    *Subset
	NoEdges   bool

	Viewport plot.Viewport
	Cursor   image.Point // a cell of the map, while Pointing
	Pointing bool

	Inspecting bool
	Line       int // in the inspector's list

	Subject compute.Subject
	Step    int
	Playing bool

	Measure    Measure
	Cell       image.Point // of the sweep's grid, once CellPicked
	CellPicked bool

	TrialCount    int
	Finding, Item int
}
