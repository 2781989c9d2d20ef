package themes

import (
	"math"
	"strings"
	"testing"

	"github.com/lucasb-eyer/go-colorful"
)

func themed(name string, environment ...string) *Theme {
	look := Environment(environment).Look()
	look.Theme = name
	return New(Environment(environment).Renderer(), look)
}

func colourOf(theme *Theme, ink Ink) colorful.Color {
	c, _ := colorful.MakeColor(theme.RGB(ink))
	return c
}

// contrast is WCAG's ratio.
func contrast(a, b colorful.Color) float64 {
	_, la, _ := a.Xyz()
	_, lb, _ := b.Xyz()
	return (max(la, lb) + 0.05) / (min(la, lb) + 0.05)
}

func TestRampsGoByEvenStepsOfLightness(t *testing.T) {
	for _, name := range Names() {
		theme := themed(name)
		lightness := func(step int) float64 {
			l, _, _ := colourOf(theme, firstRamp+Ink(step)).OkLab()
			return l
		}
		even := (lightness(rampSteps-1) - lightness(0)) / (rampSteps - 1)
		for step := 1; step < rampSteps; step++ {
			if got := lightness(step) - lightness(step-1); math.Abs(even) < 0.012 || math.Abs(got/even-1) > 0.4 {
				t.Errorf("%s: step %d changes lightness by %.4f, not %.4f", name, step, got, even)
			}
		}
	}
}

func TestTextIsReadableOnItsPaper(t *testing.T) {
	for _, name := range Names() {
		theme := themed(name)
		for ink := Text; ink < firstRamp; ink++ {
			least := map[Ink]float64{Faint: 3, Border: 1.5}[ink]
			if least == 0 {
				least = 4.2
			}
			if got := contrast(colourOf(theme, ink), colourOf(theme, Paper)); got < least {
				t.Errorf("%s: ink %d has contrast %.1f", name, ink, got)
			}
		}
		for ink := firstRamp; ink < inks; ink++ {
			if got := contrast(colourOf(theme, theme.Over(ink)), colourOf(theme, ink)); got < 3.5 {
				t.Errorf("%s: text over ink %d has contrast %.1f", name, ink, got)
			}
		}
	}
}

func TestColourDepthFollowsTheTerminal(t *testing.T) {
	for want, environment := range map[string][]string{
		"\x1b[38;2;242;177;52;48;2;17;20;28m": {"TERM=xterm-256color", "COLORTERM=truecolor"},
		"\x1b[38;5;214;48;5;233m":             {"TERM=tmux-256color"},
		"\x1b[38;5;166;48;5;231m":             {"TERM=xterm-256color", "COLORFGBG=0;15"},
		"\x1b[93m":                            {"TERM=xterm"},
		"":                                    {"TERM=xterm-256color", "NO_COLOR=1"},
	} {
		if got := (Pen{}).AppendChange(nil, themed(Auto, environment...).Pen(PageRank, Paper, false)); string(got) != want {
			t.Errorf("%v gives %q, want %q", environment, got, want)
		}
	}
}

func TestGlyphsSuitTheLocale(t *testing.T) {
	for locale, want := range map[string]Glyphs{"": Braille, "C": Braille, "en_GB.UTF-8": Braille, "ja_JP.UTF-8": Narrow, "zh_CN.utf8": Narrow, "de_DE.ISO-8859-1": ASCII, "ja_JP.eucJP": ASCII} {
		if got := (Environment{"LANG=" + locale}).Look().Glyphs; got != want {
			t.Errorf("%q gives %s, want %s", locale, got, want)
		}
	}
	const text = "σ × café 猫"
	if narrow, ascii := Narrow.Spell(text), ASCII.Spell(text); narrow != "sigma x café 猫" || ascii != "sigma x cafe ?" {
		t.Errorf("got %q and %q", narrow, ascii)
	}
	if got := strings.Map(Blocks.Rune, "⠁⠈⠄⢀⣿─"); got != "▘▝▖▗█─" {
		t.Errorf("got %q", got)
	}
}
