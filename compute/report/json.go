package report

import (
	"encoding/json"
	"io"
	"math"
	"strconv"

	"knnrank/compute"
	"knnrank/compute/dataset"
	"knnrank/compute/layout"
	"knnrank/compute/rank"
)

// figure is a number that may be undefined, which JSON writes as null.
type figure float64

func (f figure) MarshalJSON() ([]byte, error) { return appendFigure(nil, float64(f)), nil }

func appendFigure(out []byte, x float64) []byte {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return append(out, "null"...)
	}
	return strconv.AppendFloat(out, x, 'g', -1, 64)
}

func figureIf(defined bool, x float64) figure {
	if !defined {
		return figure(math.NaN())
	}
	return figure(x)
}

func unlessZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

type agreementJSON struct {
	Pearson  figure            `json:"pearson"`
	Spearman figure            `json:"spearman"`
	Overlap  map[string]figure `json:"overlap"`
}

func agreementOf(a rank.Agreement) agreementJSON {
	out := agreementJSON{figureIf(!a.Tied, a.Pearson), figureIf(!a.Tied, a.Spearman), map[string]figure{}}
	for _, overlap := range a.Overlap {
		out.Overlap[strconv.Itoa(overlap.M)] = figureIf(!a.Tied, overlap.Share)
	}
	return out
}

type rankJSON struct {
	Points     int      `json:"points"`
	Dimensions *int     `json:"dimensions"`
	LeftOut    int      `json:"left_out"`
	K          int      `json:"k"`
	Metric     *string  `json:"metric"`
	Method     string   `json:"method"`
	Recall     figure   `json:"recall"`
	Kernel     *string  `json:"kernel"`
	Symmetrize string   `json:"symmetrize"`
	Sigma      *float64 `json:"sigma"`
	Perplexity *float64 `json:"perplexity"`
	Alpha      float64  `json:"alpha"`
	Balanced   bool     `json:"balanced"`
	From       []int    `json:"from"`
	Edges      int      `json:"edges"`
	Components int      `json:"components"`
	Dangling   int      `json:"dangling"`
	MinWeight  figure   `json:"min_weight"`
	MaxWeight  figure   `json:"max_weight"`
	agreementJSON
	Kendall figure     `json:"kendall"`
	Top     *topJSON   `json:"top,omitempty"`
	Health  healthJSON `json:"health"`
}

type topJSON struct {
	Degree   []int `json:"degree"`
	PageRank []int `json:"pagerank"`
}

type healthJSON struct {
	ConnectingK    *int          `json:"connecting_k"`
	TriedK         *int          `json:"connecting_k_tried"`
	Histogram      []int         `json:"n_k_histogram"`
	Skewness       figure        `json:"skewness"`
	RobinHood      figure        `json:"robin_hood"`
	Hubs           int           `json:"hubs"`
	Antihubs       int           `json:"antihubs"`
	Reciprocity    figure        `json:"reciprocity"`
	LabelAgreement figure        `json:"label_agreement"`
	Duplicates     int           `json:"duplicate_groups"`
	Dominant       *string       `json:"dominant_column"`
	DominantShare  *float64      `json:"dominant_share"`
	Findings       []findingJSON `json:"findings"`
}

type findingJSON struct {
	Topic   string  `json:"topic"`
	Warning bool    `json:"warning"`
	Text    string  `json:"text"`
	Rows    []int   `json:"rows,omitempty"`
	Groups  [][]int `json:"groups,omitempty"`
}

// Rank is everything that the rank command reports.
type Rank struct {
	*compute.Result
	Health     *compute.Health
	Comparison *compute.Comparison
	Map        *layout.Map // may be nil
	Top        int         // 0 for no list of the best rows
}

