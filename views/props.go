// Package views draws the explorer. Everything here is a pure function of Props:
// there is no clock, no I/O and no state.
package views

import (
	"knnrank/compute"
	"knnrank/themes"
)

// Props is all that a frame is drawn from.
type Props struct {
	Content
	Width, Height int
	Theme         *themes.Theme

	Settings compute.Settings
	Title    string // names the input, even before it has loaded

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
