package session

import (
	"context"
	"errors"
	"os"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/term"
	"github.com/muesli/termenv"

	"knnrank/model"
)

// ErrNoTerminal means that there is no screen to draw on, or no keyboard.
var ErrNoTerminal = errors.New("there is no terminal")

// Local is the terminal that the process was started in.
type Local struct{ keyboard *os.File }

// OpenLocal finds the keyboard even when standard input carries the data.
func OpenLocal() (*Local, error) {
	if !term.IsTerminal(os.Stdout.Fd()) || os.Getenv("TERM") == "dumb" {
		return nil, ErrNoTerminal
	}
	if term.IsTerminal(os.Stdin.Fd()) {
		return &Local{os.Stdin}, nil
	}
	keyboard, err := os.OpenFile(keyboardDevice, os.O_RDWR, 0)
	if err != nil {
		return nil, ErrNoTerminal
	}
	return &Local{keyboard}, nil
}

// Size is the terminal's size, or the classic one if it does not know.
func (*Local) Size() tea.WindowSizeMsg {
	width, height, err := term.GetSize(os.Stdout.Fd())
	if err != nil || width == 0 && height == 0 {
		width, height = 80, 24
	}
	return tea.WindowSizeMsg{Width: width, Height: height}
}

// Run runs the model until it quits. started, which may be nil, gets the session first.
func (l *Local) Run(ctx context.Context, m *model.Model, started func(*Session)) error {
	restoreOutput, err := termenv.EnableVirtualTerminalProcessing(termenv.NewOutput(os.Stdout))
	if err != nil {
		return err
	}
	cooked, err := term.MakeRaw(l.keyboard.Fd())
	if err != nil {
		return errors.Join(err, restoreOutput())
	}
	// Restoring fails only on a terminal that has gone.
	restore := func() { _ = term.Restore(l.keyboard.Fd(), cooked) }
	defer func() {
		restore()
		_ = restoreOutput()
	}()

	var s *Session
	s = New(m, Terminal{In: l.keyboard, Out: os.Stdout, Mute: keysBypassReader, Suspend: func() {
		restore()
		stopProcess()
		_, _ = term.MakeRaw(l.keyboard.Fd())
		go s.Send(l.Size()) // no signal tells a stopped process of a resize
	}})
	defer onResize(func() { s.Send(l.Size()) })()
	if started != nil {
		started(s)
	}
	return s.Run(ctx)
}