// WriteJSON writes the report as one object, with the per-row arrays last.
func (r Rank) WriteJSON(w io.Writer) error {
	out, err := json.Marshal(r.summary())
	if err != nil {
		return err
	}
	type array struct {
		name   string
		values []float64
	}
	arrays := []array{{"degree", r.Degree.Scores}, {"pagerank", r.PageRank.Scores}}
	if r.Map != nil {
		arrays = append(arrays, array{"x", r.Map.X}, array{"y", r.Map.Y})
	}
	if r.Balanced != nil {
		arrays = append(arrays, array{"row_scale", r.Balanced.RowScale}, array{"column_scale", r.Balanced.ColumnScale})
	}
	// The arrays go round encoding/json, which would hold and rescan them whole.
	out = out[:len(out)-len("}")]
	for _, a := range arrays {
		out = append(out, `,"`+a.name+`":[`...)
		for row := range r.Data.InputRows {
			if len(out) > 1<<16 {
				if _, err := w.Write(out); err != nil {
					return err
				}
				out = out[:0]
			}
			value := math.NaN()
			if point, kept := r.Data.Point(row); kept {
				value = a.values[point]
			}
			out = append(appendFigure(out, value), ',')
		}
		out[len(out)-1] = ']'
	}
	_, err = w.Write(append(out, "}\n"...))
	return err
}

func (r Rank) summary() rankJSON {
	data, g, h := r.Data, r.Graph, r.Health
	out := rankJSON{
		Points: data.Len(), Dimensions: unlessZero(data.Points.Cols), LeftOut: data.InputRows - data.Len(),
		K: r.K, Metric: unlessZero(r.MetricName(r.Settings)), Method: string(r.Method), Recall: figure(r.Recall),
		Kernel: unlessZero(string(r.KernelName())), Symmetrize: string(r.Symmetry),
		Sigma: unlessZero(r.Kernel.Sigma), Perplexity: unlessZero(r.Kernel.Perplexity),
		Alpha: r.Settings.Alpha, Balanced: r.Balanced != nil, From: rowsOf(data, r.From),
		Edges: g.Edges, Components: g.Components, Dangling: g.Dangling, MinWeight: figure(g.MinWeight), MaxWeight: figure(g.MaxWeight),
		agreementJSON: agreementOf(r.Agreement), Kendall: figure(r.Comparison.Kendall),
		Health: healthJSON{
			ConnectingK: unlessZero(h.ConnectingK), TriedK: unlessZero(h.TriedK), Histogram: h.Histogram,
			Skewness: figure(h.Skewness), RobinHood: figure(h.RobinHood), Hubs: len(h.Hubs), Antihubs: len(h.Antihubs),
			Reciprocity: figure(h.Reciprocity), LabelAgreement: figure(h.LabelAgreement), Duplicates: len(h.Duplicates.Members),
			Dominant: unlessZero(h.Dominant), DominantShare: unlessZero(h.DominantShare),
		},
	}
	if top := min(r.Top, data.Len()); top > 0 {
		out.Top = &topJSON{rowsOf(data, r.Degree.Order[:top]), rowsOf(data, r.PageRank.Order[:top])}
	}
	for _, f := range h.Findings {
		finding := findingJSON{Topic: f.Topic, Warning: f.Warning, Text: f.Text}
		if f.Groups == nil {
			finding.Rows = rowsOf(data, f.Points)
		}
		for _, group := range f.Groups {
			finding.Groups = append(finding.Groups, rowsOf(data, group))
		}
		out.Health.Findings = append(out.Health.Findings, finding)
	}
	return out
}

func rowsOf(data *dataset.Data, points []int32) (rows []int) {
	for _, point := range points {
		rows = append(rows, data.Row(int(point)))
	}
	return rows
}

// WriteTrialsJSON writes the means of the trials.
func WriteTrialsJSON(w io.Writer, trials *compute.Trials) error {
	return json.NewEncoder(w).Encode(struct {
		Trials     int  `json:"trials"`
		Points     int  `json:"points"`
		Subsampled bool `json:"subsampled"`
		Tied       int  `json:"tied"`
		Failed     int  `json:"failed"`
		agreementJSON
	}{trials.Tried(), trials.Points, trials.Subsampled, trials.Tied, trials.Failed, agreementOf(trials.Mean())})
}
