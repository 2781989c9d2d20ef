package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// binary is the real program, built once for all tests.
var binary string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "knnrank")
	if err == nil {
		binary = filepath.Join(folder, "knnrank")
		build := exec.Command("go", "build", "-o", binary, ".")
		build.Stderr = os.Stderr
		err = build.Run()
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(folder)
	os.Exit(code)
}

func runIn(folder string, env []string, args ...string) (stdout, stderr string, code int) {
	command := exec.Command(binary, args...)
	var out, errs strings.Builder
	command.Dir, command.Env, command.Stdout, command.Stderr = folder, append(os.Environ(), env...), &out, &errs
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return "", err.Error(), -1
	}
	return out.String(), errs.String(), command.ProcessState.ExitCode()
}

func TestRankGivesTheIndependentAnswers(t *testing.T) {
	files, _ := filepath.Glob("testdata/expected/*.json")
	if len(files) < 50 {
		t.Fatalf("only %d cases", len(files))
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".json"), func(t *testing.T) {
			var c struct {
				Args     []string
				Expect   map[string]any
				Mentions []string `json:"refusal_mentions"`
			}
			if content, err := os.ReadFile(file); err != nil || json.Unmarshal(content, &c) != nil {
				t.Fatal("unreadable case", err)
			}
			stdout, stderr, code := runIn("testdata", nil, append([]string{"rank", "--format", "json"}, c.Args...)...)
			for _, word := range c.Mentions {
				if code < 1 || code > 2 || !strings.Contains(strings.ToLower(stderr), word) || strings.Count(stderr, "\n") != 1 {
					t.Errorf("exit %d with %q, want a one-line refusal that mentions %q", code, stderr, word)
				}
			}
			if c.Mentions != nil {
				return
			}
			var got map[string]any
			if err := json.Unmarshal([]byte(stdout), &got); err != nil {
				t.Fatalf("exit %d with %q: %v", code, stderr, err)
			}
			tolerance := 2e-9
			if slices.Contains(c.Args, "--perplexity") {
				tolerance = 1e-6
			}
			for field, want := range c.Expect {
				if value, present := got[field]; !present || !matches(value, want, tolerance) {
					t.Errorf("%s is %.200s, want %.200s", field, fmt.Sprint(value), fmt.Sprint(want))
				}
			}
		})
	}
}

// matches holds vectors to a tolerance in L1, and single numbers to five digits.
func matches(got, want any, tolerance float64) bool {
	switch want := want.(type) {
	case float64:
		got, isNumber := got.(float64)
		return isNumber && math.Abs(got-want) <= 1e-5*math.Abs(want)
	case []any:
		got, _ := got.([]any)
		distance := 0.0
		for i := range min(len(got), len(want)) {
			value, isNumber := got[i].(float64)
			if distance += math.Abs(value - want[i].(float64)); !isNumber {
				return false
			}
		}
		return len(got) == len(want) && distance <= tolerance
	}
	return reflect.DeepEqual(got, want)
}

func TestOutputIsTheSameAtAnyThreadCount(t *testing.T) {
	for _, args := range [][]string{
		{"trials", "--format", "json"},
		{"rank", "--dataset", "gaussian", "--points", "6000", "--dims", "24", "--method", "descent", "--format", "json"},
		{"rank", "--dataset", "digits", "--layout", "graph", "--perplexity", "5", "--format", "csv"},
		{"graph", "--dataset", "swissroll", "--points", "30000", "--kernel", "gaussian"},
	} {
		first, stderr, code := runIn("", []string{"GOMAXPROCS=1"}, args...)
		if code != 0 {
			t.Fatalf("%v: %s", args, stderr)
		}
		for _, threads := range []string{"2", "16"} {
			if again, _, _ := runIn("", []string{"GOMAXPROCS=" + threads}, args...); again != first {
				t.Errorf("%v differs between 1 and %s threads", args, threads)
			}
		}
	}
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// refuse CODE PATTERN ARGS… wants that exit code, no output, and one line of error.
			"refuse": func(ts *testscript.TestScript, _ bool, args []string) {
				stdout, stderr, code := runIn(ts.MkAbs("."), nil, args[2:]...)
				if fmt.Sprint(code) != args[0] || stdout != "" || strings.Count(stderr, "\n") != 1 || !strings.Contains(stderr, args[1]) {
					ts.Fatalf("exit %d, output %q, error %q", code, stdout, stderr)
				}
			},
		},
	})
}
