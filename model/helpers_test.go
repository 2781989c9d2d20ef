package model

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"knnrank/compute"
	"knnrank/themes"
)

func testConfig(tune func(*compute.Settings)) Config {
	terminal := themes.Environment{"TERM=xterm-256color"}
	config := Config{
		Pipeline: compute.New(compute.Config{}), Settings: compute.Defaults(),
		Renderer: terminal.Renderer(), Look: terminal.Look(), Width: 120, Height: 40,
	}
	if tune != nil {
		tune(&config.Settings)
	}
	return config
}

// explorer is a driven model that fails its test on any error.
type explorer struct {
	*Driver
	t testing.TB
}

func start(t testing.TB, config Config) explorer {
	e := explorer{Drive(New(t.Context(), config)), t}
	t.Cleanup(e.Close)
	return e
}

func open(t testing.TB, config Config) explorer {
	t.Helper()
	return start(t, config).press("")
}

func (e explorer) press(keys string) explorer {
	e.t.Helper()
	if err := e.Type(keys); err != nil {
		e.t.Fatalf("after %q: %v", keys, err)
	}
	return e
}

// burst sends keys without waiting for anything.
func (e explorer) burst(keys string) explorer {
	e.t.Helper()
	presses, err := ParseKeys(keys)
	if err != nil {
		e.t.Fatal(err)
	}
	for _, press := range presses {
		e.Send(press)
	}
	return e
}

func (e explorer) screen() string { return e.Frame().Plain() }

// shows looks for texts on the screen, taking any run of spaces for one.
func (e explorer) shows(texts ...string) explorer {
	e.t.Helper()
	for _, text := range texts {
		if !strings.Contains(squeezed(e.screen()), text) {
			e.t.Fatalf("%q is not on the screen:\n%s", text, e.screen())
		}
	}
	return e
}

func (e explorer) lacks(texts ...string) explorer {
	e.t.Helper()
	for _, text := range texts {
		if strings.Contains(squeezed(e.screen()), text) {
			e.t.Fatalf("%q is on the screen:\n%s", text, e.screen())
		}
	}
	return e
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

// inFolder makes a test work in a new folder that holds the given files.
func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.WriteFile(filepath.FromSlash(name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func file(name string) func(*compute.Settings) {
	return func(s *compute.Settings) { s.File = name }
}

// animals has names that would break a careless screen, two exact copies and a row with a gap.
const animals = "id,name,label,legs,size\n" +
	"007,cat,pet,4,1.0\n" +
	"008,catfish,wild,0,1.1\n" +
	"009,猫と犬と鳥と魚と馬と牛,pet,4,1.5\n" +
	"010,\"\x1b[2Jwolf\x1b]0;x\a\",wild,4,3\n" +
	"011,=cmd(),wild,2,0.2\n" +
	"012,👩‍👩‍👧 e\u0301mu,wild,2,4\n" +
	"013,twin,pet,6,0.1\n" +
	"014,twin too,pet,6,0.1\n" +
	"015,ghost,wild,,2\n" +
	"016,bobcat,wild,4,2\n"

func small(config Config) Config {
	config.Width, config.Height = 80, 24
	return config
}
