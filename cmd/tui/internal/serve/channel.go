package serve

import (
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/ssh"
	gossh "golang.org/x/crypto/ssh"
)

// The largest window that is drawn; a larger one is partly blank.
const widestWindow, tallestWindow = 320, 100

const mostVariables, longestRequest = 64, 4096

type sizesKey struct{}

// onlyATerminal gives a connection one session, which may ask for a terminal and nothing more.
func onlyATerminal(server *ssh.Server, conn *gossh.ServerConn, channel gossh.NewChannel, ctx ssh.Context) {
	ctx.Lock()
	second := ctx.Value(sizesKey{}) != nil
	sizes := make(chan tea.WindowSizeMsg, 1)
	if !second {
		ctx.SetValue(sizesKey{}, sizes)
	}
	ctx.Unlock()
	if second {
		_ = channel.Reject(gossh.Prohibited, "one session per connection")
		return
	}
	ssh.DefaultSessionHandler(server, conn, screened{channel, sizes}, ctx)
	// The channel has closed, so there is nobody left to draw for.
	close(sizes)
}

// screened passes on only the requests that a terminal needs. It takes window
// changes itself, keeping just the latest, so that they can never pile up.
type screened struct {
	gossh.NewChannel
	sizes chan tea.WindowSizeMsg
}

func (s screened) Accept() (gossh.Channel, <-chan *gossh.Request, error) {
	channel, requests, err := s.NewChannel.Accept()
	if err != nil {
		return nil, nil, err
	}
	passed := make(chan *gossh.Request)
	go func() {
		defer close(passed)
		variables := 0
		for request := range requests {
			var window struct{ Columns, Rows, Width, Height uint32 }
			switch kind := request.Type; {
			case len(request.Payload) > longestRequest:
				_ = request.Reply(false, nil)
			case kind == "window-change" && gossh.Unmarshal(request.Payload, &window) == nil:
				offer(s.sizes, capped(int(window.Columns), int(window.Rows)))
				_ = request.Reply(true, nil)
			case kind == "env" && variables < mostVariables:
				variables++
				passed <- request
			case kind == "pty-req", kind == "shell", kind == "exec": // a command is let through to be told why not
				passed <- request
			default:
				_ = request.Reply(false, nil)
			}
		}
	}()
	return channel, passed, nil
}

func capped(width, height int) tea.WindowSizeMsg {
	if width <= 0 || height <= 0 {
		width, height = 80, 24
	}
	return tea.WindowSizeMsg{Width: min(width, widestWindow), Height: min(height, tallestWindow)}
}
