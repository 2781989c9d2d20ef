package compute

import (
	"context"
	"fmt"
	"math"

	"knnrank/compute/dataset"
	"knnrank/compute/internal/cache"
	"knnrank/compute/internal/memory"
	"knnrank/compute/knn"
	"knnrank/compute/matrix"
	"knnrank/compute/words"
)

// How neighbours were found, beside knn.Exact and knn.Descent.
const (
	FromFile knn.Method = "file"
	Imported knn.Method = "imported"
)

// Neighbours is each point's list of its K nearest.
type Neighbours struct {
	Data  *dataset.Data
	K     int
	MaxK  int // the largest k that this input allows
	Lists *matrix.Sparse
	// Method is how the lists were found. Recall is 1 for exact lists, and NaN
	// for imported ones, which have nothing to be checked against.
	Method knn.Method
	Recall float64

	space  *knn.Space // nil for an imported graph
	search *search
}

// HasDistances is false for an imported graph of weights, whose Lists hold those weights.
// In a Result they are the edges of the ranked graph, heaviest first.
func (n *Neighbours) HasDistances() bool { return HasDistances(n.Data) }

// HasDistances is true of all data but an imported graph of weights.
func HasDistances(data *dataset.Data) bool {
	return data.Graph == nil || data.Graph.Values != dataset.Weights
}

// search is lists at least as wide as some k needs.
type search struct {
	lists  matrix.Sparse
	method knn.Method
	recall func(k int) float64
}

func (s *search) Bytes() int64 { return s.lists.Bytes() }

type searchKey struct {
	width  int
	method knn.Method
	seed   uint64
}

// KRange gives the k that the settings mean for this data, and the largest allowed.
func KRange(data *dataset.Data, s Settings) (k, most int) {
	most, k = min(data.Len()-1, knn.MaxK), defaultK
	switch {
	case data.Graph != nil:
		most = data.Graph.Arcs.Width()
		k = most
	case data.DefaultK > 0:
		k = data.DefaultK
	}
	if s.K > 0 {
		return s.K, most
	}
	return min(k, most), most
}

// Neighbours finds the lists that scores at these settings need.
func (r *Request) Neighbours(s Settings) (*Neighbours, error) {
	data, err := r.Load(s)
	if err != nil {
		return nil, err
	}
	return r.neighbours(data, s, forTuning)
}

// purpose is what lists are wanted for.
type purpose int

const (
	// forTuning searches to a width that serves nearby values of k too, and expects to score the graph.
	forTuning purpose = iota
	// forOnce finds just k neighbours.
	forOnce
)

const (
	// bytesPerEntry is the size of one neighbour in a list.
	bytesPerEntry = 12
	// bytesPerArc is what scoring takes for it: the arc and its reverse, in the pattern, the graph and the solver.
	bytesPerArc = 56
)

func (r *Request) neighbours(data *dataset.Data, s Settings, wanted purpose) (*Neighbours, error) {
	if data.Len() < 2 {
		return nil, fmt.Errorf("%s: a graph needs at least 2 points, and there are %d", data.Name, data.Len())
	}
	var err error
	n := &Neighbours{Data: data}
	n.K, n.MaxK = KRange(data, s)
	if data.Graph != nil {
		err = r.importLists(n, s)
	} else {
		err = r.findLists(n, s, wanted)
	}
	if err != nil {
		return nil, err
	}
	n.Method, n.Recall = n.search.method, n.search.recall(n.K)
	n.Lists, err = step[matrix.Sparse]{stage: StageWeights, parent: cache.Identity(n.search), own: n.K,
		run: func(context.Context, *cache.Progress) (*matrix.Sparse, error) {
			if whole := n.search.lists; whole.Width() > n.K {
				if err := memory.Check("the neighbour lists", bytesPerEntry*int64(min(n.K*whole.Len(), len(whole.Index)))); err != nil {
					return nil, err
				}
			}
			lists := n.search.lists.Prefix(n.K)
			return &lists, nil
		}}.get(r)
	return n, err
}

func (r *Request) findLists(n *Neighbours, s Settings, wanted purpose) (err error) {
	if n.K > n.MaxK {
		return Usagef("k is %d, but %s has %d points: k can be at most %d", n.K, n.Data.Name, n.Data.Len(), n.MaxK)
	}
	if n.space, err = r.space(n.Data, s.Metric); err != nil {
		return err
	}
	if s.Neighbours != "" {
		return r.reuseLists(n, s)
	}
	width, later := n.K, 0
	if wanted == forTuning {
		width, later = knn.Width(n.K, n.Data.Len()), n.K*(bytesPerEntry+bytesPerArc)
	}
	n.search, err = r.searchAt(n.space, width, int64(later)*int64(n.Data.Len()), s)
	return err
}

// searchAt returns lists of at least the given width. Exact lists may come from
// any wider search; approximate ones only from their own width, or the answer
// would depend on what had been asked before. It does not start a search whose
// lists would leave no room for the laterBytes that the caller goes on to need.
func (r *Request) searchAt(space *knn.Space, width int, laterBytes int64, s Settings) (*search, error) {
	key := searchKey{width, s.Method, s.Seed}
	find := step[search]{stage: StageNeighbours, parent: cache.Identity(space), tier: cache.Dear}
	if space.AlwaysExact(width, s.Method) {
		key = searchKey{width: width, method: knn.Exact}
		for wider := key; ; wider.width = knn.Width(wider.width+1, space.Len()) {
			find.own = wider
			if found := cache.Peek[search](r.pipeline.cache, find.key()); found != nil {
				return found, nil
			}
			if wider.width >= min(space.Len()-1, knn.MaxK) {
				break
			}
		}
	}
	find.own = key
	find.run = func(ctx context.Context, progress *cache.Progress) (*search, error) {
		needed := max(space.SearchBytes(width, key.method), bytesPerEntry*int64(width)*int64(space.Len())+laterBytes)
		if err := memory.Check("the graph of "+words.Count(space.Len(), "point"), needed); err != nil {
			return nil, err
		}
		result, err := knn.Search(ctx, space, knn.Options{K: width, Method: key.method, Seed: key.seed, Progress: progress.Report})
		if err != nil {
			return nil, err
		}
		found := &search{lists: result.Lists, method: knn.Descent, recall: result.Recall}
		if result.Exact {
			found.method = knn.Exact
		}
		return found, nil
	}
	return find.get(r)
}

func (r *Request) importLists(n *Neighbours, s Settings) (err error) {
	switch {
	case s.Neighbours != "":
		return Usagef("%s is a graph already: --neighbours goes with the points it was made from", n.Data.Name)
	case s.Metric != knn.Euclidean && string(s.Metric) != n.Data.Graph.Metric:
		return Usagef("%s is a graph already, so the metric does not apply", n.Data.Name)
	case n.MaxK == 0:
		return fmt.Errorf("%s: the graph has no edges", n.Data.Name)
	case !n.HasDistances() && s.K > 0:
		return Usagef("%s holds finished weights, so k does not apply", n.Data.Name)
	case n.K > n.MaxK:
		return Usagef("k is %d, but %s lists at most %d neighbours per point", n.K, n.Data.Name, n.MaxK)
	}
	n.search, err = step[search]{stage: StageLoad, parent: cache.Identity(n.Data), own: Imported, tier: cache.Dear,
		run: func(context.Context, *cache.Progress) (*search, error) {
			return &search{n.Data.Graph.Arcs, Imported, func(int) float64 { return math.NaN() }}, nil
		}}.get(r)
	return err
}
