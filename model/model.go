// Package model is the explorer's state, and what keys and results do to it.
//
// A key only changes the Scene. After every message, schedule compares the scene
// with what has been computed, and starts or cancels commands to close the gap.
package model

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

	"knnrank/compute"
	"knnrank/compute/dataset"
	"knnrank/themes"
	"knnrank/views"
)

// Config sets up an explorer.
type Config struct {
	Pipeline *compute.Pipeline
	Settings compute.Settings
	// View holds values for ViewOptions, by name.
	View map[string]string
	// LessonStep opens the lesson at that step, counted from 1.
	LessonStep int

	Renderer      *lipgloss.Renderer
	Look          themes.Look
	Width, Height int

	// Guest is set on a visitor's explorer.
	Guest *Guest
	// Class is set on a teacher's explorer.
	Class *Class
	// Follows is set on a student's, which will get LeadMsg.
	Follows bool
}

// Guest is the limits of a visitor's explorer, which also touches no file.
type Guest struct {
	// Allow may refuse a change of settings. data is what is open, and may be nil.
	Allow func(from, to compute.Settings, data *dataset.Data) error
	// Budget is how long one computation may take, unless the teacher asked for it.
	Budget time.Duration
	Trials int
}

// Model is one explorer.
type Model struct {
	config Config
	keys   []binding
	scene  Scene
	jobs   jobs
	work   *scheduler

	width, height int
	look          themes.Look
	theme         *themes.Theme

	data     *dataset.Data
	loaded   compute.Settings   // the settings that data was last wanted with
	sound    []compute.Settings // recent ones that gave no error, the latest last
	failure  error              // why the explorer had to quit
	scored   bool               // some result has been shown
	openings int

	dialog *dialog
	help   *views.Help
	notice views.Notice // cleared by the next key
	// later holds actions that wait for the data. Each reports whether it could run.
	later []func() bool

	trail        []int32 // the points walked through in the inspector
	beforeLesson *Scene
	raisedK      bool
	stepped      time.Time // when playback last advanced
	drag         *drag
	class        classState
}

// New returns an explorer. Its work ends with ctx, or with Close.
func New(ctx context.Context, config Config) *Model {
	m := &Model{
		config: config, keys: bindings(), work: newScheduler(ctx, config.Pipeline),
		width: config.Width, height: config.Height, class: classState{following: config.Follows},
		scene: freshScene(config.Settings),
	}
	m.setLook(config.Look)
	if config.LessonStep > 0 {
		m.showStep(config.LessonStep)
	}
	if config.Class != nil {
		m.showInvitation()
	}
	m.openView(config.View)
	return m
}

// BackgroundMsg reports whether the terminal's background is dark.
type BackgroundMsg bool

// CopyMsg asks whoever runs the model to put text on the user's clipboard.
type CopyMsg string

// Init starts the first computation.
func (m *Model) Init() tea.Cmd {
	m.schedule()
	m.share()
	return m.work.flush()
}

// Update applies a message, and returns the commands that the new state calls for.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		m.onKey(msg)
	case tea.MouseMsg:
		m.onMouse(msg)
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case BackgroundMsg:
		m.config.Renderer.SetHasDarkBackground(bool(msg))
		m.setLook(m.look)
	case LeadMsg:
		m.class.lead = &msg
	case landing:
		msg.land()
	case tickMsg:
		m.onTick()
	}
	m.schedule()
	m.share()
	return m, m.work.flush()
}

// View is the frame as text with colour.
func (m *Model) View() string { return m.Frame().String() }

// Frame is the frame as cells.
func (m *Model) Frame() *views.Frame { return m.props().Draw() }

// Err is why the explorer quit by itself: its input, or its first settings, were no good.
func (m *Model) Err() error { return m.failure }

// Close stops all work, and waits until no file is left half written.
func (m *Model) Close() { m.work.close() }

func (m *Model) fail(err error) {
	if m.failure == nil {
		m.failure = err
		m.quit()
	}
}

func (m *Model) quit() { m.work.issue(tea.Quit) }
