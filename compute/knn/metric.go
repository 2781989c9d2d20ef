package knn

import (
	"fmt"
	"slices"
	"strings"
)

// Metric names a way to measure the distance between two rows.
type Metric string

// The metrics. Each has the meaning that SciPy or scikit-learn gives it.
const (
	Euclidean   Metric = "euclidean"
	SqEuclidean Metric = "sqeuclidean"
	Manhattan   Metric = "manhattan"
	Chebyshev   Metric = "chebyshev"
	Canberra    Metric = "canberra"
	BrayCurtis  Metric = "braycurtis"
	Hamming     Metric = "hamming"
	Cosine      Metric = "cosine"
	Correlation Metric = "correlation"
	Jaccard     Metric = "jaccard"
	Hellinger   Metric = "hellinger"
	Haversine   Metric = "haversine"
)

// Metrics lists every metric, the default first.
func Metrics() []Metric {
	return []Metric{
		Euclidean, SqEuclidean, Manhattan, Chebyshev, Canberra, BrayCurtis,
		Hamming, Cosine, Correlation, Jaccard, Hellinger, Haversine,
	}
}

// ParseMetric accepts a metric's name or alias, in any case.
func ParseMetric(name string) (Metric, error) {
	metric := Metric(strings.ToLower(strings.TrimSpace(name)))
	switch metric {
	case "l2":
		return Euclidean, nil
	case "l1":
		return Manhattan, nil
	case "linf":
		return Chebyshev, nil
	}
	if slices.Contains(Metrics(), metric) {
		return metric, nil
	}
	var names []string
	for _, known := range Metrics() {
		names = append(names, string(known))
	}
	return "", fmt.Errorf("unknown metric %q: choose from %s", name, strings.Join(names, ", "))
}
