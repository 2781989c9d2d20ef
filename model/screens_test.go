package model

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"knnrank/compute"
	"knnrank/views"
)

func TestExploreShowsTheNotebooksFigures(t *testing.T) {
	e := open(t, small(testConfig(nil))).shows(
		"euclidean", "k 8", "σ 1.570 auto", "α 0.85", "351 edges · 1 component · exact", "top-5 1.00", "top-10 0.80", "top-20 0.90", "r 0.990 ρ 0.972", "0.85–1")
	for panel, want := range map[views.Panel]string{views.DegreeTable: "49 1 46 32 6 55 26 61 24 56", views.PageRankTable: "49 1 32 46 6 26 55 34 56 40"} {
		var rows []string
		box, lines := e.arrangement()[panel].Inset(1, 1), strings.Split(e.screen(), "\n")
		for _, line := range lines[box.Y : box.Y+10] {
			rows = append(rows, strings.Fields(string([]rune(line)[box.X : box.X+box.W]))[1])
		}
		if got := strings.Join(rows, " "); got != want {
			t.Errorf("the table lists %s, want %s", got, want)
		}
	}
}

func TestTheOtherScreensShowTheNotebooksFigures(t *testing.T) {
	e := open(t, small(testConfig(nil)))
	e.press("2").shows("0.0135", "= 0.0365", "0.167", "τ 0.857")
	e.press("3<right><right>").shows("step 2", "error 0.020")
	e.press("<tab><tab>b").shows("all tied")
	if count := strings.Count(squeezed(e.screen()), "0.1667 0.1667"); count < 6 {
		t.Errorf("%d of 6 points have 0.1667 for both scores:\n%s", count, e.screen())
	}
	e.press("1").shows("all tied").lacks("top-5", "top-10", "ρ")
	e.press("2").shows("all tied").lacks("ρ")
	e.press("b5").shows("top-5 0.818", "top-10 0.845", "top-20 0.914", "r 0.98857")
}

func TestKeysStopAtTheirLimitsAndSaySo(t *testing.T) {
	e := open(t, testConfig(nil))
	e.press(":k 69<enter>K").shows("k 69", "k stops at 69")
	e.press(":k 500<enter>").shows("k 69", "k stops at 69")
	e.press(":k 1<enter>k").shows("k 1 ", "k stops at 1")
	e.press("r:alpha 0.9999<enter>A").shows("α 1 ").press("A").shows("α stops at 1")
	e.press("r:symmetrize none<enter>:alpha 0.9999<enter>A").shows("α stops at 0.9999")
	e.press("rssSS").shows("σ 1.570 auto").press("SSSS").shows("no effect")
	e.press("r:perplexity 8<enter>kk").shows("k 6", "perplexity 6")
}

func TestAnErrorAppearsInPlaceAndEscUndoesIt(t *testing.T) {
	e := open(t, testConfig(nil))
	e.press(":sigma 1e-9<enter>").shows("too small", "stale", "351 edges").press("<esc>").shows("σ 1.570 auto").lacks("too small")
	e.press(":alpha 7<enter>").shows("alpha must be", "α 0.85")
	e.press(":colour<enter>").shows("color must be one of")
	e.press("omissing.csv<enter>").shows("missing.csv", "notebook", "351 edges").press("K").shows("k 9").lacks("missing.csv")
}

func TestBadOpeningSettingsEndTheExplorer(t *testing.T) {
	for want, tune := range map[string]func(*compute.Settings){"70": func(s *compute.Settings) { s.K = 70 }, "missing.csv": file("missing.csv")} {
		if err := start(t, testConfig(tune)).Settle(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that names %s", err, want)
		}
	}
}

func TestSweepSearchesOncePerWidthAndACellCanBeAdopted(t *testing.T) {
	e := open(t, testConfig(nil)).press("4").shows("k 8 σ 1.57: r 0.990 · 1 piece")
	e.press("<left><left><down>").shows("k 4 σ 0.785", "2 pieces").press("<enter>").shows("k 4", "σ 0.785", "2 components")
	if searches := e.config.Pipeline.Work()["neighbours"].Runs; searches != 3 {
		t.Errorf("%d searches, want one each at widths 16, 32 and 64", searches)
	}
}

func TestFastTypingArrivesAsOneMessage(t *testing.T) {
	e := open(t, testConfig(nil))
	e.Send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("KK:alpha=0.5")})
	e.press("<enter>").shows("k 10", "α 0.50")
	e.Send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("kkkq"), Paste: true})
	e.press("").shows("k 10")
}

func TestEscUndoesAnErrorOfAnyPanel(t *testing.T) {
	e := open(t, testConfig(func(s *compute.Settings) { s.Dataset = "iris" }))
	e.press(":layout a,b<enter>").shows("no column").press("<esc>").lacks("no column").shows("graph layout")
	e.press(":points 500<enter>5").shows("too few").press("<esc>").shows("100 subsamples")
}

func TestAFilterDoesNotOutliveWhatItDescribes(t *testing.T) {
	e := open(t, testConfig(func(s *compute.Settings) { s.K = 3 }))
	e.press("6<enter>A").shows("Components · colour").press("K").lacks("Components · colour")
	e.press(":dataset iris<enter>lsetosa<enter>K").shows("Label setosa").press(":labels petal_width<enter>").lacks("Label setosa")
}

func TestTheSweepsGridHoldsTheCurrentSettings(t *testing.T) {
	open(t, testConfig(nil)).press("KKs4").shows("k 10 σ 1.11: r 0.995")
}

func TestSigmaGoesBackToAutomaticInNewUnits(t *testing.T) {
	open(t, testConfig(nil)).press("sz").shows("auto").press("s:metric manhattan<enter>").shows("auto")
}

func TestSelectingAPointBringsItBackOntoAPannedMap(t *testing.T) {
	e := open(t, testConfig(nil)).press(strings.Repeat("<shift+left>", 7) + "<down>")
	if !e.jobs.mapPlot.value.Shows(e.scene.Selected) {
		t.Errorf("the selected point is off the map:\n%s", e.screen())
	}
}

func TestMovingAmongAFindingsPointsRedrawsNoMap(t *testing.T) {
	config := testConfig(nil)
	config.Width, config.Height = 160, 45
	e := open(t, config).press("6<down><down><right>").shows("mean distance")
	if before := e.jobs.mapPlot.value; e.press("<down>").jobs.mapPlot.value != before {
		t.Error("a move of the cursor passed over all points")
	}
}

func TestTheArrowsLeaveAFindingThatHasLostItsPoints(t *testing.T) {
	e := open(t, testConfig(func(s *compute.Settings) { s.K = 5 })).press("6<right>K").shows("one piece")
	if e.press("<down>"); e.scene.Focus != views.FindingsList || e.scene.Finding != 1 {
		t.Errorf("the cursor is stuck:\n%s", e.screen())
	}
}
