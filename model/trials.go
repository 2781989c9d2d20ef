package model

import "slices"

func (m *Model) countTrials(direction int) {
	counts := []int{10, 30, 100, 300, 1000, 3000, 10_000}
	if m.config.Guest != nil {
		counts = counts[:slices.Index(counts, GuestTrials)+1]
	}
	at, _ := slices.BinarySearch(counts, m.scene.TrialCount)
	m.scene.TrialCount = counts[min(max(at+direction, 0), len(counts)-1)]
}

// GuestTrials is the most trials that a guest may ask for.
const GuestTrials = 300
