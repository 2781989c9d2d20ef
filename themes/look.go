package themes

import (
	"cmp"
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"knnrank/compute"
)

// Look is the user's choice of appearance.
type Look struct {
	Theme  string
	Colour string
	Glyphs Glyphs
}

// Option is one field of a Look as the flags and the explorer's prompt know it.
type Option struct {
	Name, Help string
	Choices    []string // nil for a switch
	Set        func(*Look, string) error
}

// Options lists the settings of a Look.
func Options() []Option {
	choice := func(name, help string, field func(*Look) *string, choices ...string) Option {
		return Option{name, help, choices, func(look *Look, value string) (err error) {
			*field(look), err = compute.OneOf(name, value, choices...)
			return err
		}}
	}
	return []Option{
		choice("theme", "colour theme", func(l *Look) *string { return &l.Theme }, append([]string{Auto}, Names()...)...),
		choice("color", "whether to use colour, or how many", func(l *Look) *string { return &l.Colour }, Auto, "always", "never", "16", "256", "truecolor"),
		choice("glyphs", "characters to draw with", func(l *Look) *string { return (*string)(&l.Glyphs) }, GlyphNames()...),
		{Name: "ascii", Help: "draw with ASCII characters only", Set: func(look *Look, value string) error {
			on, err := compute.ParseSwitch("ascii", value)
			if on {
				look.Glyphs = ASCII
			} else if look.Glyphs == ASCII {
				look.Glyphs = Braille
			}
			return err
		}},
	}
}

// Environment is a terminal's environment variables, as KEY=VALUE.
type Environment []string

// Environ returns every variable.
func (e Environment) Environ() []string { return e }

// Getenv returns a variable's last value, or "".
func (e Environment) Getenv(key string) (value string) {
	for _, entry := range e {
		if rest, found := strings.CutPrefix(entry, key+"="); found {
			value = rest
		}
	}
	return value
}

// Look is the appearance that suits the terminal and its locale.
func (e Environment) Look() Look {
	look := Look{Theme: Auto, Colour: Auto, Glyphs: Braille}
	locale := strings.ToLower(cmp.Or(e.Getenv("LC_ALL"), e.Getenv("LC_CTYPE"), e.Getenv("LANG")))
	_, charset, _ := strings.Cut(locale, ".")
	switch term := e.Getenv("TERM"); {
	case charset != "" && !strings.HasPrefix(charset, "utf"), strings.HasPrefix(term, "vt1"), strings.HasPrefix(term, "vt2"), term == "linux":
		look.Glyphs = ASCII
	case strings.HasPrefix(locale, "ja_"), strings.HasPrefix(locale, "zh_"), strings.HasPrefix(locale, "ko_"):
		look.Glyphs = Narrow
	}
	return look
}

// Renderer describes the terminal without querying it. Its background counts as
// dark until SetHasDarkBackground says otherwise, unless COLORFGBG says white.
func (e Environment) Renderer() *lipgloss.Renderer {
	renderer := lipgloss.NewRenderer(io.Discard, termenv.WithEnvironment(e), termenv.WithTTY(true))
	background := e.Getenv("COLORFGBG")
	renderer.SetHasDarkBackground(!strings.HasSuffix(background, ";15") && !strings.HasSuffix(background, ";7"))
	return renderer
}

func (l Look) profile(detected termenv.Profile) termenv.Profile {
	switch l.Colour {
	case "never":
		return termenv.Ascii
	case "16":
		return termenv.ANSI
	case "256":
		return termenv.ANSI256
	case "truecolor":
		return termenv.TrueColor
	case "always":
		if detected == termenv.Ascii {
			return termenv.ANSI256
		}
	}
	return detected
}
