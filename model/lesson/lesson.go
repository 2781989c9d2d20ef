// Package lesson is the guided lesson, as data: each step's scene and its words.
package lesson

import (
	"fmt"
	"strings"

	"knnrank/compute"
	"knnrank/compute/words"
	"knnrank/views"
)

// Step is one page of the lesson.
type Step struct {
	Title string
	// Text is paragraphs, a line each. {name} quotes one of the live figures, and [k] is a key.
	Text string
	// Try invites a press of Key.
	Try, Key string

	Screen    views.Screen
	Panels    []views.Panel
	Colouring views.Colouring
	NoEdges   bool
	Subject   compute.Subject
	// Tune changes the notebook's settings. It may be nil.
	Tune func(*compute.Settings)
}

// Settings is what the step opens with.
func (s Step) Settings() compute.Settings {
	settings := compute.Defaults()
	if s.Tune != nil {
		s.Tune(&settings)
	}
	return settings
}

// undefined is a figure that the settings of a detour leave without meaning.
const undefined = ""

// Paragraphs is the text with the figures of the moment. One that is not ready is an ellipsis.
func (s Step) Paragraphs(live *views.Props) []string {
	known, paragraphs := figures(live), strings.Split(s.Text, "\n")
	for i, paragraph := range paragraphs {
		paragraphs[i] = filled(paragraph, known)
	}
	return paragraphs
}

func filled(paragraph string, known map[string]string) string {
	var text strings.Builder
	for {
		before, after, found := strings.Cut(paragraph, "{")
		if text.WriteString(before); !found {
			return text.String()
		}
		name, after, _ := strings.Cut(after, "}")
		figure, ready := known[name]
		if !ready {
			figure = "…"
		} else if figure == undefined {
			return "These settings leave no figure to quote here. [r] restores the step."
		}
		text.WriteString("{" + figure + "}")
		paragraph = after
	}
}

func figures(live *views.Props) map[string]string {
	known := map[string]string{"alpha": words.Short(live.Settings.Alpha, 4), "symmetry": string(live.Settings.Symmetry())}
	if r := live.Result; r != nil {
		resultFigures(known, r.Result)
	}
	if c := live.Comparison; c != nil {
		known["distance"] = views.ScoreDistance(c.Bounds.Distance)
	}
	if p := live.Playback; p != nil {
		known["when"], known["walk"], known["error"] = "At the start", "It starts out even.", words.Number(p.Sinkhorn.Error, 2)
		if step := p.Walk.Step; step > 0 {
			// What left some points arrived at others, so the residual counts it twice.
			known["when"], known["walk"] = fmt.Sprint("After step ", step), fmt.Sprintf("Step %d moved %s of it.", step, words.Percent(p.Walk.Residual/2))
		}
	}
	if t := live.Trials; t != nil && t.Tried() == t.Wanted {
		known["trials"] = undefined // unless some were scored
	}
	if t := live.Trials; t != nil && len(t.Scored) > 0 && len(t.Mean().Overlap) > 1 {
		mean := t.Mean()
		known["trials"], known["mean r"] = words.Int(len(t.Scored)), fmt.Sprintf("%.3f", mean.Pearson)
		known["luck"] = fmt.Sprintf("%.1f", 10*10/float64(t.Points))
		known["mean top-10"] = fmt.Sprintf("%.1f", 10*mean.Overlap[1].Share)
	}
	return known
}

func resultFigures(known map[string]string, r *compute.Result) {
	g, top := r.Graph, r.Degree.Order[0]
	known["points"], known["k"], known["edges"] = words.Int(r.Data.Len()), words.Int(r.K), r.Size()
	known["pieces"], known["sigma"] = words.Count(g.Components, "piece"), words.Number(r.Kernel.Sigma, 3)
	known["weakest"], known["1/n"] = words.Number(g.MinWeight, 2), words.Number(1/float64(r.Data.Len()), 3)
	known["top row"], known["top degree"] = words.Int(r.Data.Row(int(top))), words.Percent(r.Degree.Scores[top])
	known["top score"] = words.Number(r.PageRank.Scores[r.PageRank.Order[0]], 3)
	known["r"], known["top-10"] = undefined, undefined
	if r.Kernel.Sigma == 0 {
		known["sigma"] = undefined
	}
	if g.Directed {
		known["symmetry"] = "directed"
	}
	if a := r.Agreement; !a.Tied && len(a.Overlap) > 1 {
		known["r"], known["top-10"] = fmt.Sprintf("%.3f", a.Pearson), fmt.Sprintf("%.0f", 10*a.Overlap[1].Share)
	}
}
