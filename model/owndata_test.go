package model

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"knnrank/compute"
	"knnrank/compute/dataset"
	"knnrank/views"
)

func openAnimals(t *testing.T) explorer {
	inFolder(t, map[string]string{"animals.csv": animals})
	return open(t, testConfig(func(s *compute.Settings) { s.File, s.K = "animals.csv", 3 }))
}

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestFindWalkAndRankFromAPoint(t *testing.T) {
	e := openAnimals(t).shows("1 left out", "×2", "copies are present")
	e.press("/CAT").shows("3 matches", "catfish", "bobcat")
	e.press("<enter>").shows("row 0", "id: 007", "0.500")
	e.press("<down><enter>").shows("row 9").press("<left>").shows("row 0")
	if pointed := e.content().Pointed(); e.data.Row(int(pointed)) != 9 {
		t.Errorf("walking back left the cursor on point %d", pointed)
	}
	e.press("p").shows("PageRank from cat", "Nearest", "1 cat")
	e.press("<down> ").shows("from 2 points").press("P").lacks("Nearest")
	e.press("/unicorn<enter>").shows(`no name contains "unicorn"`)
}

func TestLabelsAndFindingsLeadToTheirPoints(t *testing.T) {
	e := openAnimals(t).press("lpet<enter>").shows("Label pet", "Showing 4 points", "twin too").lacks("bobcat")
	e.press("<esc>6").shows("2 rows are exact copies")
	for finding, _ := e.content().CurrentFinding(); finding.Topic != "Duplicates"; finding, _ = e.content().CurrentFinding() {
		e.press("<down>")
	}
	e.press("<right><enter>").shows("Duplicates: twin", "Showing 2 points", "twin too").lacks("catfish")
}

func TestColumnsCanBeChosenInTheExplorer(t *testing.T) {
	e := openAnimals(t).shows("9×2").press("C<down><down><down> <enter>")
	e.shows("10×1").lacks("left out")
}

func TestExportAsksBeforeOverwritingAndNeverTouchesTheInput(t *testing.T) {
	e := openAnimals(t).press("e<enter><enter>").shows("Wrote scores to animals-scores.csv")
	lines := strings.Split(read(t, "animals-scores.csv"), "\n")
	if len(lines) != 12 || lines[9] != "8,015,ghost,wild,,,,,,,," || !strings.HasPrefix(lines[5], "4,011,'=cmd(),") {
		t.Errorf("the scores are:\n%s", strings.Join(lines, "\n"))
	}
	before := read(t, "animals-scores.csv")
	e.press("Ke<enter><enter>").shows("Overwrite?").press("<enter><esc>")
	if read(t, "animals-scores.csv") != before {
		t.Error("the file was overwritten after a no")
	}
	if e.press("e<enter><enter>y<enter>"); read(t, "animals-scores.csv") == before {
		t.Error("the file was not overwritten after a yes")
	}
	if e.press("e<enter><ctrl+u>./animals.csv<enter>").shows("never overwritten"); read(t, "animals.csv") != animals {
		t.Error("the input changed")
	}
}

func TestEveryExportIsWritten(t *testing.T) {
	e := openAnimals(t).press("/cat<enter><esc>")
	for place, want := range []string{
		"scores.csv row,id,", "top.csv row,id,", "selection.csv row,id,", "neighbours.csv 0,007,cat,1,2,009,", "graph.npz PK", "distances.npz PK", ".png PNG", ".sh --select 0",
	} {
		ending, content, _ := strings.Cut(want, " ")
		e.press("e" + strings.Repeat("<down>", place) + "<enter><enter>").shows("Wrote")
		if name := strings.Replace("animals-"+ending, "-.", ".", 1); !strings.Contains(read(t, name), content) {
			t.Errorf("%s does not hold %q", name, content)
		}
	}
}

func TestTheCopiedCommandLineIsSafeInAShell(t *testing.T) {
	const name = "it's $(odd); x.csv"
	inFolder(t, map[string]string{name: animals})
	e := open(t, testConfig(file(name))).press("kk:from cat<enter>2yc<enter>")
	for e.Copied == "" {
		_ = e.Next()
	}
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("there is no shell to ask")
	}
	words, err := exec.Command(shell, "-c", "printf '%s|' "+e.Copied).Output()
	if want := "knnrank|" + name + "|--k|6|--from|cat|--screen|compare|"; err != nil || string(words) != want {
		t.Errorf("the shell reads %q (%v), want %q", words, err, want)
	}
}

