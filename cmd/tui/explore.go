package main

import (
	"context"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"knnrank/cmd/tui/internal/session"
	"knnrank/compute"
	"knnrank/model"
	"knnrank/model/lesson"
	"knnrank/themes"
)

func (a *app) exploreCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "knnrank [FILE]",
		Short: "Explore degree and PageRank on a k-nearest-neighbour graph",
		Long: "knnrank turns points into a k-nearest-neighbour graph and shows, live, how each point's\n" +
			"weighted degree relates to its PageRank. With no FILE it opens the notebook data; - reads\n" +
			"standard input. Press ? in the explorer for the keys.",
		Example: `  knnrank
  knnrank points.csv
  knnrank vectors.npy --names words.txt --metric cosine
  knnrank --dataset digits --screen health
  zcat table.tsv.gz | knnrank -`,
		Args: cobra.MaximumNArgs(1), SuggestionsMinimumDistance: 2,
	}
	view := addViewFlags(command)
	command.RunE = a.action(func(command *cobra.Command) error {
		if _, err := os.Stat(a.settings.File); err != nil && len(a.settings.File) > 2 {
			if similar := command.SuggestionsFor(a.settings.File); len(similar) > 0 {
				return compute.Usagef("there is no file or command %q: did you mean %s?", a.settings.File, similar[0])
			}
		}
		config := a.modelConfig()
		config.View = view
		return a.explore(command.Context(), config, nil)
	})
	return command
}

func (a *app) lessonCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "lesson",
		Short:   "Learn why PageRank is a smoothed kNN score",
		Long:    "Walk through the argument in short steps, beside live panels. PgDn and PgUp move.",
		Example: "  knnrank lesson\n  knnrank lesson --step 8 --theme light",
		Args:    cobra.NoArgs,
	}
	step := command.Flags().Int("step", 1, "start at step `N`")
	command.RunE = a.action(func(command *cobra.Command) error {
		config := a.modelConfig()
		if config.LessonStep = *step; *step < 1 {
			config.LessonStep = -1
		}
		return a.explore(command.Context(), config, nil)
	})
	return command
}

// modelConfig is an explorer for this process's own terminal.
func (a *app) modelConfig() model.Config {
	return model.Config{Pipeline: a.pipeline, Settings: a.settings, Look: a.look, Renderer: themes.Environment(os.Environ()).Renderer()}
}

func checkStep(config model.Config) error {
	switch steps := len(lesson.Steps()); {
	case config.LessonStep < 0 || config.LessonStep > steps:
		return compute.Usagef("step must be from 1 to %d", steps)
	case config.LessonStep > 0 && config.Class == nil && config.Settings != compute.Defaults():
		return compute.Usagef("each step of the lesson has its own data and settings: change them from inside it")
	}
	return nil
}

func (a *app) explore(ctx context.Context, config model.Config, started func(*session.Session)) error {
	if err := checkStep(config); err != nil {
		return err
	}
	terminal, err := session.OpenLocal()
	if err != nil {
		return compute.Usagef("the explorer needs a terminal: use `knnrank rank` for the scores as text, or `knnrank snapshot` for a picture")
	}
	if config.Settings.File == compute.StandardInput && term.IsTerminal(os.Stdin.Fd()) {
		return compute.Usagef("- reads data from standard input, but nothing is piped in")
	}
	size := terminal.Size()
	config.Width, config.Height = size.Width, size.Height
	return terminal.Run(ctx, model.New(ctx, config), started)
}
