package session

import (
	"bytes"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"knnrank/compute"
	"knnrank/model"
	"knnrank/themes"
)

func TestAnswersAreTakenOutOfTheKeys(t *testing.T) {
	const input = "a\x1b]11;rgb:ffff/ffff/f0f0\x1b\\b\x1b[A\x1b[0nc\x1b]11;rgb:00/00/10\ad"
	for cut := range len(input) {
		if cut > 0 && input[cut-1] == '\x1b' {
			continue // ESC at the end of a read is the Esc key
		}
		var events []string
		keys, err := io.ReadAll(iotest.DataErrReader(&replies{
			in:           io.MultiReader(strings.NewReader(input[:cut]), strings.NewReader(input[cut:])),
			onProbe:      func() { events = append(events, "probe") },
			onBackground: func(dark bool) { events = append(events, map[bool]string{true: "dark", false: "light"}[dark]) },
		}))
		if got := strings.Join(events, " "); err != nil || string(keys) != "ab\x1b[Acd" || got != "light probe dark" {
			t.Errorf("cut at %d: keys %q and events %q", cut, keys, got)
		}
	}
}

func TestAnAnswerInABacklogOfKeysIsNeverTyped(t *testing.T) {
	const buffer = 256
	for backlog := buffer - len(probeAnswer); backlog <= buffer; backlog++ {
		held, keys, probes := strings.Repeat("k", backlog), "", 0
		r := &replies{in: strings.NewReader(held + probeAnswer + "a"), onProbe: func() { probes++ }}
		for read := make([]byte, buffer); ; {
			n, err := r.Read(read)
			if keys += string(read[:n]); err != nil {
				break
			}
		}
		if keys != held+"a" || probes != 1 {
			t.Errorf("after %d keys: %q, and %d answers", backlog, strings.TrimLeft(keys, "k"), probes)
		}
	}
}

// slowLink accepts any amount at once, as SSH does, and shows it at a fixed rate.
type slowLink struct {
	keys io.Writer

	mu            sync.Mutex
	shownAt       time.Time // when all that was written will have been shown
	longestBehind time.Duration
	last          []byte
}

func (l *slowLink) Write(output []byte) (int, error) {
	const perByte = time.Second / 20_000
	l.mu.Lock()
	defer l.mu.Unlock()
	behind := max(time.Until(l.shownAt), 0) + time.Duration(len(output))*perByte
	l.shownAt, l.longestBehind, l.last = time.Now().Add(behind), max(l.longestBehind, behind), output
	for range bytes.Count(output, []byte(probe)) {
		time.AfterFunc(behind, func() { _, _ = io.WriteString(l.keys, probeAnswer) })
	}
	return len(output), nil
}

func TestASlowLinkDropsFramesRatherThanQueueingThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		input, keys := io.Pipe()
		link, terminal := &slowLink{keys: keys}, themes.Environment{"TERM=xterm-256color"}
		m := model.New(t.Context(), model.Config{
			Pipeline: compute.New(compute.Config{}), Settings: compute.Defaults(), Renderer: terminal.Renderer(), Look: terminal.Look(), Width: 120, Height: 40,
		})
		done := make(chan error)
		go func() { done <- New(m, Terminal{In: input, Out: link}).Run(t.Context()) }()
		time.Sleep(2 * time.Second)
		// New points redraw most of the screen: sent in full, these would take over a minute to show.
		for range 300 {
			_, _ = io.WriteString(keys, "g")
			time.Sleep(time.Second / 30)
		}
		time.Sleep(5 * time.Second)
		_, _ = io.WriteString(keys, "q")
		if err := <-done; err != nil {
			t.Fatal(err)
		}
		_ = keys.Close()
		time.Sleep(time.Minute)
		if link.longestBehind > 2*time.Second || !strings.HasSuffix(string(link.last), leave) {
			t.Errorf("the screen fell %v behind on the test's own clock, and ended with %q", link.longestBehind, link.last)
		}
	})
}
