package canvas

import (
	"flag"
	"strings"
	"testing"

	"github.com/charmbracelet/x/vt"
	"pgregory.net/rapid"

	"knnrank/themes"
)

func theme(environment ...string) *themes.Theme {
	return themes.New(themes.Environment(environment).Renderer(), themes.Environment(environment).Look())
}

func whole(c *Canvas) Area { return c.Area(Rect{W: c.Width, H: c.Height}) }

func TestTextIsClippedAndKeptHarmless(t *testing.T) {
	for text, want := range map[string]string{
		"abcdef": "abcdef", "abcdefg": "abcde…", "猫犬鳥": "猫犬鳥", "猫犬鳥魚": "猫犬…", "a猫犬鳥": "a猫犬…", "\x1b[2J": "\ufffd[2J", "a\nb": "a b",
	} {
		c := New(6, 1, theme())
		if whole(c).Write(0, 0, text, Style{}); c.Plain() != want {
			t.Errorf("%q shows as %q, want %q", text, c.Plain(), want)
		}
	}
}

func TestWrapKeepsAStyledWordTogether(t *testing.T) {
	c := New(8, 4, theme())
	whole(c).WriteWrapped(0, Spans{}.Add("r is  ", Style{}).Add("0.99", Bold(themes.Text)).Add(", unbreakably", Style{}))
	if want := "r is\n0.99,\nunbreaka\nbly"; c.Plain() != want {
		t.Errorf("got %q", c.Plain())
	}
}

func TestAParagraphThatIsCutShortSaysSo(t *testing.T) {
	for text, want := range map[string]string{"one two three": "one two\nthree", "one two three four": "one two\nthree …", "one two at three four": "one two\nat thre…"} {
		c := New(8, 2, theme())
		if whole(c).WriteWrapped(0, Spans{}.Add(text, Style{})); c.Plain() != want {
			t.Errorf("%q shows as %q, want %q", text, c.Plain(), want)
		}
	}
}

// TestChangesLeaveWhatAFullRepaintWould plays both to an independent terminal emulator.
func TestChangesLeaveWhatAFullRepaintWould(t *testing.T) {
	const width, height = 14, 3
	rapid.Check(t, func(t *rapid.T) {
		look := theme(rapid.SampledFrom([]string{"TERM=xterm-256color", "TERM=xterm", "NO_COLOR=1"}).Draw(t, "terminal"))
		patched := vt.NewEmulator(width+1, height)
		var shown *Canvas
		for range 5 {
			frame := New(width, height, look)
			for range 5 {
				style := Style{
					Ink:   rapid.SampledFrom([]themes.Ink{themes.Text, themes.Faint, themes.Accent}).Draw(t, "ink"),
					Paper: rapid.SampledFrom([]themes.Ink{themes.Paper, themes.Highlight}).Draw(t, "paper"), Bold: rapid.Bool().Draw(t, "bold"),
				}
				text := rapid.SampledFrom([]string{"a", "b c", "⣿⠁", "猫犬", "      "}).Draw(t, "text")
				whole(frame).Write(rapid.IntRange(-2, width).Draw(t, "x"), rapid.IntRange(0, height).Draw(t, "y"), text, style)
			}
			_, _ = patched.Write(frame.Changes(shown))
			fresh := vt.NewEmulator(width+1, height)
			_, _ = fresh.WriteString(strings.ReplaceAll(frame.String(), "\n", "\r\n"))
			for at := range width * height {
				got, want := patched.CellAt(at%width, at/width), fresh.CellAt(at%width, at/width)
				if blank := want.Content == " "; got.Content != want.Content || got.Style.Bg != want.Style.Bg || !blank && !got.Equal(want) {
					t.Fatalf("cell %d is %+v, want %+v in\n%s", at, got, want, frame.Plain())
				}
			}
			if shown = frame; len(frame.Changes(shown)) > 0 {
				t.Fatal("an unchanged frame sends bytes")
			}
		}
	})
}

// The same cases run every time; -rapid.seed=0 draws new ones.
func init() { _ = flag.Set("rapid.seed", "1") }
