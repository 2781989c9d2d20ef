package compute

import (
	"knnrank/compute/dataset"
	"knnrank/compute/export"
)

// GraphFile builds what the graph command writes: squared distances, or weights
// if any setting speaks of them.
func (r *Request) GraphFile(s Settings) (export.GraphFile, *Neighbours, error) {
	data, err := r.Load(s)
	if err != nil {
		return export.GraphFile{}, nil, err
	}
	n, err := r.neighbours(data, s, forOnce)
	if err != nil {
		return export.GraphFile{}, nil, err
	}
	if n.HasDistances() && s.Kernel == "" && s.Sigma == 0 && s.Symmetrize == "" && !s.Balance {
		file, err := r.DistancesFile(n, s)
		return file, n, err
	}
	w, err := r.weights(n, s)
	if err != nil {
		return export.GraphFile{}, nil, err
	}
	return w.File(), n, nil
}

// DistancesFile is the neighbour lists as a file. It carries automatic σ, which
// cannot be worked out again without the points.
func (r *Request) DistancesFile(n *Neighbours, s Settings) (file export.GraphFile, err error) {
	file = fileOver(n.Data)
	file.Arcs, file.Values, file.Metric, file.Directed = *n.Lists, dataset.Squared, n.MetricName(s), true
	file.Sigma, err = r.AutoSigma(n.Data, s)
	return file, err
}

// File is the ranked graph as a file.
func (w *Weights) File() export.GraphFile {
	file := fileOver(w.Data)
	file.Arcs, file.Values, file.Directed = w.Graph.Matrix(), dataset.Weights, w.Graph.Directed
	return file
}

// MetricName is the metric behind the lists, or "" for an imported graph that does not say.
func (n *Neighbours) MetricName(s Settings) string {
	if n.Data.Graph != nil {
		return n.Data.Graph.Metric
	}
	return string(s.Metric)
}

func fileOver(data *dataset.Data) export.GraphFile {
	file := export.GraphFile{Rows: data.Rows(), InputRows: data.InputRows}
	if data.ArcsUseIDs() {
		file.ID = data.ID
	}
	return file
}
