// Package session runs a model on a terminal, local or at the end of an SSH connection.
//
// bubbletea reads the keys and runs the commands, but its renderer is not used:
// that repaints whole lines, and blocks keys while a link is stalled. Here a
// frame is drawn only when the link can take it, and only changed cells are sent.
package session

import (
	"context"
	"io"
	"os"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"knnrank/compute"
	"knnrank/model"
	"knnrank/views/canvas"
)

const (
	// FrameInterval is the least time between frames.
	FrameInterval = time.Second / 60
	// settleWithin is how long a frame waits for a key's result, to show both at once.
	settleWithin = 8 * time.Millisecond

	enter = ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.ResetModeAutoWrap +
		ansi.SetModeBracketedPaste + ansi.SetModeMouseButtonEvent + ansi.SetModeMouseExtSgr
	leave = ansi.EraseEntireScreen + ansi.ResetModeMouseExtSgr + ansi.ResetModeMouseButtonEvent + ansi.ResetModeBracketedPaste +
		ansi.SetModeAutoWrap + ansi.ShowCursor + ansi.ResetModeAltScreenSaveCursor
)

// Terminal is where a session runs. It is in raw mode already.
type Terminal struct {
	In  io.Reader
	Out io.Writer
	// Mute is set if the terminal's answers could not be told from keys, so it must not be asked anything.
	Mute bool
	// Suspend stops the process and returns once it runs again. It may be nil.
	Suspend func()
	// Interval is the least time between frames just now. It may be nil.
	Interval func() time.Duration
	// Observe sees every message after the model has. It may be nil.
	Observe func(tea.Msg)
}

// Session is a model on a terminal.
type Session struct {
	model    *model.Model
	terminal Terminal
	program  *tea.Program
	link     *link
	alarm    *time.Timer

	shown     *canvas.Canvas // nil if the screen's content is unknown
	paintedAt time.Time
	changedAt time.Time // of the first change not yet painted; zero if there is none
	// pending is a quit or a suspend that waits for the terminal's last answers.
	pending tea.Msg
}

type (
	wakeMsg    struct{}
	pendingMsg struct{ tea.Msg }
)

// New prepares a session.
func New(m *model.Model, terminal Terminal) *Session {
	s := &Session{model: m, terminal: terminal, changedAt: time.Now()}
	wake := func() { s.Send(wakeMsg{}) }
	s.link, s.alarm = &link{out: terminal.Out, wake: wake}, time.AfterFunc(time.Hour, wake)

	filtered := &replies{in: terminal.In, onProbe: s.link.answered, onBackground: func(dark bool) { s.Send(model.BackgroundMsg(dark)) }}
	var input io.Reader = filtered
	if file, ok := terminal.In.(*os.File); ok {
		input = fileReplies{file, filtered}
	}
	s.program = tea.NewProgram(painting{s}, tea.WithInput(input), tea.WithOutput(io.Discard), tea.WithoutRenderer(),
		tea.WithMouseCellMotion(), tea.WithoutSignalHandler(), tea.WithoutCatchPanics(), tea.WithFilter(s.filter))
	return s
}

// Send delivers a message to the model. After the session has ended it does nothing.
func (s *Session) Send(msg tea.Msg) { s.program.Send(msg) }

// Run returns when the user quits or ctx is done, with the screen as it was found, whatever happened.
func (s *Session) Run(ctx context.Context) error {
	s.link.send([]byte(enter))
	if !s.terminal.Mute {
		s.link.sendProbed([]byte(ansi.RequestBackgroundColor), true)
	}
	defer context.AfterFunc(ctx, s.program.Quit)()
	_, err := compute.Guarded(s.program.Run)
	s.alarm.Stop()
	s.model.Close()
	s.link.send([]byte(leave))
	s.link.flush()
	if err != nil {
		return err
	}
	return s.model.Err()
}

// filter holds back what would leave the screen, until the terminal is quiet.
func (s *Session) filter(_ tea.Model, msg tea.Msg) tea.Msg {
	switch msg := msg.(type) {
	case tea.QuitMsg, tea.SuspendMsg:
		if _, quitting := s.pending.(tea.QuitMsg); !quitting {
			s.pending = msg
		}
		return wakeMsg{}
	case pendingMsg:
		return msg.Msg
	}
	return msg
}

// painting is the model as bubbletea sees it.
type painting struct{ *Session }

func (p painting) Init() tea.Cmd {
	return tea.Batch(p.model.Init(), func() tea.Msg { return wakeMsg{} })
}

func (painting) View() string { return "" }

func (p painting) Update(msg tea.Msg) (_ tea.Model, command tea.Cmd) {
	switch msg := msg.(type) {
	case wakeMsg:
	case model.CopyMsg:
		p.link.send([]byte(ansi.SetSystemClipboard(string(msg))))
	default:
		if _, resized := msg.(tea.WindowSizeMsg); resized || msg == tea.ClearScreen() {
			p.shown = nil
		}
		if _, command = p.model.Update(msg); p.changedAt.IsZero() {
			p.changedAt = time.Now()
		}
	}
	if p.terminal.Observe != nil {
		p.terminal.Observe(msg)
	}
	if p.pending != nil {
		return p, tea.Batch(command, p.depart())
	}
	p.paint()
	return p, command
}

// reached reports whether a time has come, and sets the alarm for it if not.
func (s *Session) reached(due time.Time) bool {
	wait := time.Until(due)
	if wait > 0 {
		s.alarm.Reset(wait)
	}
	return wait <= 0
}

func (s *Session) paint() {
	if s.changedAt.IsZero() {
		return
	}
	interval := FrameInterval
	if s.terminal.Interval != nil {
		interval = s.terminal.Interval()
	}
	ready, retry := s.link.ready()
	if !s.reached(retry) || !ready || !s.reached(s.paintedAt.Add(interval)) || s.model.Busy() && !s.reached(s.changedAt.Add(settleWithin)) {
		return
	}
	frame := s.model.Frame().Canvas
	if changes := frame.Changes(s.shown); len(changes) > 0 {
		s.link.sendProbed(changes, false)
		s.paintedAt = time.Now()
	}
	s.shown, s.changedAt = frame, time.Time{}
}

// depart quits or suspends once the terminal is quiet.
func (s *Session) depart() tea.Cmd {
	if !s.reached(s.link.quietAt()) {
		return nil
	}
	if _, quitting := s.pending.(tea.QuitMsg); quitting {
		return func() tea.Msg { return pendingMsg{tea.QuitMsg{}} }
	}
	if s.pending = nil; s.terminal.Suspend != nil {
		s.link.send([]byte(leave))
		s.link.flush()
		s.terminal.Suspend()
		s.link.send([]byte(enter))
	}
	return tea.ClearScreen
}
