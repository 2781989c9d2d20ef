// Package plot draws charts and scatters in braille, on ntcharts' grid.
//
// It clips every line before ntcharts sees it, adds the log axes and round
// ticks that ntcharts lacks, and leaves colour to the canvas.
package plot

import (
	"fmt"
	"math"
	"strconv"

	"knnrank/compute/words"
)

// Axis is a range of values along one side of a chart.
type Axis struct {
	Min, Max float64
	Log      bool
	Whole    bool // only whole numbers make sense as ticks
	Powers   bool // label a log axis 1e0, 1e-3 and so on
	Title    string
}

// Spanning is an axis that just holds the finite values, with a little room at each end.
func Spanning(series ...[]float64) Axis {
	a := Axis{Min: math.Inf(1), Max: math.Inf(-1)}
	for _, values := range series {
		for _, v := range values {
			if finite(v) {
				a.Min, a.Max = min(a.Min, v), max(a.Max, v)
			}
		}
	}
	if a.Min > a.Max {
		return Axis{Max: 1}
	}
	margin := (a.Max - a.Min) * 0.03
	if margin <= 1e-6*math.Abs(a.Max) {
		margin = max(0.1*math.Abs(a.Max), 1e-300)
	}
	return Axis{Min: a.Min - margin, Max: a.Max + margin}
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// Share is where a value lies, from 0 at Min to 1 at Max.
func (a Axis) Share(v float64) float64 {
	switch {
	case a.Min == a.Max:
		return 0.5
	case a.Log:
		return (math.Log(v) - math.Log(a.Min)) / (math.Log(a.Max) - math.Log(a.Min))
	}
	return (v - a.Min) / (a.Max - a.Min)
}

// Value is the inverse of Share.
func (a Axis) Value(share float64) float64 {
	if a.Log {
		return math.Exp(math.Log(a.Min) + share*(math.Log(a.Max)-math.Log(a.Min)))
	}
	return a.Min + share*(a.Max-a.Min)
}

// Tick is a round value on an axis.
type Tick struct {
	Value float64
	Label string
}

// Ticks gives about so many round values, and at least two where there are any.
func (a Axis) Ticks(most int) (ticks []Tick) {
	if !finite(a.Max-a.Min) || a.Max <= a.Min || a.Log && a.Min <= 0 {
		return nil
	}
	for extra := 0; len(ticks) < 2 && extra < 5; extra++ {
		if a.Log && a.Max > 5*a.Min {
			ticks = a.logTicks(max(most, 2) + extra)
		} else {
			ticks = a.linearTicks(max(most, 2) + extra)
		}
	}
	return ticks
}

func (a Axis) linearTicks(most int) []Tick {
	step := roundStep((a.Max - a.Min) / (float64(most) - 0.5))
	if a.Whole {
		step = math.Ceil(step)
	}
	digits := 1 + int(math.Floor(math.Log10(max(math.Abs(a.Min), math.Abs(a.Max))))-math.Floor(math.Log10(step)))
	var ticks []Tick
	for i := math.Ceil(a.Min/step - 1e-9); i*step <= a.Max+1e-9*step && len(ticks) <= most; i++ {
		value := i*step + 0 // which turns −0 into 0
		label := words.Short(value, min(max(digits, 1), 15))
		if step >= 0.99e-4 && step < 1e-3 { // 0.0005 sits better beside 0.001 than 5e-4 does
			label = strconv.FormatFloat(math.Round(value*1e4)/1e4, 'f', -1, 64)
		}
		ticks = append(ticks, Tick{value, label})
	}
	return ticks
}

// roundStep is the least of 1, 2 or 5 times a power of ten that is at least the given step.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least {
			return factor * power
		}
	}
	return 10 * power
}

func (a Axis) logTicks(most int) (ticks []Tick) {
	low, high := math.Log10(a.Min), math.Log10(a.Max)
	factors, stride := []float64{1}, math.Ceil((high-low)/float64(most-1))
	switch perDecade := float64(most) / (high - low); {
	case a.Powers:
	case perDecade >= 3:
		factors = []float64{1, 2, 5}
	case perDecade >= 1.8:
		factors = []float64{1, 3}
	}
	for power := math.Floor(low/stride) * stride; power <= high+1e-9; power += stride {
		for _, factor := range factors {
			if v := factor * math.Pow(10, power); v >= a.Min*(1-1e-9) && v <= a.Max*(1+1e-9) {
				label := words.Short(v, 1)
				if a.Powers {
					label = fmt.Sprintf("%ge%d", factor, int(power))
				}
				ticks = append(ticks, Tick{v, label})
			}
		}
	}
	return ticks
}