func TestViewOptionsReproduceAScreen(t *testing.T) {
	e := open(t, testConfig(nil)).press("lleft<enter><down><down>c++<shift+left>")
	config := testConfig(nil)
	config.View = map[string]string{}
	for _, option := range ViewOptions() {
		if value := option.get(e.Model); value != "" {
			config.View[option.Name] = value
		}
	}
	again := open(t, config)
	if again.notice = (views.Notice{}); again.screen() != e.screen() {
		t.Errorf("%v gives\n%s\nnot\n%s", config.View, again.screen(), e.screen())
	}
}

func TestTheExplorerAsksWhatAGraphsValuesAre(t *testing.T) {
	inFolder(t, map[string]string{"edges.csv": "source,target,value\na,b,1\nb,c,2\nc,a,9\nd,a,3\n"})
	e := open(t, testConfig(file("edges.csv"))).shows("What are this graph's values?")
	e.press("<enter>").shows("graph of 4", "weights", "4 edges", "1 a").press("K").shows("does not apply")
	if err := start(t, testConfig(file("edges.csv"))).Type("<esc>"); !errors.Is(err, dataset.ErrGraphValues) {
		t.Errorf("no answer ends with %v", err)
	}
}

func TestOpeningAFileAgainReadsItAgain(t *testing.T) {
	e := openAnimals(t).press("oani").shows("animals.csv")
	if err := os.WriteFile("animals.csv", []byte("a,b\n1,2\n3,4\n5,7\n8,9\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	e.press("<tab><enter>").shows("4×2")
}

func TestAGuestTouchesNoFile(t *testing.T) {
	inFolder(t, map[string]string{"animals.csv": animals, "secret.txt": "secret\n"})
	config := testConfig(file("animals.csv"))
	config.Guest = &Guest{Allow: func(_, _ compute.Settings, _ *dataset.Data) error { return nil }}
	e := open(t, config)
	for _, key := range []string{"e", "o", "C"} {
		if e.press(key).dialog != nil {
			t.Errorf("%s opens a dialog for a guest", key)
		}
	}
	for _, name := range []string{"names", "labels", "neighbours", "neighbors", "columns", "encoding", "graph"} {
		e.press(":" + name + " secret.txt<enter>").shows("visitors cannot")
	}
	if e.scene.Settings != config.Settings {
		t.Errorf("the settings became %+v", e.scene.Settings)
	}
}

func TestAStudentFollowsStraysAndRejoins(t *testing.T) {
	config := testConfig(nil)
	config.Follows = true
	student := open(t, config)
	config.Follows, config.Class = false, &Class{Publish: func(scene Scene) { student.Send(LeadMsg(scene)) }, Attendance: func() int { return 1 }, Join: []string{"passcode abc"}, Notes: []string{"hello"}}
	teacher := open(t, config).shows("passcode abc", "1 student").press("<esc>")

	teacher.press(":dataset moons<enter>K<end><enter>")
	student.press("").shows("moons", "k 16", "Neighbours", "following")
	student.press("t").shows("following").press("k").shows("k 15", "on your own")
	teacher.press("L<pgdown>")
	student.press("").shows("moons").press("F").shows("The kernel", "following")
	teacher.press("J").shows("passcode abc")
}

func TestAnUndirectedEdgeListsDirectionsAreNoFinding(t *testing.T) {
	inFolder(t, map[string]string{"edges.csv": "source,target,weight\na,b,1\nc,a,3\nd,a,2\n"})
	e := open(t, testConfig(file("edges.csv"))).press("6").shows("100% of neighbours").press("/a<enter>")
	var names string
	for _, point := range e.content().Neighbours() {
		names += compute.PointName(e.data, point)
	}
	if names != "cdb" {
		t.Errorf("a's neighbours are %q, heaviest first", names)
	}
}

func TestASelectionIsNeverExportedFromOtherData(t *testing.T) {
	open(t, testConfig(nil)).press("<end>").burst("ne").shows("still loading").lacks("Export").press("e").shows("Export").lacks("selection")
}

func TestAQuestionShowsOverTheHelp(t *testing.T) {
	inFolder(t, map[string]string{"edges.csv": "source,target,value\na,b,1\nb,c,2\n"})
	start(t, testConfig(file("edges.csv"))).burst("?").press("").shows("What are this graph's values?")
}
