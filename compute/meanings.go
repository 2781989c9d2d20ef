package compute

import (
	"knnrank/compute/graph"
	"knnrank/compute/knn"
)

// Meaning says in a few words when to pick one of an option's choices, or is empty.
func (o Option) Meaning(choice string) string {
	switch o.Name {
	case "metric":
		return map[knn.Metric]string{
			knn.Euclidean:   "the straight line, for measurements",
			knn.SqEuclidean: "its square: the same neighbours, other weights",
			knn.Manhattan:   "the sum of the differences",
			knn.Chebyshev:   "the largest difference",
			knn.Canberra:    "differences relative to the values",
			knn.BrayCurtis:  "for counts and abundances",
			knn.Hamming:     "the share of columns that differ",
			knn.Cosine:      "the angle, for embeddings",
			knn.Correlation: "the angle after centring, for profiles",
			knn.Jaccard:     "for sets: which values are not zero",
			knn.Hellinger:   "for histograms and probabilities",
			knn.Haversine:   "latitude and longitude, in radians",
		}[knn.Metric(choice)]
	case "method":
		return map[knn.Method]string{
			knn.Auto:    "exact wherever that is about as fast",
			knn.Exact:   "the true neighbours, however long that takes",
			knn.Descent: "approximate, with its recall measured",
		}[knn.Method(choice)]
	case "symmetrize":
		return graph.Symmetry(choice).Meaning()
	}
	return ""
}
