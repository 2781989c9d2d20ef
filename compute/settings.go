package compute

import (
	"knnrank/compute/dataset"
	"knnrank/compute/graph"
	"knnrank/compute/knn"
)

// Kernel turns distances into weights.
type Kernel string

// The kernels.
const (
	Gaussian   Kernel = "gaussian"
	Perplexity Kernel = "perplexity"
)

// The layouts that have a name. Any other is two columns, "A,B".
const (
	LayoutAuto  = "auto"
	LayoutPCA   = "pca"
	LayoutGraph = "graph"
)

const (
	// StandardInput is the file name that stands for standard input.
	StandardInput = "-"
	// StandardInputName is what messages and titles call it.
	StandardInputName = "standard input"

	defaultK = 15
)

// Source is the part of the settings that decides what the points are.
type Source struct {
	File    string // empty for built-in data
	Opening int    // tells one opening of File from the next, which reads it afresh
	Dataset string
	Points  int // 0 is the data set's default
	Dims    int

	Names    string
	Labels   string
	Columns  string
	Encoding string
	Graph    dataset.GraphValues
}

// Settings is everything that a result depends on. It is comparable, and a zero
// in a field that allows one means "whatever suits the data".
type Settings struct {
	Source
	Seed        uint64
	Standardize bool

	K          int
	Metric     knn.Metric
	Method     knn.Method
	Neighbours string // a file that stands in for the search

	Kernel     Kernel
	Sigma      float64
	Perplexity float64
	Symmetrize graph.Symmetry
	Balance    bool

	Alpha float64
	From  string

	Layout          string
	DuplicateWithin float64
}

// Defaults opens the notebook data.
func Defaults() Settings {
	return Settings{
		Source: Source{Dataset: "notebook"},
		Seed:   7, Metric: knn.Euclidean, Method: knn.Auto, Alpha: 0.85,
	}
}

// WithSource switches to other points, and drops the settings that only made
// sense for the old ones.
func (s Settings) WithSource(source Source) Settings {
	s.Source, s.Sigma, s.From, s.Neighbours = source, 0, "", ""
	s.Metric, s.Standardize, s.DuplicateWithin = knn.Euclidean, false, 0
	if s.layoutColumns() != nil {
		s.Layout = ""
	}
	return s
}

// UseKernel switches kernel, and drops the other one's parameter.
func (s *Settings) UseKernel(kernel Kernel) {
	if s.Kernel = kernel; kernel == Perplexity {
		s.Sigma = 0
	} else {
		s.Perplexity = 0
	}
}

// Symmetry is the way to symmetrise, with the kernel's default filled in.
func (s Settings) Symmetry() graph.Symmetry {
	switch {
	case s.Symmetrize != "":
		return s.Symmetrize
	case s.Kernel == Perplexity:
		return graph.None
	}
	return graph.Union
}

// PerplexityAt is the perplexity used with k neighbours.
func (s Settings) PerplexityAt(k int) float64 {
	if s.Perplexity > 0 {
		return s.Perplexity
	}
	return max(1, float64(k)/3)
}

// Builtin describes the built-in data set in use, if one is.
func (s Source) Builtin() (dataset.Builtin, bool) {
	for _, builtin := range dataset.Builtins() {
		if s.File == "" && builtin.Name == s.Dataset {
			return builtin, true
		}
	}
	return dataset.Builtin{}, false
}

// ForInput clears the settings that Load ignores, so that two values are equal
// exactly when they load the same input.
func (s Settings) ForInput() Settings {
	input := Settings{Source: s.Source, Standardize: s.Standardize}
	if s.File == "" {
		input.Seed = s.Seed
	}
	if s.layoutColumns() != nil {
		input.Layout = s.Layout
	}
	return input
}

// ForMap clears the settings that do not move the points on the map.
func (s Settings) ForMap() Settings {
	placing := s.ForInput()
	placing.Seed, placing.Metric, placing.Method, placing.Neighbours, placing.Layout = s.Seed, s.Metric, s.Method, s.Neighbours, s.Layout
	return placing
}

// ForSearch clears the settings that the neighbour lists do not depend on.
func (s Settings) ForSearch() Settings {
	search := s.ForMap()
	search.K = s.K
	return search
}

func (s Settings) layoutColumns() []string {
	if columns := SplitList(s.Layout); len(columns) == 2 {
		return columns
	}
	return nil
}
