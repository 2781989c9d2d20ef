package serve

import (
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"knnrank/compute"
	"knnrank/model"
	"knnrank/themes"
)

const (
	loadVisitors        = 50
	loadWidth, loadRows = 120, 40
	keyRepeat           = time.Second / 30
	pressesEach         = 240
)

// dialsOf is the values of k, σ and α in the second line of a screen.
func dialsOf(line string) (values string) {
	fields := strings.Fields(line)
	for i, field := range fields[:max(len(fields)-1, 0)] {
		if field == "k" || field == "σ" || field == "α" {
			values += fields[i+1] + " "
		}
	}
	return values
}

// hold is a key held down and up in turn, and the dials after each press.
type hold struct{ keys, dials []string }

func planHold(b *testing.B, settings compute.Settings, there, back string, stride int) (h hold) {
	terminal := themes.Environment{}
	d := model.Drive(model.New(b.Context(), model.Config{
		Pipeline: compute.New(compute.Config{}), Settings: settings, Renderer: terminal.Renderer(), Look: terminal.Look(), Width: loadWidth, Height: loadRows,
	}))
	defer d.Close()
	for i := range pressesEach {
		key := []string{there, back}[i/stride%2]
		if err := d.Type(key); err != nil {
			b.Fatal(err)
		}
		h.keys, h.dials = append(h.keys, key), append(h.dials, dialsOf(strings.Split(d.Frame().Plain(), "\n")[1]))
	}
	return h
}

// watchDials follows just the second line of the screen, since fifty whole emulators would be most of the load.
func watchDials(sh shell, seen func(dials string)) {
	line, parser := []rune(strings.Repeat(" ", loadWidth)), ansi.NewParser()
	var row, column int
	parser.SetHandler(ansi.Handler{
		Print: func(r rune) {
			if row == 2 && column < len(line) {
				line[column] = r
			}
			column++
		},
		HandleCsi: func(command ansi.Cmd, params ansi.Params) {
			first, _, _ := params.Param(0, 1)
			switch second, _, _ := params.Param(1, 1); command.Final() {
			case 'H':
				row, column = first, second-1
			case 'C':
				column += first
			case 'n':
				_, _ = io.WriteString(sh.keys, "\x1b[0n")
			}
		},
	})
	for output := make([]byte, 1<<16); ; {
		n, err := sh.output.Read(output)
		if err != nil {
			return
		}
		parser.Parse(output[:n])
		seen(dialsOf(string(line)))
	}
}

// holdKeys returns how long each press took to show on the dials.
func holdKeys(sh shell, h hold, seen <-chan string) (waits []time.Duration) {
	var pressed []time.Time
	repeat, giveUp, last := time.NewTicker(keyRepeat), time.After(time.Minute), ""
	defer repeat.Stop()
	for len(waits) < len(h.keys) {
		select {
		case <-repeat.C:
			if len(pressed) < len(h.keys) {
				pressed = append(pressed, time.Now())
				_, _ = io.WriteString(sh.keys, h.keys[len(pressed)-1])
			}
		case dials := <-seen:
			// Where two presses give the same dials, taking the earlier can only overstate the wait.
			at := slices.Index(h.dials[len(waits):len(pressed)], dials)
			if dials == last && len(pressed) < len(h.keys) {
				continue
			}
			for range at + 1 {
				waits = append(waits, time.Since(pressed[len(waits)]))
			}
			last = dials
		case <-giveUp:
			return waits
		}
	}
	return waits
}

func heapInUse() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc + stats.StackInuse)
}

// BenchmarkClassroom has fifty visitors hold k, σ or α on Digits for eight seconds
// over loopback, while one more sweeps the dearest settings allowed. The clients
// share the process, so their time and memory are counted too.
func BenchmarkClassroom(b *testing.B) {
	settings := compute.Defaults()
	settings.Dataset = "digits"
	holds := []hold{planHold(b, settings, "K", "k", 40), planHold(b, settings, "s", "S", 10), planHold(b, settings, "a", "A", 16)}
	for b.Loop() {
		s := startServer(b, func(c *Config) { c.Settings = settings })
		greedy := s.join()
		greedy.WaitFor("graph layout", "exact")
		time.Sleep(time.Second)
		empty := heapInUse()

		shells, seen := make([]shell, loadVisitors), make([]chan string, loadVisitors)
		for i := range shells {
			shells[i], seen[i] = s.shell(loadWidth, loadRows), make(chan string, 4*pressesEach)
			go watchDials(shells[i], func(dials string) { seen[i] <- dials })
		}
		time.Sleep(2 * time.Second)
		b.ReportMetric((heapInUse()-empty)/loadVisitors/1e6, "MB/visitor")

		greedy.Type(":dataset gaussian\r:points " + strconv.Itoa(guestPoints) + "\r:dims " + strconv.Itoa(guestDims) +
			"\r:k " + strconv.Itoa(guestK) + "\r:metric canberra\r:symmetrize none\r:alpha 0.9999\r4")
		waits := make([][]time.Duration, loadVisitors)
		var visitors sync.WaitGroup
		for i := range shells {
			time.Sleep(keyRepeat * 7 / 10) // so that they are not all on the same setting at once
			visitors.Go(func() { waits[i] = holdKeys(shells[i], holds[i%len(holds)], seen[i]) })
		}
		visitors.Wait()
		b.ReportMetric(heapInUse()/1e6, "MB-in-all")
		all := slices.Sorted(slices.Values(slices.Concat(waits...)))
		if len(all) != loadVisitors*pressesEach {
			b.Fatalf("%d of %d keys were acknowledged", len(all), loadVisitors*pressesEach)
		}
		b.ReportMetric(all[len(all)/2].Seconds()*1e3, "ms-median")
		b.ReportMetric(all[len(all)*99/100].Seconds()*1e3, "ms-p99")
		s.stop()
	}
}
