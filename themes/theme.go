// Package themes says how things look: colours by role, ramps and glyph sets,
// at whatever depth a terminal has.
package themes

import (
	"image/color"
	"strconv"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/lucasb-eyer/go-colorful"
	"github.com/muesli/termenv"
)

// The themes. Auto is Dark or Light, as the terminal's background suggests.
const (
	Auto         = "auto"
	Dark         = "dark"
	Light        = "light"
	HighContrast = "high-contrast"
	Monochrome   = "monochrome"
)

// Names lists the themes in the order that the theme key visits them.
func Names() []string { return []string{Dark, Light, HighContrast, Monochrome} }

// Theme is a palette made ready for one terminal. It never changes.
type Theme struct {
	Name   string
	Glyphs Glyphs
	// Shaded is set where a background can show a value, which takes 256 colours.
	Shaded bool

	colourless bool
	styles     [inks]style
}

// style is an ink as a picture and as a terminal need it.
type style struct {
	rgb                    color.RGBA
	foreground, background string // SGR parameters; empty for the terminal's own
	emphasis               emphasis
}

// New prepares the theme that look asks for, at the colour depth and on the
// background that the renderer knows of. The renderer is not asked to query anything.
func New(renderer *lipgloss.Renderer, look Look) *Theme {
	t, profile := &Theme{Name: look.Theme, Glyphs: look.Glyphs}, look.profile(renderer.ColorProfile())
	if t.Name == Auto {
		if t.Name = Light; renderer.HasDarkBackground() {
			t.Name = Dark
		}
	}
	p := map[string]func() palette{Dark: darkPalette, Light: lightPalette, HighContrast: contrastPalette, Monochrome: monochromePalette}[t.Name]()
	if t.Name == Monochrome {
		profile = termenv.Ascii
	}
	t.colourless, t.Shaded = profile == termenv.Ascii, profile <= termenv.ANSI256

	for ink, c := range p.roles {
		t.styles[ink] = styleOf(c, profile)
	}
	for i := range rampSteps {
		t.styles[firstRamp+Ink(i)] = styleOf(derived(blend(p.ramp, i, rampSteps), p.ramp16, i*len(p.ramp16)/rampSteps), profile)
	}
	for i := range edgeSteps {
		t.styles[firstEdge+Ink(i)] = styleOf(greyed(derived(blend(p.edges, i, edgeSteps), []string{"8"}, 0)), profile)
	}
	for i, hex := range p.categories {
		t.styles[Category(i)] = styleOf(derived(mustHex(hex), p.categories16, i), profile)
	}
	if t.colourless {
		t.emphasise()
	}
	return t
}

// RGB is an ink's colour in a picture.
func (t *Theme) RGB(ink Ink) color.RGBA { return t.styles[ink].rgb }

// Colourless reports that inks differ at most in boldness, so shapes must tell things apart.
func (t *Theme) Colourless() bool { return t.colourless }

// Over is the ink that reads best on a background.
func (t *Theme) Over(background Ink) Ink {
	lightness := func(ink Ink) float64 {
		c, _ := colorful.MakeColor(t.RGB(ink))
		l, _, _ := c.OkLab()
		return l
	}
	if (lightness(background) > 0.6) == (lightness(Paper) > 0.6) {
		return Selected
	}
	return Paper
}

func (t *Theme) emphasise() {
	for _, ink := range []Ink{Accent, Selected, Neighbour, Warning, Error} {
		t.styles[ink].emphasis = bold
	}
	t.styles[Faint].emphasis, t.styles[Border].emphasis = faint, faint
	for i := range Ink(edgeSteps) {
		t.styles[firstEdge+i].emphasis = faint
	}
	for i := range Ink(rampSteps / 3) {
		t.styles[firstEdge-1-i].emphasis = bold
	}
}

func styleOf(c lipgloss.CompleteColor, profile termenv.Profile) style {
	r, g, b := mustHex(c.TrueColor).RGB255()
	s := style{rgb: color.RGBA{r, g, b, 0xff}}
	name := map[termenv.Profile]string{termenv.TrueColor: c.TrueColor, termenv.ANSI256: c.ANSI256, termenv.ANSI: c.ANSI}[profile]
	if name != "" {
		s.foreground, s.background = profile.Color(name).Sequence(false), profile.Color(name).Sequence(true)
	}
	return s
}

// blend is step i of so many along the anchors. Oklab's distances are even to the eye.
func blend(anchors []string, i, steps int) colorful.Color {
	at := float64(i*(len(anchors)-1)) / float64(steps-1)
	low := min(int(at), len(anchors)-2)
	_, a, b := mustHex(anchors[low]).BlendOkLab(mustHex(anchors[low+1]), at-float64(low)).OkLab()
	first, _, _ := mustHex(anchors[0]).OkLab()
	last, _, _ := mustHex(anchors[len(anchors)-1]).OkLab()
	return colorful.OkLab(first+(last-first)*float64(i)/float64(steps-1), a, b).Clamped()
}

func derived(c colorful.Color, of16 []string, i int) lipgloss.CompleteColor {
	complete := colour(c.Hex(), strconv.Itoa(int(ansi.Convert256(c))), "")
	if i < len(of16) {
		complete.ANSI = of16[i]
	}
	return complete
}

// greyed keeps a near-grey on the 256-colour grey scale, whose steps are far finer than the colour cube's.
func greyed(c lipgloss.CompleteColor) lipgloss.CompleteColor {
	c.ANSI256 = strconv.Itoa(int(ansi.Convert256(color.GrayModel.Convert(mustHex(c.TrueColor)))))
	return c
}

func mustHex(hex string) colorful.Color {
	c, err := colorful.Hex(hex)
	if err != nil {
		panic(err) // palettes are constants
	}
	return c
}
