package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"knnrank/compute"
	"knnrank/compute/export"
)

// progressDelay keeps quick work from flashing a progress line.
const progressDelay = 200 * time.Millisecond

// compute runs work, with progress on standard error if that is a terminal.
func (a *app) compute(ctx context.Context, work func(*compute.Request) error) error {
	request := a.pipeline.Request(ctx)
	if !term.IsTerminal(os.Stderr.Fd()) {
		return work(request)
	}
	finished, cleared := make(chan struct{}), make(chan struct{})
	defer func() {
		close(finished)
		<-cleared
	}()
	go func() {
		defer close(cleared)
		ticker, erase := time.NewTicker(progressDelay), ""
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				stage, fraction := request.Status()
				erase = "\r" + ansi.EraseLineRight
				fmt.Fprintf(os.Stderr, "%s%s %.0f%%", erase, stage, 100*fraction)
			case <-finished:
				fmt.Fprint(os.Stderr, erase)
				return
			}
		}
	}()
	return work(request)
}

func sayNotes(notes ...string) {
	for _, note := range notes {
		if note != "" {
			say(note)
		}
	}
}

// writeTo writes to the file at path, whole or not at all, or to standard output if path is empty.
func writeTo(ctx context.Context, path string, write func(io.Writer) error) error {
	if path != "" && path != "-" {
		return export.ToFile(ctx, path, write)
	}
	out := bufio.NewWriterSize(os.Stdout, 1<<16)
	if err := write(out); err != nil {
		return err
	}
	return out.Flush()
}
