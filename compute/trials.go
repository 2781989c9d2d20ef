package compute

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"knnrank/compute/dataset"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/rank"
	"knnrank/compute/words"
)

// DefaultTrials is how many trials the notebook runs.
const DefaultTrials = 100

// MaxTrials bounds the memory that a run of trials takes.
const MaxTrials = 1_000_000

// Trials is the agreement of the two scores on many data sets.
type Trials struct {
	Wanted     int
	Points     int  // in each
	Subsampled bool // they are parts of the input, not fresh draws
	// Scored holds the trials that have an agreement, in order. The others were
	// all tied, or gave no graph.
	Scored       []rank.Agreement
	Tied, Failed int
	Failure      error // the first
}

// Tried is how many trials have finished.
func (t *Trials) Tried() int { return len(t.Scored) + t.Tied + t.Failed }

// Describe says what the trials so far were run on.
func (t *Trials) Describe() string {
	kind := "fresh data set"
	if t.Subsampled {
		kind = "subsample"
	}
	return words.Count(t.Tried(), kind) + " of " + words.Count(t.Points, "point")
}

// Skipped says which trials are not in the means, or is empty.
func (t *Trials) Skipped() string {
	var reasons []string
	if t.Tied > 0 {
		reasons = append(reasons, words.Int(t.Tied)+" all tied")
	}
	if t.Failed > 0 {
		reasons = append(reasons, words.Int(t.Failed)+" with no graph ("+t.Failure.Error()+")")
	}
	if reasons == nil {
		return ""
	}
	return "Not counted: " + strings.Join(reasons, ", ") + "."
}

// Mean averages the scored trials. It is Tied if there are none.
func (t *Trials) Mean() rank.Agreement {
	mean := rank.Agreement{Tied: len(t.Scored) == 0, Overlap: rank.Overlaps(t.Points)}
	if mean.Tied {
		return mean
	}
	count := float64(len(t.Scored))
	for _, trial := range t.Scored {
		mean.Pearson += trial.Pearson
		mean.Spearman += trial.Spearman
		for i, overlap := range trial.Overlap {
			mean.Overlap[i].Share += math.Round(overlap.Share * float64(overlap.M)) // whole points add up exactly
		}
	}
	mean.Pearson, mean.Spearman = mean.Pearson/count, mean.Spearman/count
	for i := range mean.Overlap {
		mean.Overlap[i].Share /= count * float64(mean.Overlap[i].M)
	}
	return mean
}

// Trials scores count data sets, and streams them through Partial. For generated
// data they are the sets that follow it in its random stream; for any other,
// seeded subsamples. PageRank is never personalised, since the points differ.
func (r *Request) Trials(s Settings, count int) (*Trials, error) {
	s.From, s.Neighbours = "", ""
	trials := &Trials{Wanted: count}
	draw, err := r.trialSource(s, trials)
	if err != nil {
		return nil, err
	}
	batch := make([]*dataset.Data, max(1, min(8*parallel.Workers(), 20_000/trials.Points)))
	for progress := r.report(StageTrials); trials.Tried() < count; {
		soFar := *trials
		soFar.Scored = slices.Clip(soFar.Scored)
		progress.Publish(&soFar)
		progress.Report(float64(trials.Tried()) / float64(count))

		batch = batch[:min(len(batch), count-trials.Tried())]
		for i := range batch {
			batch[i] = draw()
		}
		if err := r.scoreBatch(batch, s, trials); err != nil {
			return nil, err
		}
	}
	if trials.Failed == count {
		return nil, trials.Failure
	}
	return trials, nil
}

func (r *Request) trialSource(s Settings, trials *Trials) (draw func() *dataset.Data, err error) {
	data, err := r.loadAsGiven(s)
	if err != nil {
		return nil, err
	}
	if builtin, _ := s.Builtin(); builtin.Sized {
		stream, err := s.generator()
		if err != nil {
			return nil, err
		}
		trials.Points = stream.Next().Len()
		options := dataset.Options{Columns: SplitList(s.Columns)}
		return func() *dataset.Data {
			chosen, _ := stream.Next().With(options) // these columns were just found in the first set
			return chosen
		}, nil
	}
	// Four fifths keeps most of the structure; past 2,000 points trials would stop being quick.
	trials.Subsampled, trials.Points = true, cmp.Or(s.Points, max(2, min(data.Len()*4/5, 2000)))
	if trials.Points >= data.Len() {
		return nil, Usagef("%s has only %s, too few for subsamples of %d", data.Name, words.Count(data.Len(), "point"), trials.Points)
	}
	if s.K >= trials.Points {
		return nil, Usagef("k is %d, but each trial has only %d points: lower k or raise --points", s.K, trials.Points)
	}
	seed := s.Seed << 32
	return func() *dataset.Data {
		seed++
		return data.Subsample(trials.Points, seed)
	}, nil
}

// scoreBatch keeps nothing in the cache: no trial is ever asked for twice.
func (r *Request) scoreBatch(batch []*dataset.Data, s Settings, trials *Trials) error {
	results, failures := make([]*Result, len(batch)), make([]error, len(batch))
	err := parallel.For(r.ctx, len(batch), 1, func(_, i, _ int) {
		uncached := new(Pipeline).Request(r.ctx)
		var data *dataset.Data
		if data, failures[i] = uncached.standardize(batch[i], s); failures[i] == nil {
			results[i], failures[i] = uncached.runOn(data, s, forOnce)
		}
	})
	if err != nil {
		return err
	}
	for i, result := range results {
		switch {
		case failures[i] != nil:
			trials.Failed++
			trials.Failure = cmp.Or(trials.Failure, failures[i])
		case result.Agreement.Tied:
			trials.Tied++
		default:
			trials.Scored = append(trials.Scored, result.Agreement)
		}
	}
	return nil
}
