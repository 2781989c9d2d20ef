package compute

import (
	"fmt"
	"slices"

	"knnrank/compute/dataset"
	"knnrank/compute/graph"
	"knnrank/compute/knn"
	"knnrank/compute/words"
)

// Notes says how the input was read, and which setting might suit it better.
func Notes(data *dataset.Data, s Settings) []string {
	notes := slices.Clone(data.Notes)
	if data.CosineHint && s.Metric == knn.Euclidean {
		notes = append(notes, "These wide vectors vary in length; if they are embeddings, --metric cosine probably suits them.")
	}
	if g := data.Graph; g != nil && g.Directed && g.Values == dataset.Weights && s.Symmetry() != graph.None {
		notes = append(notes, "This graph was saved directed; --symmetrize none keeps its directions.")
	}
	return notes
}

// CopiesNote says that exact copies are present, or is empty.
func (r *Result) CopiesNote() string {
	groups := r.Copies.Members
	if len(groups) == 0 {
		return ""
	}
	return fmt.Sprintf("Exact copies are present (%s, the largest ×%s) and distort both scores.",
		words.Count(len(groups), "group"), words.Int(len(groups[0])))
}

// Shape is the data's size in a few characters: "70×2", or "graph of 70".
func Shape(data *dataset.Data) string {
	if data.Graph != nil {
		return "graph of " + words.Int(data.Len())
	}
	return words.Int(data.Len()) + "×" + words.Int(data.Points.Cols)
}

// Provenance says how the neighbours were found, and how good they are.
func (n *Neighbours) Provenance() string {
	if n.Method == knn.Exact || n.Method == Imported {
		return string(n.Method)
	}
	return fmt.Sprintf("%s, recall %.3f", n.Method, n.Recall)
}

// Size counts the graph's edges, or its arcs if it is directed.
func (w *Weights) Size() string {
	if w.Graph.Directed {
		return words.Count(w.Graph.Edges, "arc")
	}
	return words.Count(w.Graph.Edges, "edge")
}
