package compute

import (
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"

	"knnrank/compute/dataset"
	"knnrank/compute/graph"
	"knnrank/compute/knn"
	"knnrank/compute/rank"
)

// Option is one setting as the flags and the explorer's prompt know it.
type Option struct {
	Name     string
	Argument string // empty for a switch
	Help     string
	Choices  []string
	// ReadsFiles marks the options that make the pipeline read a file.
	ReadsFiles bool
	// Get gives the value as Set takes it.
	Get func(Settings) string
	Set func(*Settings, string) error
}

// Options lists every setting, in an order that is safe to apply them in.
func Options() []Option {
	return slices.Concat(dataOptions(), graphOptions(), scoreOptions())
}

// OptionName gives the one name of an option that has two spellings.
func OptionName(name string) string {
	switch name {
	case "neighbors":
		return "neighbours"
	case "symmetrise":
		return "symmetrize"
	case "standardise":
		return "standardize"
	case "colour":
		return "color"
	case "color-by":
		return "colour-by"
	}
	return name
}

// Arguments are the command-line words that give these settings.
func (s Settings) Arguments() []string {
	var words []string
	if s.File != "" {
		words = append(words, s.File)
		if s.File != StandardInput && strings.HasPrefix(s.File, "-") {
			words[0] = "./" + s.File
		}
	}
	for _, option := range Options() {
		switch value := option.Get(s); {
		case value == option.Get(Defaults()), option.Name == "dataset" && s.File != "":
		case option.Argument == "":
			words = append(words, "--"+option.Name)
		default:
			words = append(words, "--"+option.Name, value)
		}
	}
	return words
}

// SplitList splits a list at its commas. An item that holds a comma is quoted as in CSV.
func SplitList(list string) []string {
	reader := csv.NewReader(strings.NewReader(list))
	reader.LazyQuotes, reader.TrimLeadingSpace = true, true
	items, _ := reader.Read() // with lazy quotes the only error is an empty list
	return items
}

// JoinList is the inverse of SplitList.
func JoinList(items []string) string {
	var list strings.Builder
	_ = csv.NewWriter(&list).WriteAll([][]string{items}) // a Builder cannot fail
	return strings.TrimSuffix(list.String(), "\n")
}

func dataOptions() []Option {
	var builtins []string
	for _, builtin := range dataset.Builtins() {
		builtins = append(builtins, builtin.Name)
	}
	return []Option{
		choice("dataset", "NAME", "built-in data set", func(s *Settings) *string { return &s.Dataset }, builtins...),
		count("points", "size of a generated data set, or of each trial's subsample", 2, dataset.MaxPoints, func(s *Settings) *int { return &s.Points }),
		count("dims", "dimensions of a generated data set", 1, dataset.MaxDimensions, func(s *Settings) *int { return &s.Dims }),
		{
			Name: "seed", Argument: "N", Help: "seed of generated data, samples and layouts",
			Get: func(s Settings) string { return strconv.FormatUint(s.Seed, 10) },
			Set: func(s *Settings, value string) (err error) {
				if s.Seed, err = strconv.ParseUint(value, 10, 32); err != nil {
					return Usagef("seed must be a whole number from 0 to %d, not %q", uint32(math.MaxUint32), value)
				}
				return nil
			},
		},
		reading(text("names", "FILE|COLUMN", "where the points' names are", func(s *Settings) *string { return &s.Names })),
		reading(text("labels", "FILE|COLUMN", "where the points' labels are", func(s *Settings) *string { return &s.Labels })),
		reading(text("columns", "A,B,...", "the columns to use as features", func(s *Settings) *string { return &s.Columns })),
		reading(text("encoding", "NAME", "text encoding of a file that is not UTF-8", func(s *Settings) *string { return &s.Encoding })),
		reading(choice("graph", "KIND", "what an imported graph's values are", func(s *Settings) *dataset.GraphValues { return &s.Graph },
			dataset.Weights, dataset.Distances, dataset.Squared)),
		toggle("standardize", "scale each column to mean 0 and deviation 1", func(s *Settings) *bool { return &s.Standardize }),
	}
}

