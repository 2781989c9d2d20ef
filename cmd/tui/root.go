package main

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"knnrank/compute"
	"knnrank/themes"
)

// version is set by a release build.
var version string

// app is what the commands share.
type app struct {
	pipeline *compute.Pipeline
	flags    flags
	settings compute.Settings
	look     themes.Look
	// started is set once the command line has been understood: an error before that is bad usage.
	started bool
}

func (a *app) rootCommand() *cobra.Command {
	root := a.exploreCommand()
	root.Version = versionText() // a template for it would keep every method of every library in the binary
	root.SilenceErrors, root.SilenceUsage = true, true
	a.flags.register(root)
	root.AddCommand(a.lessonCommand(), a.rankCommand(), a.graphCommand(), a.trialsCommand(), a.snapshotCommand(), a.serveCommand())
	return root
}

// action makes a command's body, which gets the settings from the flags and the FILE argument.
func (a *app) action(body func(*cobra.Command) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) (err error) {
		a.started = true
		if a.settings, err = a.flags.settings(args); err != nil {
			return err
		}
		if a.look, err = a.flags.look(os.Environ()); err != nil {
			return err
		}
		return body(command)
	}
}

func versionText() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

func (a *app) printTimings() {
	if !a.flags.timings {
		return
	}
	seconds := map[string]float64{}
	for _, stage := range []compute.Stage{compute.StageLoad, compute.StageNeighbours, compute.StageWeights, compute.StagePageRank} {
		seconds[string(stage)] = 0
	}
	for stage, work := range a.pipeline.Work() {
		seconds[stage] = work.Time.Seconds()
	}
	line, _ := json.Marshal(seconds) // finite numbers always encode
	fmt.Fprintf(os.Stderr, "%s\n", line)
}
