package model

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/rivo/uniseg"
	"pgregory.net/rapid"

	"knnrank/compute"
	"knnrank/themes"
	"knnrank/views"
)

// randomKeys is every key in the table, and some typed lines. It leaves out
// those that quit, and those that would grow the data past what a test can afford.
func randomKeys() (keys []string) {
	for _, b := range bindings() {
		for _, key := range b.keys {
			switch {
			case slices.Contains([]string{"q", "ctrl+c", "N", "]", "d"}, key):
			case len(key) > 1:
				keys = append(keys, "<"+key+">")
			default:
				keys = append(keys, key)
			}
		}
	}
	for _, line := range []string{
		"k 1", "k 1000", "sigma 1e-3", "sigma 1e300", "alpha 0", "alpha 1", "perplexity 2", "metric cosine", "metric hamming", "metric haversine",
		"symmetrize none", "from 0,1", "from nobody", "layout graph", "layout legs,size", "columns legs", "dataset iris", "dataset moons", "points 5",
		"duplicate-within 0.5", "zoom 60,3,-2", "zoom -24", "select 1", "only pet", "ascii", "color 16", "color never", "nonsense",
	} {
		keys = append(keys, "<esc>:"+line+"<enter>")
	}
	return append(keys, "/cat<enter>", "/1<enter>", "<down><enter>", "<esc>oedges.csv<enter>", "<esc>oanimals.csv<enter>")
}

func TestRandomKeysAndSizesNeverBreakTheScreen(t *testing.T) {
	inFolder(t, map[string]string{
		"animals.csv": animals, "same.csv": "a,b\n1,1\n1,1\n1,1\n", "two.csv": "x\n1e-30\n3e-30\n",
		"edges.csv": "source,target,value\na,b,1\nb,c,2\nc,a,0.5\nd,d,1\ne,a,3\n",
	})
	keys := randomKeys()
	rapid.Check(t, func(rt *rapid.T) {
		config := testConfig(file(rapid.SampledFrom([]string{"", "animals.csv", "same.csv", "two.csv"}).Draw(rt, "file")))
		e := start(t, config)
		defer e.Close()
		for range 60 {
			switch rapid.IntRange(0, 11).Draw(rt, "event") {
			case 0:
				e.Send(tea.WindowSizeMsg{Width: rapid.IntRange(0, 220).Draw(rt, "width"), Height: rapid.IntRange(0, 70).Draw(rt, "height")})
			case 1:
				e.Send(tea.WindowSizeMsg{Width: rapid.IntRange(views.MinWidth, 90).Draw(rt, "width"), Height: rapid.IntRange(views.MinHeight, 26).Draw(rt, "height")})
			case 2, 3:
				mouse := tea.MouseMsg{
					X: rapid.IntRange(-1, max(e.width, 0)).Draw(rt, "x"), Y: rapid.IntRange(-1, max(e.height, 0)).Draw(rt, "y"),
					Button: rapid.SampledFrom([]tea.MouseButton{tea.MouseButtonLeft, tea.MouseButtonWheelUp, tea.MouseButtonWheelDown}).Draw(rt, "button"),
				}
				e.Send(mouse)
				mouse.Action, mouse.X = tea.MouseActionRelease, mouse.X+rapid.IntRange(0, 2).Draw(rt, "drag")
				e.Send(mouse)
			default:
				e.burst(rapid.SampledFrom(keys).Draw(rt, "key"))
			}
			// Results land at any moment between keys, so take only some of them.
			for landings := rapid.IntRange(0, 4).Draw(rt, "landings"); landings > 0 && e.Busy() && e.Err() == nil; landings-- {
				_ = e.Next()
			}
			if fault := screenFault(e); fault != "" {
				rt.Fatalf("%s:\n%s", fault, e.screen())
			}
		}
	})
}

func screenFault(e explorer) string {
	if err := e.jobFailure(); err != nil && strings.Contains(err.Error(), "internal error") {
		return err.Error()
	}
	lines := strings.Split(e.View(), "\n")
	if len(lines) != max(e.height, 1) {
		return fmt.Sprintf("%d lines on a screen of %d", len(lines), e.height)
	}
	for y, line := range lines {
		text := ansi.Strip(line)
		if width := uniseg.StringWidth(text); width > e.width {
			return fmt.Sprintf("line %d is %d wide on a screen of %d", y, width, e.width)
		}
		if strings.ContainsFunc(text, unicode.IsControl) || strings.Contains(line, "\x1b[2J") || strings.Contains(line, "\x1b]") {
			return fmt.Sprintf("line %d holds a control character", y)
		}
		if e.look.Glyphs == themes.ASCII && strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
			return fmt.Sprintf("line %d is not ASCII", y)
		}
	}
	return ""
}

func TestEveryScreenIsCompleteInMonochromeASCII(t *testing.T) {
	config := testConfig(func(s *compute.Settings) { s.Dataset = "iris" })
	config.Look.Glyphs, config.Look.Colour, config.Width, config.Height = themes.ASCII, "never", 80, 24
	e := open(t, config)
	for _, c := range []struct{ keys, landmark string }{
		{"1<down>", "> 1 "}, {"<enter>", "Listed by"}, {"2", "Grolmusz"}, {"3<right>", "step 1"}, {"<tab><tab>", "0.1667"},
		{"4", "O]"}, {"5", "top-20"}, {"6", "Findings"}, {"m", "+ euclidean"}, {"<esc>L", "Try:"},
	} {
		// A question mark stands for a character that ASCII has no likeness of.
		e.press(c.keys).shows(c.landmark)
		if fault := screenFault(e); fault != "" || strings.Contains(strings.NewReplacer("? help", "", "typical?", "").Replace(e.screen()), "?") {
			t.Errorf("after %q: %s\n%s", c.keys, fault, e.screen())
		}
	}
}

// The same cases run every time; -rapid.seed=0 draws new ones.
func init() { _ = flag.Set("rapid.seed", "1") }
