package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"knnrank/model"
)

var update = flag.Bool("update", false, "rewrite the generated tables in docs/")

const root = "../.."

func TestImportsRunOneWay(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{if .Doc}}documented{{else}}bare{{end}} {{join .Imports " "}}`, root+"/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	layers := []string{"cmd", "model", "views", "themes", "compute"}
	layerOf := func(path string) int { return slices.Index(layers, strings.Split(path+"/", "/")[1]) }
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		from := fields[0]
		if layerOf(from) < 0 || fields[1] != "documented" {
			t.Errorf("%s is outside the layers, or has no doc comment", from)
			continue
		}
		for _, to := range fields[2:] {
			layer := layers[layerOf(from)]
			upward := strings.HasPrefix(to, "knnrank/") && layerOf(to) < layerOf(from)
			terminalInCompute := layer == "compute" && regexp.MustCompile(`charmbracelet|ntcharts|termenv`).MatchString(to)
			effectsInViews := layer == "views" && slices.Contains([]string{"os", "time", "net", "github.com/charmbracelet/bubbletea"}, to)
			if upward || terminalInCompute || effectsInViews {
				t.Errorf("%s imports %s", from, to)
			}
		}
	}
}

// checkGenerated compares the part of a page between its markers for name with what the code gives.
func checkGenerated(t *testing.T, page, name, want string) {
	path := filepath.Join(root, "docs", page)
	content, err := os.ReadFile(path)
	start, end := "<!-- "+name+" -->\n", "<!-- end -->\n"
	before, rest, found := strings.Cut(string(content), start)
	got, after, closed := strings.Cut(rest, end)
	switch {
	case err != nil || !found || !closed:
		t.Errorf("%s has no place for %s: %v", page, name, err)
	case got != want && *update:
		if err := os.WriteFile(path, []byte(before+start+want+end+after), 0o644); err != nil {
			t.Error(err)
		}
	case got != want:
		t.Errorf("the %s in %s are out of date: run go test ./cmd/tui -run Manual -update", name, page)
	}
}

func cell(text string) string { return strings.ReplaceAll(text, "|", `\|`) }

func TestTheManualListsTheKeys(t *testing.T) {
	table := "| Where | Keys | What they do |\n|---|---|---|\n"
	for _, section := range model.KeyReference() {
		where := section.Title
		for _, hint := range section.Hints {
			table += fmt.Sprintf("| %s | `%s` | %s |\n", where, hint.Keys, hint.Text)
			where = ""
		}
	}
	checkGenerated(t, "explorer.md", "keys", table)
}

func flagTable(sets map[string]*pflag.FlagSet, names ...string) string {
	table := "| Flag | What it sets | Default |\n|---|---|---|\n"
	for _, name := range names {
		sets[name].VisitAll(func(f *pflag.Flag) {
			argument, usage := pflag.UnquoteUsage(f)
			spelling := "--" + f.Name
			if f.Shorthand != "" {
				spelling = "-" + f.Shorthand + ", " + spelling
			}
			initial := f.DefValue
			if initial == "0" || initial == "false" {
				initial = ""
			}
			table += fmt.Sprintf("| `%s` | %s | %s |\n", cell(strings.TrimSpace(name+" "+spelling+" "+argument)), cell(usage), initial)
		})
	}
	return table
}

func TestTheManualListsTheFlags(t *testing.T) {
	explorer := new(app).rootCommand()
	checkGenerated(t, "commands.md", "settings", flagTable(map[string]*pflag.FlagSet{"": explorer.PersistentFlags()}, ""))
	view := explorer.LocalNonPersistentFlags()
	checkGenerated(t, "commands.md", "view flags", flagTable(map[string]*pflag.FlagSet{"": view}, ""))
	sets, names := map[string]*pflag.FlagSet{}, []string(nil)
	for _, command := range explorer.Commands() {
		own := pflag.NewFlagSet("", pflag.ContinueOnError)
		command.LocalNonPersistentFlags().VisitAll(func(f *pflag.Flag) {
			if view.Lookup(f.Name) == nil {
				own.AddFlag(f)
			}
		})
		sets[command.Name()], names = own, append(names, command.Name())
	}
	checkGenerated(t, "commands.md", "command flags", flagTable(sets, names...))
}

// examples is every line that runs knnrank in a command's help or in a page's sh block.
func examples(t *testing.T) (lines []string) {
	explorer, texts := new(app).rootCommand(), []string(nil)
	for _, command := range append(explorer.Commands(), explorer) {
		if texts = append(texts, command.Example); command.Example == "" {
			t.Errorf("%s has no example", command.Name())
		}
	}
	pages, _ := filepath.Glob(root + "/docs/*.md")
	for _, page := range append(pages, root+"/README.md") {
		content, _ := os.ReadFile(page)
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(content), -1) {
			texts = append(texts, block[1])
		}
		for _, link := range regexp.MustCompile(`\]\(([^)#]+)`).FindAllStringSubmatch(string(content), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s links to %s, which is not there", page, link[1])
			}
		}
	}
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		if line = strings.TrimSpace(line); regexp.MustCompile(`(^|\| )knnrank( |$)`).MatchString(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// The examples run in order, in one folder, on the files that they speak of.
// Those that need a terminal run as snapshots, and a server only has its flags checked.
func TestTheExamplesRun(t *testing.T) {
	const prelude = `knnrank() {
		case "$1" in
		serve) "$BINARY" "$@" --help;;
		lesson) shift; "$BINARY" snapshot --step 1 "$@";;
		rank|graph|trials|snapshot|completion|--help|--version) "$BINARY" "$@";;
		*) "$BINARY" snapshot "$@";;
		esac
	}; `
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/examples")); err != nil {
		t.Fatal(err)
	}
	for _, line := range examples(t) {
		command := exec.Command("sh", "-c", prelude+line)
		command.Dir, command.Env = folder, append(os.Environ(), "BINARY="+binary, "HOME="+folder)
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("%s: %v: %.300s", line, err, output)
		}
	}
}