func graphOptions() []Option {
	kernel := choice("kernel", "NAME", "how distances become weights", func(s *Settings) *Kernel { return &s.Kernel }, Gaussian, Perplexity)
	sigma := number("sigma", "X|auto", "width of the Gaussian kernel (default auto: the median distance)",
		"a positive number or auto", func(sigma float64) bool { return sigma > 0 }, func(s *Settings) *float64 { return &s.Sigma })
	perplexity := number("perplexity", "U", "effective number of neighbours, from 1 to k; implies that kernel (default k/3)",
		"a number from 1 to k", func(u float64) bool { return u >= 1 }, func(s *Settings) *float64 { return &s.Perplexity })
	return []Option{
		count("k", "neighbours per point (default 15, or 8 on the notebook data)", 1, knn.MaxK, func(s *Settings) *int { return &s.K }),
		{
			Name: "metric", Argument: "NAME", Help: "how distance is measured", Choices: names(knn.Metrics()),
			Get: func(s Settings) string { return string(s.Metric) },
			Set: func(s *Settings, value string) (err error) {
				if s.Metric, err = knn.ParseMetric(value); err != nil {
					return UsageError(err.Error())
				}
				return nil
			},
		},
		choice("method", "NAME", "how neighbours are found", func(s *Settings) *knn.Method { return &s.Method }, knn.Auto, knn.Exact, knn.Descent),
		reading(text("neighbours", "FILE", "reuse the squared distances that the graph command wrote", func(s *Settings) *string { return &s.Neighbours })),
		then(kernel, func(s *Settings) { s.UseKernel(s.Kernel) }),
		then(automatic(sigma, func(s *Settings) { s.Sigma = 0 }), func(s *Settings) {
			if s.Sigma > 0 && s.Kernel == Perplexity {
				s.UseKernel(Gaussian)
			}
		}),
		then(automatic(perplexity, func(s *Settings) { s.Perplexity = 0 }), func(s *Settings) { s.UseKernel(Perplexity) }),
		choice("symmetrize", "HOW", "how one-way neighbours are joined (default union, or none under perplexity)",
			func(s *Settings) *graph.Symmetry { return &s.Symmetrize }, graph.Union, graph.Mutual, graph.Mean, graph.None),
		toggle("balance", "rank the doubly stochastic scaling of the graph", func(s *Settings) *bool { return &s.Balance }),
	}
}

func scoreOptions() []Option {
	return []Option{
		number("alpha", "X", "PageRank's damping: 0 to 0.9999, or exactly 1", "from 0 to 0.9999, or exactly 1",
			func(alpha float64) bool { return alpha >= 0 && alpha <= rank.MaxAlpha || alpha == 1 }, func(s *Settings) *float64 { return &s.Alpha }),
		text("from", "ROW_OR_NAME,...", "personalise PageRank: restart only at these points", func(s *Settings) *string { return &s.From }),
		{
			Name: "layout", Argument: "NAME|A,B", Help: "how the map places points, or two columns to plot", Choices: []string{LayoutAuto, LayoutPCA, LayoutGraph},
			Get: func(s Settings) string { return s.Layout },
			Set: func(s *Settings, value string) (err error) {
				if s.Layout = value; s.layoutColumns() == nil {
					if s.Layout, err = OneOf("layout", value, LayoutAuto, LayoutPCA, LayoutGraph); err != nil {
						return Usagef("layout must be auto, pca, graph or two columns A,B, not %q", value)
					}
				}
				return nil
			},
		},
		number("duplicate-within", "X", "distance up to which neighbours count as duplicates", "a distance of 0 or more",
			func(within float64) bool { return within >= 0 }, func(s *Settings) *float64 { return &s.DuplicateWithin }),
	}
}
