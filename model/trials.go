package model

import "slices"

func (m *Model) countTrials(direction int) {
	counts := []int{10, 30, 100, 300, 1000, 3000, 10_000}
	if guest := m.config.Guest; guest != nil {
		counts = slices.DeleteFunc(counts, func(count int) bool { return count > guest.Trials })
	}
	at, _ := slices.BinarySearch(counts, m.scene.TrialCount)
	m.scene.TrialCount = counts[min(max(at+direction, 0), len(counts)-1)]
}
