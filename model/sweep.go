package model

import (
	"image"

	"knnrank/compute"
	"knnrank/views"
)

// moveCell moves in the grid, whose rows count upward.
func (m *Model) moveCell(dx, dy int) {
	if m.jobs.sweep.value != nil {
		m.pickCell(m.content().GridCursor().Add(image.Pt(dx, -dy)))
	}
}

func (m *Model) pickCell(cell image.Point) { m.scene.Cell, m.scene.CellPicked = cell, true }

func (m *Model) adoptCell() {
	sweep, result := m.jobs.sweep.value, m.jobs.result.value
	if sweep == nil || result == nil || sweep.Kernel != result.KernelName() {
		return
	}
	at := m.content().GridCursor()
	cell := sweep.Grid[at.Y*len(sweep.OverK)+at.X]
	if cell.Outcome != nil && cell.Failure != nil {
		m.complain(cell.Failure)
		return
	}
	cell.Alpha = m.scene.Settings.Alpha
	if m.change(func(s *compute.Settings) { *s = cell.Adopt(*s, result.Weights) }) {
		m.scene.CellPicked = false
	}
}

func (m *Model) nextMeasure() { m.scene.Measure = (m.scene.Measure + 1) % views.GridMeasures }
