package model

import (
	"knnrank/compute"
	"knnrank/compute/dataset"
	"knnrank/views"
	"knnrank/views/plot"
)

// Scene is everything that the user has chosen. It is comparable, and one
// explorer's scene can be shown by another.
type Scene struct {
	Settings compute.Settings
	views.State
	LessonStep int // 0 outside the lesson

	points *dataset.Data // the data whose points State refers to
}

func freshScene(settings compute.Settings) Scene {
	return Scene{Settings: settings, State: views.State{Selected: views.NoPoint, TrialCount: compute.DefaultTrials}}
}

func (s *Scene) forgetPoints() {
	s.Selected, s.Subset, s.Inspecting, s.Viewport = views.NoPoint, nil, false, plot.Viewport{}
	s.Focus = firstFocus(s.Screen)
}
