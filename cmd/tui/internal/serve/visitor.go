package serve

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/ssh"

	"knnrank/cmd/tui/internal/session"
	"knnrank/compute"
	"knnrank/compute/words"
	"knnrank/model"
	"knnrank/themes"
)

// visitor is one session.
type visitor struct {
	leads     chan model.Scene
	lastKey   atomic.Int64 // in Unix nanoseconds
	following atomic.Bool
}

var (
	errCommand    = errors.New("this server runs no commands: connect without one")
	errNoTerminal = errors.New("the explorer needs a terminal: connect with ssh -t")
	errIdle       = errors.New("closed after a long time without a key")
	errGone       = errors.New("the connection ended")
)

// partingTime is how long a client gets to hang up by itself.
const partingTime = 2 * time.Second

func (s *Server) handle(conn ssh.Session) {
	hangUp := conn.Context().Value(hangUpKey{}).(*time.Timer)
	v := &visitor{leads: make(chan model.Scene, 1)}
	_, _, hasTerminal := conn.Pty()
	var err error
	switch {
	case conn.RawCommand() != "":
		err = errCommand
	case !hasTerminal:
		err = errNoTerminal
	default:
		if err = s.admit(v); err == nil {
			defer s.release(v)
			hangUp.Stop()
			who := words.Printable(fmt.Sprintf("%.32s@%s", conn.User(), conn.RemoteAddr()))
			s.config.Log(who + " joined")
			_, err = compute.Guarded(func() (struct{}, error) { return struct{}{}, s.host(conn, v) })
			s.config.Log(departure(who, err))
		}
	}
	hangUp.Reset(partingTime) // which also frees the writes below from a client that has stalled
	status := 0
	if err != nil {
		_, _ = fmt.Fprintln(conn.Stderr(), "knnrank:", words.Printable(err.Error()))
		if !errors.Is(err, errClosing) && !errors.Is(err, errIdle) {
			status = 1
		}
	}
	_ = conn.Exit(status)
}

func departure(who string, err error) string {
	if err != nil {
		return who + " left: " + err.Error()
	}
	return who + " left"
}

// host runs a visitor's explorer, and returns why it ended if the visitor did not quit.
func (s *Server) host(conn ssh.Session, v *visitor) error {
	ctx, end := context.WithCancelCause(context.Background())
	defer end(nil)
	pty, _, _ := conn.Pty()
	size, environment := capped(pty.Window.Width, pty.Window.Height), themes.Environment(conn.Environ())
	config := model.Config{
		Pipeline: s.config.Pipeline, Settings: s.config.Settings, Guest: guestOf(s.config.Settings), Follows: s.config.Present,
		Renderer: environment.Renderer(), Look: s.config.Look(environment), Width: size.Width, Height: size.Height,
	}
	if s.config.Lesson {
		config.LessonStep = 1
	}
	m := model.New(ctx, config)
	v.lastKey.Store(time.Now().UnixNano())
	terminal := session.New(m, session.Terminal{In: conn, Out: conn, Interval: s.frameInterval, Observe: func(msg tea.Msg) {
		switch msg.(type) {
		case tea.KeyMsg, tea.MouseMsg:
			v.lastKey.Store(time.Now().UnixNano())
		}
		v.following.Store(m.Following())
	}})
	go func() { end(s.relay(ctx, conn, v, terminal)) }()
	if err := terminal.Run(ctx); err != nil {
		return err
	}
	return context.Cause(ctx)
}

// relay passes on the teacher's scenes and the window's sizes, until there is a reason to end the session.
func (s *Server) relay(ctx context.Context, conn ssh.Session, v *visitor, terminal *session.Session) error {
	sizes := conn.Context().Value(sizesKey{}).(chan tea.WindowSizeMsg)
	idle := time.NewTimer(s.config.IdleTimeout)
	defer idle.Stop()
	for {
		select {
		case scene := <-v.leads:
			terminal.Send(model.LeadMsg(scene))
		case size, open := <-sizes:
			if !open {
				return errGone
			}
			terminal.Send(size)
		case <-idle.C:
			left := s.config.IdleTimeout - time.Since(time.Unix(0, v.lastKey.Load()))
			if v.following.Load() {
				left = s.config.IdleTimeout
			} else if left <= 0 {
				return errIdle
			}
			idle.Reset(left)
		case <-s.closing.Done():
			return errClosing
		case <-ctx.Done():
			return nil
		}
	}
}
