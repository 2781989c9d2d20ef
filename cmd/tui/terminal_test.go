//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/creack/pty"

	"knnrank/cmd/tui/internal/screentest"
)

// terminal is a program in a pseudo-terminal.
type terminal struct {
	*screentest.Screen
	t            *testing.T
	command      *exec.Cmd
	master, line *os.File
	before       *term.State
}

func launch(t *testing.T, answers screentest.Answers, stdin io.Reader, program string, args ...string) *terminal {
	master, line, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	s := &terminal{t: t, master: master, line: line, command: exec.Command(program, args...)}
	s.Screen = screentest.New(t, master, master, 100, 30, answers)
	s.setSize(100, 30)
	s.before, _ = term.GetState(line.Fd())
	s.command.Env = []string{"TERM=xterm-256color", "LANG=C.UTF-8", "HOME=" + t.TempDir()}
	s.command.Stdin, s.command.Stdout, s.command.Stderr = line, line, line
	s.command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1}
	if stdin != nil {
		s.command.Stdin = stdin
	}
	if err := s.command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = s.command.Process.Kill()
		_ = line.Close()
		_ = master.Close()
	})
	return s
}

func (s *terminal) setSize(width, height int) {
	s.Resize(width, height)
	if err := pty.Setsize(s.master, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}); err != nil {
		s.t.Fatal(err)
	}
}

// exits waits for the program, and checks that it left the terminal as it found it.
func (s *terminal) exits(code int) {
	s.t.Helper()
	_ = s.command.Wait()
	if got := s.command.ProcessState.ExitCode(); got != code {
		s.t.Errorf("exit %d, want %d", got, code)
	}
	if after, _ := term.GetState(s.line.Fd()); !reflect.DeepEqual(after, s.before) {
		s.t.Error("the terminal's modes were not restored")
	}
	s.WaitUntilRestored()
}

func TestKeysResizeAndQuitInATerminal(t *testing.T) {
	s := launch(t, screentest.Dark, nil, binary)
	s.WaitFor("351 edges", "top-10 0.80")
	s.Type("KKsA")
	s.WaitFor("k 10", "σ 1.11", "α 0.90", "438 edges", "exact")
	s.setSize(160, 45)
	s.WaitFor("6 Health", ": set")
	s.setSize(30, 5)
	s.WaitFor("needs 70×20")
	s.setSize(80, 24)
	s.Type("2")
	s.WaitFor("Grolmusz")
	s.Type("/49\ry\r")
	s.WaitForBytes("\x1b]52;c;NDk=")
	s.Type("q")
	s.exits(0)
}

func TestATerminalThatNeverAnswersIsNotWaitedFor(t *testing.T) {
	// bubbletea's own query ends in a request for the cursor position, and then blocks.
	for _, args := range [][]string{{"rank"}, nil} {
		s := launch(t, screentest.Mute, nil, binary, args...)
		s.WaitFor("top-10 0.80")
		if args == nil {
			s.Type("q")
		}
		if s.exits(0); bytes.Contains(s.Bytes(), []byte("\x1b[6n")) {
			t.Errorf("%v queried the terminal at start-up", args)
		}
	}
}

func TestALightTerminalGetsTheLightTheme(t *testing.T) {
	s := launch(t, screentest.Light, nil, binary)
	s.WaitForBytes("48;5;231")
	s.WaitFor("351 edges", "k 8")
}

func TestTheTerminalIsRestoredOnEveryWayOut(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP} {
		s := launch(t, screentest.Dark, nil, binary)
		s.WaitFor("351 edges")
		_ = s.command.Process.Signal(signal)
		s.exits(0)
	}
	s := launch(t, screentest.Dark, nil, binary)
	s.WaitFor("351 edges")
	s.Type(":\x03")
	s.exits(0)

	s = launch(t, screentest.Dark, nil, binary, "missing.csv")
	s.exits(1)
	s.WaitFor("knnrank: missing.csv")
	launch(t, screentest.Dark, nil, binary, "-k", "70").exits(2)
}

func TestSuspendGivesTheScreenBackAndResumeRedraws(t *testing.T) {
	s := launch(t, screentest.Dark, nil, binary)
	s.WaitFor("351 edges")
	s.Type("\x1a")
	s.WaitForBytes("\x1b[?1049l")
	_ = s.command.Process.Signal(syscall.SIGCONT)
	s.WaitFor("351 edges")
	s.Type("K")
	s.WaitFor("k 9")
	s.Type("q")
	s.exits(0)
}

func TestKeysWorkWhileDataComesFromStandardInput(t *testing.T) {
	data, feed := io.Pipe()
	closeFeed := sync.OnceFunc(func() { _ = feed.Close() })
	defer closeFeed()
	s := launch(t, screentest.Dark, data, binary, "-")
	s.WaitFor("standard input", "reading")
	s.Type("A")
	s.WaitFor("α 0.90")
	for i := range 30 {
		_, _ = fmt.Fprintf(feed, "%d,%d\n", i, i*i%7)
	}
	closeFeed()
	s.WaitFor("30×2", "exact")
	s.Type("q")
	s.exits(0)
}

func TestAnIdleExplorerSendsNothing(t *testing.T) {
	s := launch(t, screentest.Dark, nil, binary)
	s.WaitFor("351 edges", "Sinkhorn", "#1")
	time.Sleep(200 * time.Millisecond)
	before := len(s.Bytes())
	time.Sleep(500 * time.Millisecond)
	if sent := s.Bytes()[before:]; len(sent) > 0 {
		t.Errorf("sent %q", sent)
	}
}

func TestNoColourMeansNoColour(t *testing.T) {
	stdout, _, _ := runIn("", []string{"NO_COLOR=1"}, "snapshot")
	s := launch(t, screentest.Dark, nil, binary, "--color", "never")
	s.WaitFor("351 edges")
	if all := stdout + string(s.Bytes()); strings.Contains(all, "38;") || strings.Contains(all, "48;") {
		t.Error("colour was sent")
	}
}

func TestTheSystemsSSHClientJoinsAndSIGTERMEndsItsSessionCleanly(t *testing.T) {
	client, err := exec.LookPath("ssh")
	if err != nil {
		t.Skip("there is no ssh client")
	}
	server := launch(t, screentest.Dark, nil, binary, "serve", "--listen", "127.0.0.1:0")
	server.WaitFor("--listen :")
	invitation := regexp.MustCompile(`ssh -p (\d+) (\S+)\s+passcode (\S+)`).FindStringSubmatch(server.Text())
	visitor := launch(t, screentest.Dark, nil, client, "-F", "none", "-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile=/dev/null", "-p", invitation[1], invitation[2])
	visitor.WaitFor("password:")
	visitor.Type(invitation[3] + "\r")
	visitor.WaitFor("351 edges")
	visitor.Type("KKsA")
	visitor.WaitFor("k 10", "σ 1.11", "α 0.90", "438 edges")
	visitor.setSize(160, 45)
	visitor.WaitFor("6 Health")

	_ = server.command.Process.Signal(syscall.SIGTERM)
	visitor.exits(0)
	visitor.WaitFor("shutting down")
	server.exits(0)
}
