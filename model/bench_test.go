package model

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"knnrank/compute"
	"knnrank/views"
	"knnrank/views/canvas"
)

// forEachInput opens the notebook data, Digits, and any files that KNNRANK_BENCH
// lists, at 160×45. No graph or score is cached, so every key does its full work.
func forEachInput(b *testing.B, run func(b *testing.B, e explorer)) {
	for _, input := range append([]string{"notebook", "digits"}, filepath.SplitList(os.Getenv("KNNRANK_BENCH"))...) {
		b.Run(filepath.Base(input), func(b *testing.B) {
			config := testConfig(func(s *compute.Settings) { s.Dataset, s.Layout = input, compute.LayoutPCA })
			if _, builtin := config.Settings.Builtin(); !builtin {
				config.Settings.File = input
			}
			config.Width, config.Height, config.Pipeline = 160, 45, compute.New(compute.Config{CheapBytes: 1})
			run(b, open(b, config))
		})
	}
}

// paint draws the frame and encodes it as a session does.
func (e explorer) paint(shown *canvas.Canvas) (frame *canvas.Canvas, bytes int) {
	frame = e.Frame().Canvas
	return frame, len(frame.Changes(shown))
}

func forgetResults(b *testing.B) {
	b.StopTimer()
	runtime.GC() // an evicted result can be found until it is collected
	b.StartTimer()
}

// BenchmarkKey times a key, every computation that it causes, and the finished
// frame. ns/scores is the part until the new scores are in, before the charts.
func BenchmarkKey(b *testing.B) {
	forEachInput(b, func(b *testing.B, e explorer) {
		for _, c := range []struct{ name, before, keys string }{
			{"k", "", "k K"}, {"sigma", "", "s S"}, {"alpha", "", "a A"}, {"select", "<down>", "<down> <up>"}, {"zoom", "", "+ -"},
			{"colour", "", "c c"}, {"walk", "<down><enter>", "<enter> <left>"}, {"rank-from", "<down>", "p P"}, {"step", "3", "<right> <right>"},
		} {
			b.Run(c.name, func(b *testing.B) {
				frame, _ := e.press("1r" + c.before).paint(nil)
				var scored time.Duration
				for keys, i := strings.Fields(c.keys), 0; b.Loop(); i++ {
					forgetResults(b)
					began := time.Now()
					for e.burst(keys[i%2]); e.jobs.result.busy(); {
						_ = e.Next()
					}
					scored += time.Since(began)
					frame, _ = e.press("").paint(frame)
				}
				b.ReportMetric(float64(scored.Nanoseconds())/float64(b.N), "ns/scores")
			})
		}
	})
}

// BenchmarkEveryKey goes through the key table, and some errands of several keys.
// ns/answer is the longest wait for a key to show, whatever it goes on to compute.
func BenchmarkEveryKey(b *testing.B) {
	forEachInput(b, func(b *testing.B, e explorer) {
		start := e.scene
		run := func(name, before, keys string) {
			b.Run(name, func(b *testing.B) {
				var longest time.Duration
				for b.Loop() {
					b.StopTimer()
					e.scene, e.dialog, e.help = start, nil, nil
					frame, _ := e.press("<ctrl+l>" + before).paint(nil)
					presses, _ := ParseKeys(keys)
					b.Chdir(b.TempDir())
					forgetResults(b)
					for _, press := range presses {
						began := time.Now()
						e.Send(press)
						frame, _ = e.paint(frame)
						longest = max(longest, time.Since(began))
					}
					e.press("").paint(frame)
				}
				b.ReportMetric(float64(longest.Nanoseconds()), "ns/answer")
			})
		}
		timed := map[*binding]bool{}
		for _, before := range []string{"<down>", "<down><enter>", "x", "3", "6", "L"} {
			e.scene, e.dialog, e.help = start, nil, nil
			e.press("<ctrl+l>" + before)
			var keys []string
			for _, row := range e.keys {
				key := row.keys[len(row.keys)-1]
				// Leaving has no frame to time, and the screens have a benchmark of their own.
				if taken, _ := e.bindingFor(key); taken != nil && !timed[taken] && !slices.Contains([]string{"q", "ctrl+c", "ctrl+z", "6"}, key) {
					timed[taken], keys = true, append(keys, key)
				}
			}
			for _, key := range keys {
				if len(key) > 1 {
					key = "<" + key + ">"
				}
				run(before+strings.ReplaceAll(key, "/", "slash"), before, key)
			}
		}
		run("find", "/1", "2")
		run("found", "/12", "<enter>")
		run("one-label", "", "l<down><enter>")
		run("copy-table", "", "y<enter>")
		for place, name := range []string{"scores", "top", "lists", "graph", "distances", "picture"} {
			run("export-"+name, "e"+strings.Repeat("<down>", place), "<enter><enter>")
		}
	})
}

// BenchmarkScreen times each screen from its key to its first frame, and to its last.
func BenchmarkScreen(b *testing.B) {
	forEachInput(b, func(b *testing.B, e explorer) {
		for screen := views.Compare; screen < views.Screens; screen++ {
			b.Run(screen.String(), func(b *testing.B) {
				var first time.Duration
				for b.Loop() {
					b.StopTimer()
					e.scene.Settings.Alpha += 1e-9 // a sweep's cells are kept whatever the cache's size
					e.press("1")
					forgetResults(b)
					began := time.Now()
					frame, _ := e.burst(string(rune('1' + screen))).paint(nil)
					first += time.Since(began)
					e.press("").paint(frame)
				}
				b.ReportMetric(float64(first.Nanoseconds())/float64(b.N), "ns/first-frame")
			})
		}
	})
}

func BenchmarkDraw(b *testing.B) {
	forEachInput(b, func(b *testing.B, e explorer) {
		frame, _ := e.press("<down>").paint(nil)
		for b.ReportAllocs(); b.Loop(); {
			frame, _ = e.paint(frame)
		}
	})
}

// medianBytes is what a press sends at 120×40 in 256 colours, counting the frame
// that acknowledges it as well as the finished one.
func medianBytes(t testing.TB, key string, presses int) int {
	e, sent := open(t, testConfig(nil)), make([]int, presses)
	frame, _ := e.paint(nil)
	for i := range sent {
		var acknowledged int
		frame, acknowledged = e.burst(key).paint(frame)
		frame, sent[i] = e.press("").paint(frame)
		sent[i] += acknowledged
	}
	slices.Sort(sent)
	return sent[presses/2]
}

func BenchmarkBytesPerFrame(b *testing.B) {
	for name, key := range map[string]string{"alpha": "a", "sigma": "s", "k": "K", "select": "<down>", "idle": ""} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(medianBytes(b, key, 15)), "bytes/key")
			}
		})
	}
}

func TestFramesAreThrifty(t *testing.T) {
	for key, most := range map[string]int{"a": 20_000, "<down>": 8000, "": 0} {
		if sent := medianBytes(t, key, 15); sent > most {
			t.Errorf("%q sends %d bytes, over %d", key, sent, most)
		}
	}
}
