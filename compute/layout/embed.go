package layout

import (
	"context"
	"errors"

	"knnrank/compute/matrix"
)

// Options steer Embed.
type Options struct {
	HasDistances bool // the lists hold squared distances; otherwise weights
	Start        *Map // nil to start from the graph alone
	Seed         uint64
	Frame        func(m *Map, fraction float64) // may be nil; each map is the callee's to keep
}

// Embed lays out the graph of the neighbour lists.
func Embed(context.Context, matrix.Sparse, Options) (*Map, error) {
	return nil, errors.ErrUnsupported
}
