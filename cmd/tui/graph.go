package main

import (
	"cmp"
	"io"
	"os"

	"github.com/spf13/cobra"

	"knnrank/compute"
	"knnrank/compute/export"
	"knnrank/compute/words"
)

func (a *app) graphCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "graph [FILE]",
		Short: "Write the k-nearest-neighbour graph",
		Long: "Write the graph as an n×n matrix whose column j holds what leaves point j: squared distances,\n" +
			"probabilities with --perplexity, or symmetric similarities with --kernel gaussian.",
		Example: `  knnrank graph points.npy -k 15 -o graph.npz
  knnrank graph points.npy -k 90 --perplexity 30 -o p.mtx
  knnrank graph points.csv --kernel gaussian > edges.csv
  knnrank rank points.npy --neighbours graph.npz`,
		Args: cobra.MaximumNArgs(1),
	}
	output := command.Flags().StringP("output", "o", "", "write to `OUT`, a .npz, .mtx or .csv file (default CSV on standard output)")
	command.RunE = a.batchAction(func(command *cobra.Command) error {
		if *output == "-" {
			*output = ""
		}
		write, err := export.GraphWriter(cmp.Or(*output, ".csv"))
		if err != nil {
			return compute.UsageError(err.Error())
		}
		if err := a.settings.CheckOutput(*output, os.Stdin); err != nil {
			return err
		}
		var file export.GraphFile
		var found *compute.Neighbours
		err = a.compute(command.Context(), func(r *compute.Request) (err error) {
			file, found, err = r.GraphFile(a.settings)
			return err
		})
		if err != nil {
			return err
		}
		sayNotes(compute.Notes(found.Data, a.settings)...)
		say(dotted(found.Data.Name, compute.Shape(found.Data), words.Count(found.K, "neighbour"), found.MetricName(a.settings), found.Provenance()))
		return writeTo(command.Context(), *output, func(w io.Writer) error { return write(w, file) })
	})
	return command
}
