package compute_test

import (
	"context"
	"fmt"
	"log"

	"knnrank/compute"
	"knnrank/compute/matrix"
)

func ExampleNeighbourGraph() {
	points := matrix.Dense{Rows: 4, Cols: 2, F32: []float32{
		0, 0,
		3, 4,
		0, 1,
		9, 9,
	}}
	graph, err := compute.NeighbourGraph(context.Background(), points, compute.GraphOptions{K: 2})
	if err != nil {
		log.Fatal(err)
	}
	for point := range graph.Len() {
		fmt.Println(graph.Row(point))
	}
	// Output:
	// [2 1] [1 25]
	// [2 0] [18 25]
	// [0 1] [1 18]
	// [1 2] [61 145]
}

func ExampleNeighbourGraph_perplexity() {
	points := matrix.Dense{Rows: 4, Cols: 1, F64: []float64{0, 1, 3, 7}}
	options := compute.GraphOptions{K: 3, Metric: "manhattan", Seed: 1, Perplexity: 2}
	graph, err := compute.NeighbourGraph(context.Background(), points, options)
	if err != nil {
		log.Fatal(err)
	}
	neighbours, probabilities := graph.Row(0)
	fmt.Printf("%d %.2f\n", neighbours, probabilities)
	// Output: [1 2 3] [0.66 0.33 0.01]
}
