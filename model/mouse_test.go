package model

import (
	"image"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"knnrank/views"
)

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

func (e explorer) wheelOverMap(button tea.MouseButton) explorer {
	box := e.arrangement()[views.MapPanel]
	e.Send(tea.MouseMsg{X: box.X + box.W/2, Y: box.Y + box.H/2, Button: button})
	return e.press("")
}

func TestTheWheelZoomsOnFromWhereTheKeysLeftOff(t *testing.T) {
	e := open(t, testConfig(nil)).press("---")
	e.wheelOverMap(tea.MouseButtonWheelDown).shows("zoom 0.25")
	e.press("0+").wheelOverMap(tea.MouseButtonWheelUp).shows("zoom 2")
}

func TestAZoomBelongsToTheMapThatShowsIt(t *testing.T) {
	config := testConfig(nil)
	config.Width, config.Height = 160, 45
	e := open(t, config).press("++").shows("zoom 2")
	e.press("6").shows("Where they are").lacks("zoom").wheelOverMap(tea.MouseButtonWheelUp)
	e.press("2+").lacks("zoom").press("1").shows("zoom 2 ")
}

func TestAClickTogglesAColumn(t *testing.T) {
	openAnimals(t).press("C").click("legs   feature").press("<enter>").shows("10×1")
}
