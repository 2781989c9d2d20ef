package compute

import (
	"fmt"
	"math"
	"slices"

	"knnrank/compute/knn"
	"knnrank/compute/words"
)

// Finding is one thing worth knowing about a graph, in a sentence, and the points it is about.
type Finding struct {
	Topic   string
	Text    string
	Warning bool // it may make the scores misleading

	Points []int32
	// Groups, if set, has the group that each of Points stands for.
	Groups [][]int32
	// Value, if set, gives a point's figure, which is called Measure.
	Measure string
	Value   func(point int32) float64
}

// Members is every point that the finding is about.
func (f Finding) Members() []int32 {
	if f.Groups != nil {
		return slices.Concat(f.Groups...)
	}
	return f.Points
}

func (f Finding) ofGroups(groups [][]int32) Finding {
	f.Groups = groups
	for _, group := range groups {
		f.Points = append(f.Points, group[0])
	}
	return f
}

// examination is what every check looks at.
type examination struct {
	*Result
	health *Health
}

// findings runs every check, and puts warnings first. A check that does not apply gives no topic.
func findings(result *Result, health *Health) []Finding {
	e := examination{result, health}
	all := []Finding{
		e.components(), e.lonePoints(), e.duplicates(), e.nearDuplicates(), e.outliers(), e.labels(),
		e.hubs(), e.antihubs(), e.reciprocity(), e.dominance(), e.flatWeights(), e.recall(),
	}
	var warnings, others []Finding
	for _, f := range all {
		switch {
		case f.Warning:
			warnings = append(warnings, f)
		case f.Topic != "":
			others = append(others, f)
		}
	}
	return append(warnings, others...)
}

func (e examination) share(count int) float64 { return float64(count) / float64(e.Data.Len()) }

func (e examination) called(point int32) string {
	if e.Data.HasNames() {
		return `"` + PointName(e.Data, point) + `"`
	}
	return "row " + PointName(e.Data, point)
}

func (e examination) components() Finding {
	g, least := e.Graph, e.health.ConnectingK
	f := Finding{Topic: "Components", Text: "The graph is in one piece."}
	if g.Components == 1 {
		if least > 0 {
			f.Text = fmt.Sprintf("The graph is in one piece; the least k that connects it is %d.", least)
		}
		return f
	}
	f.Warning = true
	f.Text = fmt.Sprintf("The graph is in %s, the largest with %s of the points", words.Count(g.Components, "piece"), words.Percent(e.share(g.ComponentSizes[0])))
	switch {
	case !e.HasDistances():
		f.Text += "."
	case least == 0:
		f.Text += fmt.Sprintf("; more neighbours do not connect it, not up to k = %d.", e.health.TriedK)
	case least <= e.K:
		f.Text += "; k is enough, but the kernel leaves some neighbours no weight."
	default:
		f.Text += fmt.Sprintf("; k = %d connects it.", least)
	}
	pieces := make([][]int32, g.Components)
	for point, piece := range g.Component {
		if piece > 0 {
			pieces[piece] = append(pieces[piece], int32(point))
		}
	}
	return f.ofGroups(pieces[1:])
}

func (e examination) lonePoints() Finding {
	f := Finding{Topic: "Lone points", Warning: true}
	for point, piece := range e.Graph.Component {
		if e.Graph.ComponentSizes[piece] == 1 {
			f.Points = append(f.Points, int32(point))
		}
	}
	if f.Points == nil {
		return Finding{}
	}
	f.Text = fmt.Sprintf("%s %s no edge to any other.", words.Count(len(f.Points), "point"), words.Agree(len(f.Points), "has", "have"))
	return f
}

func (e examination) describeGroups(groups [][]int32, relation string) string {
	rows := 0
	for _, group := range groups {
		rows += len(group)
	}
	return fmt.Sprintf("%s are %s, in %s; the largest is %s ×%s.",
		words.Count(rows, "row"), relation, words.Count(len(groups), "group"), e.called(groups[0][0]), words.Int(len(groups[0])))
}

func (e examination) duplicates() Finding {
	if !e.HasDistances() {
		return Finding{}
	}
	relation, groups := "exact copies", e.health.Duplicates.Members
	if within := e.Settings.DuplicateWithin; within > 0 {
		relation = "within " + words.Short(within, 3) + " of another"
	}
	if len(groups) == 0 {
		return Finding{Topic: "Duplicates", Text: "No rows are " + relation + "."}
	}
	return Finding{Topic: "Duplicates", Warning: true, Text: e.describeGroups(groups, relation) + " Copies distort both scores."}.ofGroups(groups)
}

// nearDuplicates leaves out the groups that the duplicates already hold whole.
func (e examination) nearDuplicates() Finding {
	exact := e.health.Duplicates
	groups := slices.DeleteFunc(slices.Clone(e.health.NearDuplicates.Members), func(group []int32) bool {
		return exact.Of != nil && exact.Of[group[0]] >= 0 && len(exact.Members[exact.Of[group[0]]]) >= len(group)
	})
	if len(groups) == 0 {
		return Finding{}
	}
	relation := "within " + words.Short(e.health.NearWithin, 2) + " of another, far closer than usual"
	return Finding{Topic: "Near-duplicates", Warning: len(groups[0]) > max(2, e.K/2), Text: e.describeGroups(groups, relation)}.ofGroups(groups)
}

