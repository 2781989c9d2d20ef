package model

import (
	"strings"
	"testing"

	"knnrank/model/lesson"
	"knnrank/views"
)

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

func TestOpeningOtherDataEndsTheLessonAndShowsTheEdges(t *testing.T) {
	if e := open(t, testConfig(nil)).press("Ldm<enter>").shows("moons").lacks("1/13"); e.scene.NoEdges {
		t.Error("the edges that the first step hides stay hidden")
	}
}
