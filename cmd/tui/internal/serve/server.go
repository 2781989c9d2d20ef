// Package serve offers the explorer over SSH. Every visitor gets a model of
// their own on one shared pipeline, and nothing else: no files, commands or forwarding.
package serve

import (
	"context"
	"errors"
	"net"
	"runtime"
	"sync"
	"time"

	"github.com/charmbracelet/ssh"
	"github.com/charmbracelet/wish"

	"knnrank/cmd/tui/internal/session"
	"knnrank/compute"
	"knnrank/model"
	"knnrank/themes"
)

// Config sets up a server.
type Config struct {
	Listen string
	// HostKey is the path of the server's key, which is made if it is not there.
	HostKey string
	// AuthorizedKeys is a file of the keys that may join. If it is empty, a passcode admits visitors.
	AuthorizedKeys string
	MaxSessions    int
	IdleTimeout    time.Duration

	Pipeline *compute.Pipeline
	Settings compute.Settings
	// Look gives a visitor's first appearance.
	Look    func(themes.Environment) themes.Look
	Lesson  bool
	Present bool // visitors follow the scenes given to Publish

	// Log gets a line for each arrival and departure, and Attendance the number of visitors after it.
	Log        func(line string)
	Attendance func(visitors int)
}

// Server is a listening server.
type Server struct {
	config   Config
	ssh      *ssh.Server
	listener net.Listener
	door     *door
	// closing ends every session.
	closing  context.Context
	close    context.CancelFunc
	sessions sync.WaitGroup

	mu       sync.Mutex
	visitors map[*visitor]struct{}
	lead     *model.Scene
}

// Slots is how many computations a server's pipeline should start at once: a core stays free for keys and frames.
func Slots() int { return max(runtime.GOMAXPROCS(0)-1, 1) }

// Listen prepares a server and binds its address.
func Listen(config Config) (s *Server, err error) {
	s = &Server{config: config, visitors: map[*visitor]struct{}{}}
	if s.door, err = newDoor(config); err != nil {
		return nil, err
	}
	hostKey, err := hostKeyOption(config.HostKey)
	if err != nil {
		return nil, err
	}
	if s.ssh, err = wish.NewServer(hostKey, s.door.install); err != nil {
		return nil, err
	}
	s.ssh.Handler = s.handle
	s.ssh.ChannelHandlers = map[string]ssh.ChannelHandler{"session": onlyATerminal}
	if s.listener, err = net.Listen("tcp", config.Listen); err != nil {
		return nil, err
	}
	s.closing, s.close = context.WithCancel(context.Background())
	return s, nil
}

// Addr is where the server listens.
func (s *Server) Addr() net.Addr { return s.listener.Addr() }

// Serve runs until ctx is done, and then gives every visitor their terminal back before it hangs up.
func (s *Server) Serve(ctx context.Context) error {
	defer context.AfterFunc(ctx, func() { _ = s.listener.Close() })()
	err := s.ssh.Serve(s.listener)
	s.mu.Lock()
	s.close()
	s.mu.Unlock()
	s.sessions.Wait()
	// Clients hang up by themselves once they have read their exit status.
	parting, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = s.ssh.Shutdown(parting) // it can only repeat that the listener is closed, or that time ran out
	_ = s.ssh.Close()
	if errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}

// Publish shows a scene to the visitors who follow. It never blocks: one who is behind gets only the latest.
func (s *Server) Publish(scene model.Scene) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lead = &scene
	for v := range s.visitors {
		offer(v.leads, scene)
	}
}

// offer replaces whatever waits in a channel of one place. Only one goroutine at a time may call it.
func offer[T any](latest chan T, value T) {
	select {
	case <-latest:
	default:
	}
	latest <- value
}

var (
	errFull    = errors.New("the server is full: try again later")
	errClosing = errors.New("the server is shutting down")
)

func (s *Server) admit(v *visitor) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closing.Err() != nil:
		return errClosing
	case len(s.visitors) >= s.config.MaxSessions:
		return errFull
	case s.lead != nil:
		offer(v.leads, *s.lead)
	}
	s.visitors[v] = struct{}{}
	s.sessions.Add(1)
	s.config.Attendance(len(s.visitors))
	return nil
}

func (s *Server) release(v *visitor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.visitors, v)
	s.config.Attendance(len(s.visitors))
	s.sessions.Done()
}

// frameInterval slows everyone's frames as the room fills, so that drawing
// never takes all the cores and a key is still answered at the next frame.
func (s *Server) frameInterval() time.Duration {
	const perVisitor = 1500 * time.Microsecond
	s.mu.Lock()
	defer s.mu.Unlock()
	return max(session.FrameInterval, time.Duration(len(s.visitors))*perVisitor/time.Duration(runtime.GOMAXPROCS(0)))
}
