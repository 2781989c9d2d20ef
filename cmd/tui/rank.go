package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"knnrank/compute"
	"knnrank/compute/export"
	"knnrank/compute/report"
)

func (a *app) rankCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rank [FILE]",
		Short: "Print scores, their agreement and the graph's health",
		Long: "Print each point's degree and PageRank, how far the two agree, and the graph's health.\n" +
			"The CSV has a line for each input row, ready to merge onto the source by id or row.",
		Example: `  knnrank rank
  knnrank rank points.csv -k 30 --alpha 0.99 --top 20
  knnrank rank vectors.npy --names words.txt --metric cosine --from king
  knnrank rank points.parquet -o scores.csv`,
		Args: cobra.MaximumNArgs(1),
	}
	format := addChoiceFlag(command, "format", "output format, which OUT's extension also sets", "table", "csv", "json")
	top := command.Flags().Int("top", 0, "list only the best `N` (default 10 in a table, all in CSV)")
	output := command.Flags().StringP("output", "o", "", "write to `OUT` instead of standard output")
	command.RunE = a.batchAction(func(command *cobra.Command) error {
		if ending := strings.ToLower(filepath.Ext(*output)); !command.Flags().Changed("format") {
			if format.value = map[string]string{"": "table", ".txt": "table", ".csv": "csv", ".json": "json"}[ending]; format.value == "" {
				return compute.Usagef("%s: name a .csv, .json or .txt file, or give --format", *output)
			}
		}
		if *top < 1 && command.Flags().Changed("top") {
			return compute.Usagef("top must be at least 1, not %d", *top)
		}
		if err := a.settings.CheckOutput(*output, os.Stdin); err != nil {
			return err
		}
		ranked := report.Rank{Top: *top}
		if err := a.compute(command.Context(), func(r *compute.Request) error { return a.rank(r, &ranked, format.value != "csv") }); err != nil {
			return err
		}
		sayNotes(append(compute.Notes(ranked.Data, a.settings), ranked.CopiesNote())...)
		return writeTo(command.Context(), *output, func(w io.Writer) error { return a.writeRank(w, ranked, format.value) })
	})
	return command
}

func (a *app) rank(r *compute.Request, ranked *report.Rank, compare bool) (err error) {
	if ranked.Result, err = r.Run(a.settings); err != nil {
		return err
	}
	if ranked.Health, err = r.Health(ranked.Result); err != nil {
		return err
	}
	if compare {
		if ranked.Comparison, err = r.Compare(ranked.Result); err != nil {
			return err
		}
	}
	if a.settings.Layout != "" {
		ranked.Map, err = r.Map(a.settings)
	}
	return err
}

func (a *app) writeRank(w io.Writer, ranked report.Rank, format string) error {
	switch format {
	case "json":
		return ranked.WriteJSON(w)
	case "csv":
		var best []int32
		if ranked.Top > 0 {
			best = ranked.PageRank.Order[:min(ranked.Top, ranked.Data.Len())]
		}
		return export.CSV(w, report.Scores(ranked.Result, ranked.Health, ranked.Map, best))
	}
	_, err := io.WriteString(w, a.spelt(rankTable(ranked)))
	return err
}
