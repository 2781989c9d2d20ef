// Command knnrank explores how degree and PageRank relate on a k-nearest-neighbour graph.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"knnrank/cmd/tui/internal/quietstart"
	"knnrank/compute"
	"knnrank/compute/words"
)

const (
	exitBadData     = 1
	exitBadUsage    = 2
	exitInterrupted = 130
)

func main() {
	quietstart.Done()
	// A signal cancels the work rather than killing it, so that a half-written
	// file is removed and the terminal restored.
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	os.Exit(run(ctx, os.Args[1:]))
}

func run(ctx context.Context, args []string) (exitCode int) {
	a := &app{pipeline: compute.New(compute.Config{Stdin: os.Stdin, OwnsProcess: true})}
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := compute.Guarded(func() (string, error) {
		command, err := root.ExecuteContextC(ctx)
		return command.CommandPath(), err
	})
	switch {
	case err == nil:
		a.printTimings()
		return 0
	case ctx.Err() != nil:
		return exitInterrupted
	case !a.started:
		err = compute.Usagef("%v (see %s --help)", err, command)
	}
	say("knnrank: " + err.Error())
	if errors.As(err, new(compute.UsageError)) {
		return exitBadUsage
	}
	return exitBadData
}

// say writes a line to standard error. It may hold text from the user's files.
func say(line string) { fmt.Fprintln(os.Stderr, words.Printable(line)) }