func (e examination) outliers() Finding {
	h := e.health
	if len(h.Outliers) == 0 {
		return Finding{}
	}
	var sample []float64
	for point := 0; point < len(h.MeanDistance); point += 1 + len(h.MeanDistance)/4096 {
		sample = append(sample, h.MeanDistance[point])
	}
	farthest, typical := h.MeanDistance[h.Outliers[0]], nonzeroMedian(sample)
	return Finding{
		Topic: "Outliers", Warning: farthest > 20*typical, Points: h.Outliers,
		Text: fmt.Sprintf("The most isolated point is %s: its neighbours are %s away on average, where %s is typical.",
			e.called(h.Outliers[0]), words.Number(farthest, 3), words.Number(typical, 3)),
		Measure: "mean distance", Value: func(point int32) float64 { return h.MeanDistance[point] },
	}
}

func (e examination) labels() Finding {
	h := e.health
	if math.IsNaN(h.LabelAgreement) {
		return Finding{}
	}
	text := words.Percent(h.LabelAgreement) + " of neighbours share their point's label"
	if count := len(h.Mislabelled); count > 0 {
		text += fmt.Sprintf("; %s %s mostly among another label", words.Count(count, "point"), words.Agree(count, "sits", "sit"))
	}
	return Finding{
		Topic: "Labels", Points: h.Mislabelled, Text: text + ".",
		Measure: "agreement", Value: func(point int32) float64 { return float64(h.Agreement[point]) },
	}
}

func (e examination) hubs() Finding {
	h := e.health
	hubness := fmt.Sprintf("skewness %.2f, Robin Hood index %.2f", h.Skewness, h.RobinHood)
	if len(h.Hubs) == 0 {
		return Finding{Topic: "Hubs", Text: "No point is in more than twice its share of lists (" + hubness + ")."}
	}
	return Finding{
		Topic: "Hubs", Warning: h.Skewness > 2, Points: h.Hubs,
		Text: fmt.Sprintf("%s in more than twice the usual number of lists, %s in %s (%s).",
			words.Count(len(h.Hubs), "point")+words.Agree(len(h.Hubs), " is", " are"), e.called(h.Hubs[0]), words.Int(int(h.Listed[h.Hubs[0]])), hubness),
		Measure: "listed by", Value: func(point int32) float64 { return float64(h.Listed[point]) },
	}
}

func (e examination) antihubs() Finding {
	points := e.health.Antihubs
	if len(points) == 0 {
		return Finding{Topic: "Antihubs", Text: "Every point is in some other point's list."}
	}
	return Finding{
		Topic: "Antihubs", Warning: e.share(len(points)) > 0.1, Points: points,
		Text: fmt.Sprintf("%s (%s) %s in no other point's list.", words.Count(len(points), "point"), words.Percent(e.share(len(points))), words.Agree(len(points), "is", "are")),
	}
}

func (e examination) reciprocity() Finding {
	return Finding{Topic: "Reciprocity", Text: words.Percent(e.health.Reciprocity) + " of neighbours list their point in return."}
}

// dominance speaks up when one column outweighs all the others together, and
// has well over its share: of two columns, one always has half.
func (e examination) dominance() Finding {
	share := e.health.DominantShare
	if share == 0 {
		return Finding{}
	}
	text := fmt.Sprintf(`Of %s, "%s" weighs most, with %s of the squared distances`, words.Count(e.Data.Points.Cols, "column"), e.health.Dominant, words.Percent(share))
	if share > max(0.5, min(0.95, 3/float64(e.Data.Points.Cols))) && !e.Settings.Standardize {
		return Finding{Topic: "Columns", Warning: true, Text: text + ". The others hardly count; standardize evens them out."}
	}
	return Finding{Topic: "Columns", Text: text + ", which leaves the rest their say."}
}

func (e examination) flatWeights() Finding {
	g := e.Unbalanced
	text := fmt.Sprintf("Weights run from %s to %s", words.Number(g.MinWeight, 3), words.Number(g.MaxWeight, 3))
	if e.SigmaIsIdle() {
		text += ": so even that degree just counts edges, and a larger σ changes nothing"
	}
	return Finding{Topic: "Weights", Text: text + "."}
}

func (e examination) recall() Finding {
	switch e.Method {
	case Imported:
		return Finding{}
	case knn.Exact:
		return Finding{Topic: "Recall", Text: "The neighbours are exact."}
	}
	return Finding{
		Topic: "Recall", Warning: e.Recall < 0.98,
		Text: fmt.Sprintf("Checked against exact search on a sample, the lists hold %.1f%% of the true neighbours.", 100*e.Recall),
	}
}
