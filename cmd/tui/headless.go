package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"knnrank/compute"
	"knnrank/compute/export"
	"knnrank/themes"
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

// batchAction is action for a command that takes the input whole, where --points could only be ignored.
func (a *app) batchAction(body func(*cobra.Command) error) func(*cobra.Command, []string) error {
	return a.action(func(command *cobra.Command) error {
		if builtin, _ := a.settings.Builtin(); a.settings.Points > 0 && !builtin.Sized {
			return compute.Usagef("--points sizes generated data and trials, and cannot cut this input down")
		}
		return body(command)
	})
}

// spelt puts a table for people into ASCII if a flag asks for that. The terminal has no say, since it may not be the reader.
func (a *app) spelt(table string) string {
	if look, _ := a.flags.look(nil); look.Glyphs == themes.ASCII {
		return look.Glyphs.Spell(table)
	}
	return table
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
	return export.ToStream(ctx, os.Stdout, write)
}
