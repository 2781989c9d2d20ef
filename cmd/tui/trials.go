package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"knnrank/compute"
	"knnrank/compute/report"
	"knnrank/compute/words"
)

func (a *app) trialsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "trials [FILE]",
		Short: "Average the agreement over many random data sets",
		Long: "Average the agreement of degree and PageRank over fresh draws of a built-in data set,\n" +
			"or over seeded subsamples of a file.",
		Example: `  knnrank trials
  knnrank trials --dataset moons --trials 1000 --format json
  knnrank trials points.csv --points 100`,
		Args: cobra.MaximumNArgs(1),
	}
	count := command.Flags().Int("trials", compute.DefaultTrials, "run `N` trials")
	format := addChoiceFlag(command, "format", "output format", "table", "json")
	command.RunE = a.action(func(command *cobra.Command) error {
		if *count < 1 || *count > compute.MaxTrials {
			return compute.Usagef("trials must be from 1 to %s, not %d", words.Int(compute.MaxTrials), *count)
		}
		var trials *compute.Trials
		var notes []string
		err := a.compute(command.Context(), func(r *compute.Request) error {
			data, err := r.Load(a.settings)
			if err == nil {
				notes = compute.Notes(data, a.settings)
				trials, err = r.Trials(a.settings, *count)
			}
			return err
		})
		if err != nil {
			return err
		}
		sayNotes(notes...)
		return writeTo(command.Context(), "", func(w io.Writer) error {
			if format.value == "json" {
				return report.WriteTrialsJSON(w, trials)
			}
			_, err := io.WriteString(w, a.spelt(trialsTable(trials)))
			return err
		})
	})
	return command
}

func trialsTable(trials *compute.Trials) string {
	text := trials.Describe() + "\n"
	if mean := trials.Mean(); mean.Tied {
		text += "all tied\n"
	} else {
		text += fmt.Sprintf("%s\nr %.5f · ρ %.5f\n", overlapLine(mean, 3), mean.Pearson, mean.Spearman)
	}
	if skipped := trials.Skipped(); skipped != "" {
		text += words.Printable(skipped) + "\n"
	}
	return text
}
