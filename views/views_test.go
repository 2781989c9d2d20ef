package views

import (
	"image"
	"slices"
	"strings"
	"testing"
)

func TestPanelsTileTheBodyAtEverySize(t *testing.T) {
	var scenes []Props
	for screen := range Screens {
		scenes = append(scenes, Props{Content: Content{State: State{Screen: screen}}})
	}
	for _, focus := range []Panel{NeighboursList, ListersList} {
		scenes = append(scenes, Props{Content: Content{State: State{Inspecting: true, Focus: focus}}})
	}
	for _, panels := range [][]Panel{{MapPanel}, {MapPanel, BothTables, AgreementPanel}, {VersusPanel, BoundsPanel, BothTables}, {SpreadPanel, ResidualsPanel}} {
		scenes = append(scenes, Props{Lesson: &Lesson{Panels: panels}})
	}
	for _, p := range scenes {
		for p.Width = MinWidth; p.Width <= 320; p.Width += 3 {
			for p.Height = MinHeight; p.Height <= 100; p.Height++ {
				if fault := tilingFault(&p); fault != "" {
					t.Fatalf("%v at %d×%d: %s in %v", p.Screen, p.Width, p.Height, fault, p.Arrange())
				}
			}
		}
	}
}

func tilingFault(p *Props) string {
	body, covered := image.Rect(0, headerRows, p.Width, p.Height-footerRows), 0
	var earlier []image.Rectangle
	for _, r := range p.Arrange() {
		box := image.Rect(r.X, r.Y, r.X+r.W, r.Y+r.H)
		switch {
		case r.W < 16 || r.H < 4:
			return "a panel is too small to read"
		case !box.In(body) || slices.ContainsFunc(earlier, box.Overlaps):
			return "a panel overlaps another, or the bars"
		}
		earlier, covered = append(earlier, box), covered+r.W*r.H
	}
	if covered != body.Dx()*body.Dy() {
		return "there is a gap"
	}
	return ""
}

func TestATilesValueFitsAndKeepsItsSign(t *testing.T) {
	for value, want := range map[float64]string{0.974: "|.9|.97|.97|0.97", 0.999: "1|1|1|1|1.00", -0.46: "|<0|-.4|-.46|-.46"} {
		var labels []string
		for room := 1; room <= 5; room++ {
			labels = append(labels, tileLabel(value, room))
		}
		if got := strings.Join(labels, "|"); got != want {
			t.Errorf("%g in 1 to 5 cells is %s, want %s", value, got, want)
		}
	}
}
