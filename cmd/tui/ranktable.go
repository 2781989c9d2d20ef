package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"knnrank/compute"
	"knnrank/compute/rank"
	"knnrank/compute/report"
	"knnrank/compute/words"
)

const (
	defaultTop    = 10
	widestName    = 32
	findingsWidth = 78
)

// rankTable is the report for a person to read.
func rankTable(r report.Rank) string {
	sections := []string{rankHeading(r), topTables(r), agreementLines(r), findingLines(r.Health.Findings)}
	return strings.Join(sections, "\n\n") + "\n"
}

func dotted(parts ...string) string {
	return words.Printable(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · "))
}

func rankHeading(r report.Rank) string {
	var k, scale, balanced, from string
	if r.HasDistances() {
		k, scale = fmt.Sprintf("k %d", r.K), "σ "+words.Number(r.Kernel.Sigma, 4)
		if r.Kernel.Perplexity > 0 {
			scale = "perplexity " + words.Short(r.Kernel.Perplexity, 4)
		} else if r.Settings.Sigma == 0 {
			scale += " auto"
		}
	}
	if r.Balanced != nil {
		balanced = "balanced"
	}
	if r.From != nil {
		from = "from " + r.Settings.From
	}
	return strings.Join([]string{
		dotted(r.Data.Name, compute.Shape(r.Data), r.MetricName(r.Settings), r.Provenance()),
		dotted(k, scale, "α "+words.Short(r.Settings.Alpha, 6), string(r.Symmetry), balanced, from),
		dotted(r.Size(), words.Count(r.Graph.Components, "component"), words.Int(r.Graph.Dangling)+" dangling"),
	}, "\n")
}

func topTables(r report.Rank) string {
	top := cmp.Or(r.Top, defaultTop)
	places := []string{"#"}
	table := func(title string, ranking *rank.Ranking) string {
		points := compute.ListOnce(ranking, r.Copies).Points
		names, scores := []string{"point"}, []string{title}
		for _, point := range points[:min(top, len(points))] {
			name := ansi.Truncate(words.Printable(compute.PointName(r.Data, point)), widestName, "…")
			if copies := r.CopiesOf(point); copies > 1 {
				name += " ×" + words.Int(copies)
			}
			names, scores = append(names, name), append(scores, words.Number(ranking.Scores[point], 4))
			if len(names) > len(places) {
				places = append(places, words.Int(len(places)))
			}
		}
		return lipgloss.JoinHorizontal(lipgloss.Top, "    ", column(lipgloss.Left, names), "  ", column(lipgloss.Right, scores))
	}
	left := table("degree", r.Degree)
	if r.Balanced != nil && r.Degree.Flat {
		// Degree ranks nothing here, but the scaling factors still tell points apart.
		left = table("scale", rank.NewRanking(r.Balanced.RowScale))
	}
	right := table("PageRank", r.PageRank)
	joined := lipgloss.JoinHorizontal(lipgloss.Top, column(lipgloss.Right, places), left, right)
	lines := strings.Split(joined, "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.Join(lines, "\n")
}

func column(align lipgloss.Position, cells []string) string {
	return lipgloss.JoinVertical(align, cells...)
}

func agreementLines(r report.Rank) string {
	if r.Agreement.Tied {
		return "all tied: " + r.WhyTied()
	}
	lines := fmt.Sprintf("r %.5f · ρ %.5f · τ %.5f", r.Agreement.Pearson, r.Agreement.Spearman, r.Comparison.Kendall)
	if len(r.Agreement.Overlap) > 0 {
		lines = overlapLine(r.Agreement, 2) + "\n" + lines
	}
	return lines
}

func overlapLine(agreement rank.Agreement, decimals int) string {
	var parts []string
	for _, overlap := range agreement.Overlap {
		parts = append(parts, fmt.Sprintf("top-%d %.*f", overlap.M, decimals, overlap.Share))
	}
	return "overlap " + dotted(parts...)
}

func findingLines(findings []compute.Finding) string {
	var lines []string
	for _, finding := range findings {
		mark := "  "
		if finding.Warning {
			mark = "! "
		}
		lines = append(lines, mark+strings.ReplaceAll(ansi.Wordwrap(words.Printable(finding.Text), findingsWidth, ""), "\n", "\n    "))
	}
	return strings.Join(lines, "\n")
}
