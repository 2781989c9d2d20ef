package session

import (
	"bytes"
	"io"
	"os"

	"github.com/charmbracelet/x/ansi"
	"github.com/lucasb-eyer/go-colorful"
)

const (
	probeAnswer      = "\x1b[0n"
	backgroundAnswer = "\x1b]11;"
	longestAnswer    = 64
)

// replies takes the terminal's answers out of its input, where bubbletea would read them as keys.
type replies struct {
	in           io.Reader
	onProbe      func()
	onBackground func(dark bool)
	held         []byte // the start of an answer whose end has not arrived
}

func (r *replies) Read(keys []byte) (int, error) {
	start := copy(keys, r.held)
	n, err := r.in.Read(keys[start:])
	input, kept := keys[:start+n], 0
	for r.held = r.held[:0]; len(input) > 0; {
		switch length, complete := r.take(input); {
		case len(input) == 1 && input[0] == ansi.ESC && start+n == len(keys):
			r.held, input = append(r.held, input...), nil // cut off by a full buffer, so the rest is waiting
		case length == 0:
			keys[kept], kept, input = input[0], kept+1, input[1:]
		case complete:
			input = input[length:]
		default:
			r.held, input = append(r.held, input...), nil
		}
	}
	return kept, err
}

// take acts on an answer at the start of input, and gives its length: 0 if there is none.
func (r *replies) take(input []byte) (length int, complete bool) {
	if bytes.HasPrefix(input, []byte(probeAnswer)) {
		r.onProbe()
		return len(probeAnswer), true
	}
	colour, isBackground := bytes.CutPrefix(input, []byte(backgroundAnswer))
	if !isBackground {
		// A lone ESC is the Esc key, and must not wait.
		if len(input) > 1 && (bytes.HasPrefix([]byte(probeAnswer), input) || bytes.HasPrefix([]byte(backgroundAnswer), input)) {
			return len(input), false
		}
		return 0, false
	}
	end := bytes.IndexAny(colour, "\a\\") // BEL, or ESC \
	switch {
	case end < 0 && len(input) < longestAnswer:
		return len(input), false
	case end < 0:
		return 0, false
	}
	if parsed := ansi.XParseColor(string(bytes.TrimSuffix(colour[:end], []byte{ansi.ESC}))); parsed != nil {
		c, _ := colorful.MakeColor(parsed)
		lightness, _, _ := c.OkLab()
		r.onBackground(lightness < 0.6)
	}
	return len(backgroundAnswer) + end + 1, true
}

// fileReplies keeps a terminal's descriptor in view, so that bubbletea can cancel a read of it.
type fileReplies struct {
	*os.File
	replies *replies
}

func (f fileReplies) Read(keys []byte) (int, error) { return f.replies.Read(keys) }
