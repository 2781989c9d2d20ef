package plot

import (
	"flag"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"knnrank/themes"
	"knnrank/views/canvas"
)

func blankArea(width, height int) canvas.Area {
	terminal := themes.Environment{}
	return canvas.New(width, height, themes.New(terminal.Renderer(), terminal.Look())).Area(canvas.Rect{W: width, H: height})
}

func TestTicksAreRound(t *testing.T) {
	for want, axis := range map[string]Axis{
		"0 0.5 1": {Max: 1}, "-2 0 2": {Min: -2.3, Max: 2.4}, "0 1": {Max: 1, Whole: true}, "0.0005 0.001": {Min: 0.0003, Max: 0.0014},
		"1e-9 1e-6 1e-3 1e0": {Min: 1e-9, Max: 1, Log: true, Powers: true}, "": {Min: 1, Max: 1},
	} {
		var labels []string
		for _, tick := range axis.Ticks(4) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%+v has ticks %q, want %q", axis, got, want)
		}
	}
}

func TestAnyNumbersDrawInsideTheChart(t *testing.T) {
	number := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, 1, math.NaN(), math.Inf(1), math.Inf(-1), 1e300, 1e-300}))
	rapid.Check(t, func(t *rapid.T) {
		screen := blankArea(30, 12)
		inside := screen.Sub(1, 1, rapid.IntRange(0, 28).Draw(t, "width"), rapid.IntRange(0, 10).Draw(t, "height"))
		axis := func() Axis {
			return Axis{Min: number.Draw(t, "min"), Max: number.Draw(t, "max"), Log: rapid.Bool().Draw(t, "log")}
		}
		chart, xs, ys := NewChart(inside, axis(), axis()), rapid.SliceOfN(number, 4, 4).Draw(t, "xs"), rapid.SliceOfN(number, 4, 4).Draw(t, "ys")
		chart.Line(xs, ys, themes.Text, Solid)
		chart.Dots(xs, ys, themes.Text)
		chart.Mark(xs[0], ys[0], 'x', themes.Text)
		chart.Histogram([]int{3, 0, 9}, func(int) themes.Ink { return themes.Text })
		Bar(chart.Area, xs[1], themes.Text)
		for y := range screen.H {
			for x := range screen.W {
				if !inside.Contains(x, y) && screen.At(x, y).Rune != ' ' {
					t.Fatalf("drew outside:\n%s", screen.Plain())
				}
			}
		}
	})
}

func TestAMapHasEqualAspectAndLeavesOutAFarOutlier(t *testing.T) {
	xs, ys := []float64{1e6}, []float64{0}
	for step := range 100 {
		xs, ys = append(xs, 1.7e3+math.Cos(float64(step))), append(ys, math.Sin(float64(step)))
	}
	x, y := ExtentOf(xs, ys).Axes(Viewport{}, 80, 10)
	r := Scatter{X: xs, Y: ys, Columns: 80, Rows: 10, XAxis: x, YAxis: y}.Rasterise()
	var columns []int
	for point := range int32(100) {
		columns = append(columns, r.CellOf(point+1).X)
	}
	// The circle is about nine rows high, and a row is two columns.
	if across := slices.Max(columns) - slices.Min(columns); r.Hidden != 1 || across < 17 || across > 20 {
		t.Errorf("%d points are hidden, and the circle is %d columns across", r.Hidden, across)
	}
}

func TestATicksLabelIsWholeOrAbsent(t *testing.T) {
	border := blankArea(14, 9)
	chart := Chart{border.Sub(1, 1, 12, 7), Axis{Max: 1}, Axis{Min: -1, Max: 1.5}}
	_, row := chart.Cell(0, 0)
	chart.Set(0, row, '●', canvas.Style{})
	chart.TickBorder(border)
	if lines := strings.Split(border.Plain(), "\n"); lines[row+1] != "┤●" || !slices.Contains(lines, "┤1") {
		t.Errorf("got\n%s", border.Plain())
	}
}

func TestADenseCloudShowsItsDensity(t *testing.T) {
	random, xs, ys := rand.New(rand.NewPCG(1, 1)), make([]float64, 300_000), make([]float64, 300_000)
	for i := range xs {
		xs[i], ys[i] = random.NormFloat64(), random.NormFloat64()
	}
	view := Axis{Min: -2, Max: 2}
	r := Scatter{X: xs, Y: ys, Columns: 40, Rows: 20, XAxis: view, YAxis: view}.Rasterise()
	lit := func(column int) int { return bits.OnesCount8(r.cells[10*40+column].dots) }
	// Every dot holds points, so without stippling all three would be 8.
	if centre, between, rim := lit(20), lit(8), lit(0); centre != 8 || between >= centre || rim >= between || rim == 0 {
		t.Errorf("from the centre outward, cells have %d, %d and %d dots", centre, between, rim)
	}
}

// The same cases run every time; -rapid.seed=0 draws new ones.
func init() { _ = flag.Set("rapid.seed", "1") }
