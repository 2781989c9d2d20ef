package model

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"testing/synctest"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"knnrank/compute"
)

// commandsOf takes the commands that have been issued.
func commandsOf(s *scheduler) []tea.Cmd {
	commands := s.commands
	s.commands = nil
	return commands
}

func TestALateResultNeverReplacesANewerOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		s := newScheduler(t.Context(), compute.New(compute.Config{}))
		var j job[int, int]
		var inFlight []landing
		for wanted := 1; wanted <= 2000; wanted++ {
			time.Sleep(time.Duration(random.Int64N(int64(2 * patience))))
			j.want(s, wanted, func(*compute.Request) (int, error) { return wanted, nil })
			for _, command := range commandsOf(s) {
				inFlight = append(inFlight, command().(landing))
			}
			random.Shuffle(len(inFlight), func(a, b int) { inFlight[a], inFlight[b] = inFlight[b], inFlight[a] })
			for len(inFlight) > 0 && random.IntN(2) == 0 {
				before := j.value
				inFlight[0].land()
				if inFlight = inFlight[1:]; j.value < before {
					t.Fatalf("result %d replaced result %d", j.value, before)
				}
			}
		}
		if j.value < 1900 {
			t.Errorf("results stopped landing at %d", j.value)
		}
	})
}

func TestAHeldKeyRunsOneComputationAtATimeAndItsReleaseCancelsTheLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScheduler(t.Context(), compute.New(compute.Config{}))
		var j job[int, int]
		work := func(*compute.Request) (int, error) { return 0, nil }
		for key := range 100 {
			s.lastKey = time.Now()
			j.want(s, key, work)
			time.Sleep(patience / 3)
		}
		if started := len(commandsOf(s)); started != 1 {
			t.Fatalf("%d computations started under a held key", started)
		}
		outdated := j.running.request.Context()
		time.Sleep(patience)
		if j.want(s, 99, work); outdated.Err() == nil || j.running.key != 99 {
			t.Error("the outdated computation outlived the key")
		}
	})
}

func TestAHeldKeyShowsResultsOnTheWayAndEndsOnWhatRankGives(t *testing.T) {
	e := open(t, testConfig(func(s *compute.Settings) { s.Dataset, s.Layout = "digits", compute.LayoutPCA }))
	seen := map[compute.Settings]bool{}
	for _, held := range []string{"K", "s", "A", "k"} {
		for range 12 {
			e.burst(held)
			for range 2 {
				if e.Busy() {
					_ = e.Next()
				}
			}
			seen[e.jobs.result.value.Settings] = true
		}
	}
	e.press("")
	if len(seen) < 4 {
		t.Errorf("only %d results showed on the way", len(seen))
	}
	want, err := new(compute.Pipeline).Request(t.Context()).Run(e.scene.Settings)
	if err != nil {
		t.Fatal(err)
	}
	got := e.jobs.result.value
	if got.Settings != e.scene.Settings || !reflect.DeepEqual(got.PageRank, want.PageRank) || !reflect.DeepEqual(got.Degree, want.Degree) {
		t.Error("the scores on screen are not those of a fresh run")
	}
	if searches := e.config.Pipeline.Work()["neighbours"].Runs; searches > 2 {
		t.Errorf("%d searches for k from 15 to 27 and back", searches)
	}
}

func TestAKeyIsAcknowledgedBeforeItsResult(t *testing.T) {
	e := open(t, testConfig(nil)).burst("K")
	e.shows("k 9", "351 edges", "stale")
	e.press("").shows("k 9", "exact").lacks("351 edges", "stale")
}

func TestKeysPressedDuringLoadingApplyAfterIt(t *testing.T) {
	start(t, testConfig(nil)).burst("KKsa2").shows("notebook").press("").shows("k 10", "σ 1.11", "α 0.80", "Grolmusz")
}

func TestLeavingAScreenStopsItsWork(t *testing.T) {
	e := open(t, testConfig(nil))
	sweep := e.burst("4").jobs.sweep.running.request.Context()
	trials := e.burst("5").jobs.trials.running.request.Context()
	if e.burst("1"); sweep.Err() == nil || trials.Err() == nil {
		t.Error("work goes on for a screen that was left")
	}
}

func TestAnIdleExplorerAsksForNothing(t *testing.T) {
	e := open(t, testConfig(nil))
	e.work.ticking = false
	if _, command := e.Update(tickMsg{}); command != nil {
		t.Error("an idle explorer keeps a command going")
	}
}
