package model

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"knnrank/compute"
	"knnrank/compute/graph"
	"knnrank/compute/words"
	"knnrank/views"
)

// A direction is −1 to lower a setting and +1 to raise it.

func (m *Model) tuneK(direction int) {
	m.whenLoaded(nil, func() {
		switch k, most := m.kRange(); {
		case !m.hasDistances():
			m.say("This graph came with its weights, so k does not apply.")
		case k+direction < 1 || k+direction > most:
			m.say(fmt.Sprintf("k stops at %d on this data.", k))
		default:
			m.change(func(s *compute.Settings) { s.K = k + direction })
			m.raisedK = direction > 0
		}
	})
}

// tuneScale moves σ, or the perplexity under that kernel.
func (m *Model) tuneScale(direction int) {
	sigmaKnown := func() bool {
		return !m.hasDistances() || m.jobs.autoSigma.current() && m.jobs.autoSigma.finished == m.scene.Settings.ForMap()
	}
	m.whenLoaded(sigmaKnown, func() {
		switch {
		case !m.hasDistances():
			m.say("This graph came with its weights, so σ does not apply.")
		case m.scene.Settings.Kernel == compute.Perplexity:
			m.tunePerplexity(direction)
		case m.jobs.autoSigma.ready():
			m.tuneSigma(direction)
		}
	})
}

// σ moves in half octaves from its automatic value, between these two.
const lowestSigmaStep, highestSigmaStep = -40, 8

func (m *Model) sigmaStep() float64 {
	if m.scene.Settings.Sigma == 0 {
		return 0
	}
	return 2 * math.Log2(m.scene.Settings.Sigma/m.jobs.autoSigma.value)
}

func (m *Model) tuneSigma(direction int) {
	// The margin takes a σ that was rounded for showing to be on its step.
	step := math.Floor(float64(direction)*m.sigmaStep()+1.05) * float64(direction)
	if direction < 0 && (step < lowestSigmaStep || m.jobs.result.failure() != nil) || direction > 0 && step > highestSigmaStep {
		m.say("σ stops here.")
		return
	}
	if r := m.jobs.result.value; r != nil && direction > 0 && r.SigmaIsIdle() {
		m.say("The weights are all but equal already, so a larger σ has no effect. Lower it to see it work.")
	}
	m.change(func(s *compute.Settings) {
		s.Sigma = compute.SigmaAt(m.jobs.autoSigma.value, step/2)
		if step == 0 {
			s.Sigma = 0 // automatic
		}
	})
}

func (m *Model) tunePerplexity(direction int) {
	k, _ := m.kRange()
	now := m.scene.Settings.PerplexityAt(k)
	next := min(max(words.Rounded(now*math.Pow(1.25, float64(direction)), 2), 1), float64(k))
	if next == now {
		m.say("Perplexity lies between 1 and k.")
		return
	}
	m.change(func(s *compute.Settings) { s.Perplexity = next })
}

func alphaSteps() []float64 {
	return []float64{
		0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85,
		0.9, 0.93, 0.95, 0.97, 0.98, 0.99, 0.995, 0.999, 0.9999, 1,
	}
}

func (m *Model) tuneAlpha(direction int) {
	s, steps := m.scene.Settings, alphaSteps()
	at, onStep := slices.BinarySearch(steps, s.Alpha)
	if onStep || direction < 0 {
		at += direction
	}
	switch {
	case at < 0 || at >= len(steps):
		m.say(fmt.Sprintf("α stops at %g.", s.Alpha))
	case steps[at] == 1 && s.Symmetry() == graph.None:
		m.say("α stops at 0.9999 on a directed graph.")
	default:
		m.change(func(s *compute.Settings) { s.Alpha = steps[at] })
	}
}

// tuners moves each dial.
func (m *Model) tuners() []func(direction int) { return []func(int){m.tuneK, m.tuneScale, m.tuneAlpha} }

func (m *Model) dials() []views.Dial {
	s := m.scene.Settings
	at, _ := slices.BinarySearch(alphaSteps(), s.Alpha)
	alpha := views.Dial{Name: "α", Value: strconv.FormatFloat(s.Alpha, 'f', -1, 64), Share: float64(at) / float64(len(alphaSteps())-1)}
	if s.Alpha == words.Rounded(s.Alpha, 2) && s.Alpha >= 0.05 && s.Alpha < 1 {
		alpha.Value = fmt.Sprintf("%.2f", s.Alpha)
	}
	k, scale := views.Dial{Name: "k", Value: "–", Share: math.NaN()}, views.Dial{Name: "σ", Value: "–", Share: math.NaN()}
	if m.data == nil || !m.hasDistances() {
		return []views.Dial{k, scale, alpha}
	}
	count, most := m.kRange()
	k.Value, k.Share = strconv.Itoa(count), math.Log(float64(count))/math.Log(float64(min(max(most, 2), 128)))
	auto := &m.jobs.autoSigma
	switch {
	case s.Kernel == compute.Perplexity:
		u := s.PerplexityAt(count)
		scale = views.Dial{Name: "perplexity", Value: words.Short(u, 3), Share: u / float64(count)}
	case s.Sigma > 0:
		scale.Value = words.Short(s.Sigma, 6)
	case auto.ready():
		scale.Value, scale.Note = words.Number(auto.value, 4), "auto"
	default:
		scale.Value = "auto"
	}
	if s.Kernel != compute.Perplexity && auto.value > 0 {
		const lowest, highest = -14, 4 // the stretch where σ usually matters
		scale.Share = (m.sigmaStep() - lowest) / (highest - lowest)
	}
	return []views.Dial{k, scale, alpha}
}
