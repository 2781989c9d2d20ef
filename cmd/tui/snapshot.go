package main

import (
	"fmt"
	"io"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"knnrank/compute"
	"knnrank/model"
	"knnrank/themes"
	"knnrank/views/canvas"
	"knnrank/views/picture"
)

const widestSnapshot, tallestSnapshot = 1000, 300

func (a *app) snapshotCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "snapshot [FILE]",
		Short: "Write one settled frame of the explorer, as text or PNG",
		Long: "Open the explorer without a terminal, press keys, wait for every result and write the frame.\n" +
			"In --keys, a character is itself and other keys are named: <enter>, <esc>, <down>, <pgdown>, <tab>, <lt>.",
		Example: `  knnrank snapshot
  knnrank snapshot --size 160x45 --keys 'KK2' -o compare.png
  knnrank snapshot points.csv --keys '/17<enter>' -o point.txt`,
		Args: cobra.MaximumNArgs(1),
	}
	flags, view := command.Flags(), addViewFlags(command)
	size := flags.String("size", "120x40", "the frame's `WIDTHxHEIGHT`, in cells")
	keys := flags.String("keys", "", "`KEYS` to press first")
	step := flags.Int("step", 0, "show step `N` of the lesson")
	output := flags.StringP("output", "o", "", "write to `OUT`, a .png or .txt file, instead of standard output")
	command.RunE = a.action(func(command *cobra.Command) error {
		config := a.modelConfig()
		config.View, config.LessonStep = view, *step
		write, err := a.prepareSnapshot(&config, *size, *keys, *output)
		if err != nil {
			return err
		}
		driver := model.Drive(model.New(command.Context(), config))
		defer driver.Close()
		if err := driver.Type(*keys); err != nil {
			return err
		}
		return writeTo(command.Context(), *output, func(w io.Writer) error { return write(w, driver.Frame().Canvas) })
	})
	return command
}

// prepareSnapshot checks the flags before any work is done, and completes the configuration.
func (a *app) prepareSnapshot(config *model.Config, size, keys, output string) (write func(io.Writer, *canvas.Canvas) error, err error) {
	_, err = fmt.Sscanf(size+"\n", "%dx%d\n", &config.Width, &config.Height)
	if err != nil || config.Width < 1 || config.Height < 1 || config.Width > widestSnapshot || config.Height > tallestSnapshot {
		return nil, compute.Usagef("size must be like 120x40, and at most %dx%d, not %q", widestSnapshot, tallestSnapshot, size)
	}
	if _, err := model.ParseKeys(keys); err != nil {
		return nil, compute.UsageError(err.Error())
	}
	if err := checkStep(*config); err != nil {
		return nil, err
	}
	if output == "" || output == "-" {
		if config.Look.Colour == "never" || config.Look.Colour == themes.Auto && !term.IsTerminal(os.Stdout.Fd()) {
			config.Look.Colour = "never"
			return picture.Writer(".txt")
		}
		return func(w io.Writer, frame *canvas.Canvas) error {
			_, err := io.WriteString(w, frame.String()+"\n")
			return err
		}, nil
	}
	// A file does not depend on the terminal that happened to make it.
	neutral := themes.Environment{"TERM=xterm-256color", "COLORTERM=truecolor"}
	config.Renderer = neutral.Renderer()
	if config.Look, err = a.flags.look(neutral); err != nil {
		return nil, err
	}
	if config.Look.Colour == "never" || picture.IsText(output) {
		config.Look.Theme = themes.Monochrome
	}
	if write, err = picture.Writer(output); err != nil {
		return nil, compute.UsageError(err.Error())
	}
	return write, a.settings.CheckOutput(output, os.Stdin)
}
