// Package screentest is a terminal emulator for tests to type at and read.
package screentest

import (
	"bytes"
	"image/color"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// Answers is how a terminal responds to queries.
type Answers int

// The kinds of terminal.
const (
	Mute Answers = iota
	Dark
	Light
)

// giveUpAfter only ends a test that has already failed.
const giveUpAfter = time.Minute

// Screen shows what a program writes.
type Screen struct {
	t    testing.TB
	keys io.Writer

	mu       sync.Mutex
	emulator *vt.Emulator
	received []byte
}

// New reads a program's output until it ends. Keys and answers go to keys.
func New(t testing.TB, output io.Reader, keys io.Writer, width, height int, answers Answers) *Screen {
	s := &Screen{t: t, keys: keys, emulator: vt.NewEmulator(width, height)}
	replies := io.Discard
	if answers != Mute {
		replies = keys
	}
	if answers == Light {
		s.emulator.SetDefaultBackgroundColor(color.White)
	}
	// The emulator's own answer to a status request is not in the standard form.
	s.emulator.RegisterCsiHandler('n', func(ansi.Params) bool {
		_, _ = io.WriteString(s.emulator.InputPipe(), "\x1b[0n")
		return true
	})
	go func() { _, _ = io.Copy(replies, s.emulator) }()
	go func() {
		_, _ = io.Copy(s, output)
		_ = s.emulator.InputPipe().(io.Closer).Close()
	}()
	return s
}

func (s *Screen) Write(output []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.received = append(s.received, output...)
	return s.emulator.Write(output)
}

// Resize changes the emulator's size. The program has to be told separately.
func (s *Screen) Resize(width, height int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.emulator.Resize(width, height)
}

// Type sends keys.
func (s *Screen) Type(keys string) {
	if _, err := io.WriteString(s.keys, keys); err != nil {
		s.t.Errorf("typing %q: %v", keys, err)
	}
}

// Text is what is on the screen.
func (s *Screen) Text() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.emulator.String()
}

// Bytes is all that the program has written.
func (s *Screen) Bytes() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

func (s *Screen) wait(what any, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(giveUpAfter); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("waited in vain for %q on:\n%s", what, s.Text())
		}
	}
}

// WaitFor returns once all the texts are on the screen together.
func (s *Screen) WaitFor(texts ...string) {
	s.t.Helper()
	s.wait(texts, func() bool {
		screen := s.Text()
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
}

// WaitForBytes returns once the program has written a sequence.
func (s *Screen) WaitForBytes(sequence string) {
	s.t.Helper()
	s.wait(sequence, func() bool { return bytes.Contains(s.Bytes(), []byte(sequence)) })
}

// WaitUntilRestored returns once every mode that the program changed has been changed back.
func (s *Screen) WaitUntilRestored() {
	s.t.Helper()
	s.wait("the terminal to be restored", func() bool {
		all := s.Bytes()
		count := func(mode, state string) int { return bytes.Count(all, []byte("\x1b[?"+mode+state)) }
		return !slices.ContainsFunc([]string{"1049", "25", "7", "2004", "1002", "1006"}, func(mode string) bool { return count(mode, "h") != count(mode, "l") })
	})
}
