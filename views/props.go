// Package views draws the explorer. Everything here is a pure function of Props:
// there is no clock, no I/O and no state.
package views

import (
	"image"

	"knnrank/compute"
	"knnrank/compute/dataset"
	"knnrank/compute/rank"
	"knnrank/themes"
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
	// Basis is the settings under which a finding held; nil for a label.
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

// Ranked is a result with its tables.
type Ranked struct {
	*compute.Result
	DegreeTable, PageRankTable compute.Listing
	Nearest                    *compute.Nearest // with personalised PageRank
	WeightCounts               []int            // edges in WeightBins equal bins, from 0 to the heaviest
}

// WeightBins is fine enough for a histogram of any width that is drawn.
const WeightBins = 240

// Plotted is a raster, and what it is a picture of.
type Plotted struct {
	*plot.Raster
	Extent    plot.Extent
	Kind      string
	Explained float64
	Colouring Colouring
}

// Listers is the points whose neighbour lists hold Point.
type Listers struct {
	Point  int32
	Points []int32
}

// Props is all that a frame is drawn from. Whatever is not ready is nil, and
// whatever is ready belongs to Data.
type Props struct {
	State
	Width, Height int
	Theme         *themes.Theme

	Settings compute.Settings
	Title    string // names the input, even before it has loaded
	Data     *dataset.Data

	Result      *Ranked
	Map, Versus *Plotted
	Series      *rank.Series
	Comparison  *compute.Comparison
	Playback    *compute.Playback
	Sweep       *compute.Sweep
	Trials      *compute.Trials
	Health      *compute.Health
	Listers     *Listers

	Dials  []Dial
	Stale  bool // Result is for earlier settings
	Work   *Work
	Notice Notice
	Hints  []Hint
	Badge  string // the session's role in a class

	Lesson *Lesson
	Prompt *Prompt
	Menu   *Menu
	Help   *Help
}

// Dial is one of the three live settings.
type Dial struct {
	Name, Value, Note string
	Share             float64 // of the way along its slider; NaN if it does not apply
}

// Work is a computation that has gone on long enough to mention.
type Work struct {
	Stage    compute.Stage
	Fraction float64
}

// Notice is the line above the key hints.
type Notice struct {
	Text string
	Ink  themes.Ink
	Key  string // that shows it in full; may be empty
}

// Hint says what some keys do.
type Hint struct{ Keys, Text string }

// Lesson is one step's words, and the panels beside them, the most important first.
type Lesson struct {
	Number     int      // from 1
	Titles     []string // of every step
	Paragraphs []string
	Try        string
	Panels     []Panel
}

// Prompt is a line being typed.
type Prompt struct {
	Lead          string
	Before, After string // the caret
}

// Menu is a box of text and choices over the screen.
type Menu struct {
	Title  string
	Banner []string // set off, to be read across a room
	Intro  []string
	Items  []Item
	Cursor int // −1 for none
}

// Item is one choice.
type Item struct {
	Label, Detail string
	Current       bool
}

// Help is the key reference.
type Help struct {
	Sections []HelpSection
	Scroll   int
}

// HelpSection is keys that belong together.
type HelpSection struct {
	Title string
	Hints []Hint
}
