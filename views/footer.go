package views

import (
	"fmt"
	"slices"

	"knnrank/compute"
	"knnrank/themes"
	"knnrank/views/canvas"
)

// footer is the notice, which grows upward if it is a long error, and the hints or the prompt.
func (d painter) footer(screen canvas.Area) {
	line := screen.Sub(1, screen.H-2, screen.W-2, 1)
	if d.Work != nil {
		line = line.Sub(0, 0, d.progress(line)-2, 1)
	}
	if notice := span(d.Notice.Text, canvas.In(d.Notice.Ink)); d.Notice.Ink != themes.Error {
		if more := " " + d.Notice.Key + " more"; d.Notice.Key != "" && line.MeasureSpans(notice) > line.W {
			line = line.Sub(0, 0, line.WriteRight(line.W, 0, more, canvas.In(themes.Accent)), 1)
		}
		line.WriteSpans(0, 0, notice)
	} else {
		lines := screen.Wrap(slices.Concat(span("! ", canvas.Bold(themes.Error)), notice), line.W)
		lines = lines[:min(len(lines), 4)]
		block := screen.Sub(0, screen.H-1-len(lines), line.W+2, len(lines))
		block.Clear(themes.Paper)
		for y, wrapped := range lines {
			block.WriteSpans(1, y, wrapped)
		}
	}
	if last := screen.Sub(1, screen.H-1, screen.W-2, 1); d.Prompt != nil {
		d.prompt(last)
	} else {
		d.hints(last)
	}
}

func (w *Work) doing() string {
	switch w.Stage {
	case compute.StageLoad:
		return "reading"
	case compute.StageNeighbours:
		return "finding neighbours"
	case compute.StageWeights:
		return "weighing edges"
	case compute.StageBalance:
		return "balancing"
	case compute.StagePageRank:
		return "solving PageRank"
	case compute.StageSeries:
		return "iterating"
	case compute.StageLayout:
		return "laying out the map"
	case compute.StageSweep:
		return "sweeping"
	case compute.StageTrials:
		return "running trials"
	}
	return "working"
}

// progress draws at the right of a line, and returns its first column.
func (d painter) progress(a canvas.Area) int {
	const track = 10
	if d.Work.Fraction <= 0 {
		return a.WriteRight(a.W, 0, d.Work.doing()+"…", canvas.In(themes.Accent))
	}
	x := a.WriteRight(a.W, 0, fmt.Sprintf(" %3.0f%%", 100*min(d.Work.Fraction, 1)), muted) - track
	a.Repeat(x, 0, track, '─', canvas.In(themes.Border))
	a.Repeat(x, 0, int(min(d.Work.Fraction, 1)*track), '━', canvas.In(themes.Accent))
	return a.WriteRight(x-1, 0, d.Work.doing(), canvas.In(themes.Accent))
}

// hints keeps the last two, and as many of the others as fit.
func (d painter) hints(a canvas.Area) {
	if d.Badge != "" {
		a = a.Sub(0, 0, a.WriteRight(a.W, 0, " "+d.Badge+" ", canvas.Style{Ink: themes.Good, Paper: themes.Highlight, Bold: true})-1, 1)
	}
	var lines []canvas.Spans
	width := -2
	for _, hint := range d.Hints {
		lines = append(lines, span(hint.Keys, canvas.In(themes.Accent)).Add(" "+hint.Text, muted))
		width += a.MeasureSpans(lines[len(lines)-1]) + 2
	}
	for width > a.W && len(lines) > 2 {
		width -= a.MeasureSpans(lines[len(lines)-3]) + 2
		lines = slices.Delete(lines, len(lines)-3, len(lines)-2)
	}
	x := 0
	for _, line := range lines {
		x = a.WriteSpans(x, 0, line) + 2
	}
}

// prompt scrolls so that the caret stays in view.
func (d painter) prompt(a canvas.Area) {
	x := a.Write(0, 0, d.Prompt.Lead, accent)
	before, after := []rune(d.Prompt.Before), []rune(d.Prompt.After+" ")
	before = before[max(len(before)-a.W, 0):]
	for len(before) > 0 && x+a.Measure(string(before))+2 > a.W {
		before = before[1:]
	}
	x = a.Write(x, 0, string(before), text)
	if after[0] == ' ' {
		after[0] = '_'
	}
	x = a.Write(x, 0, string(after[0]), canvas.Style{Ink: themes.Selected, Paper: themes.Highlight})
	a.Write(x, 0, string(after[1:]), text)
}
