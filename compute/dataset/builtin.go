package dataset

import (
	"cmp"
	"context"
	_ "embed" // for the two measured data sets
	"fmt"
	"slices"
	"strconv"
	"strings"

	"knnrank/compute/matrix"
	"knnrank/compute/words"
)

// Iris (R. A. Fisher) and Optical Recognition of Handwritten Digits (E. Alpaydin
// and C. Kaynak) are from the UCI Machine Learning Repository, under CC BY 4.0,
// as scikit-learn ships them.
var (
	//go:embed builtin/iris.csv
	irisCSV string
	//go:embed builtin/digits.csv
	digitsCSV string
)

// Builtin describes a data set that needs no file.
type Builtin struct {
	Name, About        string
	Points, Dims       int // defaults
	MinDims            int
	Sized, Dimensioned bool // whether the points and the dimensions can change

	draw     shape
	csv      string
	defaultK int
}

// Builtins lists the built-in data sets.
func Builtins() []Builtin {
	drawn := func(name, about string, points, dims, minDims int, draw shape) Builtin {
		return Builtin{Name: name, About: about, Points: points, Dims: dims, MinDims: minDims, Sized: true, Dimensioned: true, draw: draw}
	}
	notebook := drawn("notebook", "two Gaussian clusters, as in the tutorial notebook", 70, 2, 1, twoClusters)
	notebook.defaultK = 8
	return []Builtin{
		notebook,
		drawn("blobs", "three clusters of equal size and unequal density", 300, 2, 1, blobs),
		drawn("moons", "two interleaved half circles", 300, 2, 2, moons),
		drawn("rings", "one ring inside another", 360, 2, 2, rings),
		drawn("swissroll", "a sheet rolled up in three dimensions", 800, 3, 3, swissRoll),
		drawn("uniform", "an even scatter with no structure", 300, 2, 1, uniformCube),
		drawn("gaussian", "one cloud in many dimensions, where hubs appear", 500, 50, 1, gaussianCloud),
		{Name: "iris", About: "150 flowers of three species (Fisher; UCI)", Points: 150, Dims: 4, MinDims: 4, csv: irisCSV},
		{Name: "digits", About: "handwritten digits, 8×8 pixels (Alpaydin and Kaynak; UCI)", Points: 1797, Dims: 64, MinDims: 64, csv: digitsCSV},
	}
}

// Generator yields a built-in data set, and then fresh ones like it.
type Generator struct {
	set      Builtin
	random   *legacyRandom
	measured *Data
}

// NewGenerator starts NumPy's legacy random stream at seed. Points or dims of 0
// mean the data set's default. The notebook's own data has seed 7.
func NewGenerator(name string, points, dims int, seed uint64) (*Generator, error) {
	sets := Builtins()
	at := slices.IndexFunc(sets, func(b Builtin) bool { return strings.EqualFold(b.Name, name) })
	if at < 0 {
		names := make([]string, len(sets))
		for i, set := range sets {
			names[i] = set.Name
		}
		return nil, fmt.Errorf("there is no data set %s; choose from %s", quote(name), strings.Join(names, ", "))
	}
	set := sets[at]
	points, dims = cmp.Or(points, set.Points), cmp.Or(dims, set.Dims)
	switch {
	case !set.Sized && points != set.Points, !set.Dimensioned && dims != set.Dims:
		return nil, fmt.Errorf("%s always has %d points in %d dimensions", set.Name, set.Points, set.Dims)
	case points < 2:
		return nil, fmt.Errorf("%s needs at least 2 points", set.Name)
	case dims < set.MinDims:
		return nil, fmt.Errorf("%s needs at least %s", set.Name, words.Count(set.MinDims, "dimension"))
	}
	if err := checkShape(points, dims, 8); err != nil {
		return nil, fmt.Errorf("%s: %w", set.Name, err)
	}
	set.Points, set.Dims = points, dims
	g := &Generator{set: set, random: newLegacyRandom(seed)}
	if set.draw != nil {
		return g, nil
	}
	var err error
	g.measured, err = Read(context.Background(), Stream(set.Name, strings.NewReader(set.csv)), Options{})
	return g, err
}

// Next returns the data set on its first call, and on later calls the sets that
// follow in the same stream. Iris and Digits are the same every time.
func (g *Generator) Next() *Data {
	if g.measured != nil {
		return g.measured
	}
	n, dims := g.set.Points, g.set.Dims
	points := &matrix.Dense{Rows: n, Cols: dims, F64: make([]float64, n*dims)}
	classes := &column{name: "label", kind: prose}
	for i := range n {
		if label := g.set.draw(g.random, i, n, points.Row(i, nil)); label != "" {
			classes.text.add(label)
		}
	}
	d := &Data{Name: g.set.Name, Points: *points, InputRows: n, DefaultK: g.set.defaultK, source: &table{rows: n, columns: numbered(points)}}
	for j, c := range d.source.columns {
		c.name, c.unnamed = "x"+strconv.Itoa(j+1), false
		d.Columns = append(d.Columns, Column{Name: c.name, Role: RoleFeature, Numeric: true})
	}
	d.Features = featureNames(d.source.columns)
	if classes.text.len() > 0 {
		d.source.columns = append(d.source.columns, classes)
		d.Columns = append(d.Columns, Column{Name: classes.name, Role: RoleLabel})
		d.classes = classes
		d.Labels = d.encodeLabels()
	}
	return d
}

// UniformMatrix draws an n×n matrix from [0, 1), row by row.
func (g *Generator) UniformMatrix(n int) []float64 {
	values := make([]float64, n*n)
	uniformCube(g.random, 0, 0, values)
	return values
}
