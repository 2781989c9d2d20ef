package compute

import (
	"context"
	"errors"
	"fmt"
	"os"

	"knnrank/compute/dataset"
	"knnrank/compute/internal/cache"
	"knnrank/compute/knn"
)

type standardized struct{}

// Load reads or generates the points, standardised if the settings say so.
func (r *Request) Load(s Settings) (*dataset.Data, error) {
	data, err := r.loadAsGiven(s)
	if err != nil {
		return nil, err
	}
	return r.standardize(data, s)
}

func (r *Request) loadAsGiven(s Settings) (*dataset.Data, error) {
	s = s.ForInput()
	s.Standardize = false
	if s.File != "" {
		s.Dataset, s.Points, s.Dims = "", 0, 0
	}
	return step[dataset.Data]{stage: StageLoad, own: s, tier: cache.Dear,
		run: func(ctx context.Context, progress *cache.Progress) (*dataset.Data, error) {
			options := dataset.Options{
				Names: s.Names, Labels: s.Labels, Columns: SplitList(s.Columns), Keep: s.layoutColumns(),
				Encoding: s.Encoding, Graph: s.Graph, Progress: progress.Report,
			}
			switch s.File {
			case "":
				generator, err := s.generator()
				if err != nil {
					return nil, err
				}
				return generator.Next().With(options)
			case StandardInput:
				return dataset.Read(ctx, r.pipeline.stdin, options)
			}
			return dataset.Read(ctx, dataset.File(s.File), options)
		}}.get(r)
}

// generator starts the stream of the built-in data set. On a set of fixed size,
// Points is left to mean the size of a trial's subsample.
func (s Settings) generator() (*dataset.Generator, error) {
	if builtin, _ := s.Builtin(); !builtin.Sized {
		s.Points = 0
	}
	generator, err := dataset.NewGenerator(s.Dataset, s.Points, s.Dims, s.Seed)
	if err != nil {
		return nil, UsageError(err.Error())
	}
	return generator, nil
}

func (r *Request) standardize(data *dataset.Data, s Settings) (*dataset.Data, error) {
	if !s.Standardize {
		return data, nil
	}
	if data.Graph != nil {
		return nil, Usagef("%s is a graph, and has no columns to standardize", data.Name)
	}
	return step[dataset.Data]{stage: StageLoad, parent: cache.Identity(data), own: standardized{}, tier: cache.Dear,
		run: func(ctx context.Context, _ *cache.Progress) (*dataset.Data, error) { return data.Standardized(ctx) },
	}.get(r)
}

func (r *Request) space(data *dataset.Data, metric knn.Metric) (*knn.Space, error) {
	return step[knn.Space]{stage: StageLoad, parent: cache.Identity(data), own: metric, tier: cache.Dear,
		run: func(ctx context.Context, _ *cache.Progress) (*knn.Space, error) {
			space, err := knn.NewSpace(ctx, data.Points, metric)
			if bad := (*knn.RowError)(nil); errors.As(err, &bad) {
				return nil, fmt.Errorf("%s: row %d: %s", data.Name, data.Row(bad.Row), bad.Reason)
			} else if err != nil {
				return nil, fmt.Errorf("%s: %w", data.Name, err)
			}
			return space, nil
		}}.get(r)
}

// CheckOutput refuses a path that is one of the files that the settings read.
// stdin is consulted for a file that was redirected there, and may be nil.
func (s Settings) CheckOutput(path string, stdin *os.File) error {
	output, err := os.Stat(path)
	if err != nil || !output.Mode().IsRegular() {
		return nil
	}
	for _, input := range []string{s.File, s.Names, s.Labels, s.Neighbours} {
		info, err := os.Stat(input)
		if input == StandardInput {
			info, err = stdin.Stat()
		}
		if err == nil && os.SameFile(info, output) {
			return Usagef("%s is an input, and is never overwritten: choose another name", path)
		}
	}
	return nil
}
