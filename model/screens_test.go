package model

import (
	"image"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"knnrank/compute"
	"knnrank/model/lesson"
	"knnrank/views"
)

func small(config Config) Config {
	config.Width, config.Height = 80, 24
	return config
}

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

func (e explorer) click(text string) explorer {
	e.t.Helper()
	for y, line := range strings.Split(e.screen(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			for _, action := range []tea.MouseAction{tea.MouseActionPress, tea.MouseActionRelease} {
				e.Send(tea.MouseMsg{X: len([]rune(before)), Y: y, Button: tea.MouseButtonLeft, Action: action})
			}
			return e.press("")
		}
	}
	return e.shows(text)
}

func TestTheMouseAndTheCursorPickPoints(t *testing.T) {
	e := open(t, testConfig(nil))
	if e.click("0.0202").scene.Selected != 46 {
		t.Errorf("a click on the third line of degree selected %d", e.scene.Selected)
	}
	e.click("0.0202").shows("row 46", "Neighbours").press("<esc><esc>")
	const rightmost = 44
	cell := e.jobs.mapPlot.value.CellOf(rightmost).Add(image.Pt(1, 3))
	for _, action := range []tea.MouseAction{tea.MouseActionPress, tea.MouseActionRelease} {
		e.Send(tea.MouseMsg{X: cell.X, Y: cell.Y, Button: tea.MouseButtonLeft, Action: action})
	}
	if e.scene.Selected != rightmost {
		t.Errorf("a click on point %d selected %d", rightmost, e.scene.Selected)
	}
	if e.press("<esc>x" + strings.Repeat("<left>", 20)); e.scene.Selected < 0 || e.scene.Selected >= 35 {
		t.Errorf("the cursor, in the left cluster, selected %d", e.scene.Selected)
	}
	e.click("Compare").shows("Grolmusz")
}

func TestTheWholeLesson(t *testing.T) {
	config := small(testConfig(nil))
	config.LessonStep = 1
	e := open(t, config)
	for _, step := range lesson.Steps() {
		e.shows(step.Title)
		box, text := e.arrangement()[views.LessonPanel].Inset(1, 1), ""
		for _, line := range strings.Split(e.screen(), "\n")[box.Y : box.Y+box.H] {
			text += " " + string([]rune(line)[box.X:box.X+box.W])
		}
		invitation := strings.NewReplacer("[", "", "]", "").Replace(step.Try)
		if strings.Contains(text, "…") || !strings.HasSuffix(squeezed(text), invitation) {
			t.Errorf("%s lacks a figure or does not fit:\n%s", step.Title, e.screen())
		}

		before := e.Frame().Canvas
		after, changed := e.press(step.Key).Frame().Canvas, 0
		for y := box.Y; y < box.Y+box.H; y++ {
			for x := box.X + box.W + 1; x < 80; x++ {
				if before.Row(y)[x] != after.Row(y)[x] {
					changed++
				}
			}
		}
		if changed < 20 {
			t.Errorf("%s: %s changes only %d cells of the panels", step.Title, step.Key, changed)
		}
		if restored := e.press("KKs6<down>r").screen(); restored != before.Plain() {
			t.Errorf("%s is not restored after a detour:\n%s", step.Title, restored)
		}
		e.press("<pgdown>")
	}
	e.shows("last step").press("<pgup>").shows("12/13")
}

func TestTheLessonsClaimsHold(t *testing.T) {
	config := testConfig(nil)
	config.LessonStep = 12
	e := open(t, config)
	if r := e.jobs.result.value; r.Graph.Components < 2 || r.Agreement.Pearson > 0.8 {
		t.Errorf("the islands are %d pieces with r = %g", r.Graph.Components, r.Agreement.Pearson)
	}
	if r := e.press("K").jobs.result.value; r.Graph.Components != 1 || r.Agreement.Pearson < 0.9999 {
		t.Errorf("one more neighbour gives %d pieces and r = %g", r.Graph.Components, r.Agreement.Pearson)
	}
	directed := e.press("<pgdown>").jobs.result.value.Agreement.Pearson
	if symmetric := e.press("u").jobs.result.value.Agreement.Pearson; directed > 0.85 || symmetric < 0.99 {
		t.Errorf("r goes from %g to %g on symmetrising", directed, symmetric)
	}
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
