//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"knnrank/cmd/tui/internal/screentest"
)

func awaitFile(folder string) {
	for files, _ := os.ReadDir(folder); len(files) == 0; files, _ = os.ReadDir(folder) {
		time.Sleep(time.Millisecond)
	}
}

func TestAnInterruptedExportLeavesNoFile(t *testing.T) {
	folder := t.TempDir()
	command := exec.Command(binary, "graph", "--dataset", "uniform", "--points", "400000", "-k", "16", "-o", "graph.csv")
	command.Dir = folder
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	awaitFile(folder)
	_ = command.Process.Signal(syscall.SIGINT)
	_ = command.Wait()
	// The export may have won the race, and must then be whole.
	files, _ := os.ReadDir(folder)
	if code := command.ProcessState.ExitCode(); code == 0 && files[0].Name() != "graph.csv" || code != 0 && (code != exitInterrupted || len(files) > 0) {
		t.Errorf("exit %d left %v", code, files)
	}
}

func TestAnInterruptEndsAWriteThatNobodyReads(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe.csv")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, output := range []string{"-", pipe} {
		command := exec.CommandContext(t.Context(), binary, "graph", "--dataset", "uniform", "--points", "5000", "-o", output)
		stdout, _ := command.StdoutPipe()
		started, _ := command.StderrPipe() // a summary comes just before the graph
		if output == "-" {
			started = stdout
		}
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		_, _ = started.Read(make([]byte, 1))
		_ = command.Process.Signal(syscall.SIGINT)
		if _ = command.Wait(); command.ProcessState.ExitCode() != exitInterrupted {
			t.Errorf("-o %s: %v", output, command.ProcessState)
		}
	}
}

func TestLeavingTheExplorerInMidExportLeavesAWholeFileOrNone(t *testing.T) {
	const points, lines = "60000", 60000*15 + 1
	for name, c := range map[string]struct {
		leave    func(*terminal)
		finishes bool
	}{
		"q":      {func(s *terminal) { s.Type("q"); s.exits(0) }, true},
		"ctrl+c": {func(s *terminal) { s.Type("\x03"); s.exits(0) }, false},
		"lost connection": {func(s *terminal) {
			_ = s.command.Process.Signal(syscall.SIGHUP)
			_ = s.master.Close()
			_ = s.command.Wait()
		}, false},
	} {
		folder := t.TempDir()
		path := filepath.Join(folder, "lists.csv")
		s := launch(t, screentest.Dark, nil, binary, "--dataset", "uniform", "--points", points, "-k", "15")
		s.WaitFor("edges")
		s.Type("e\x1b[B\x1b[B\r\x15" + path + "\r")
		awaitFile(folder)
		c.leave(s)
		files, _ := os.ReadDir(folder)
		written, _ := os.ReadFile(path)
		if whole := len(files) == 1 && strings.Count(string(written), "\n") == lines; !whole && (c.finishes || len(files) > 0) {
			t.Errorf("%s left %v, with %d bytes", name, files, len(written))
		}
	}
}
