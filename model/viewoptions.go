package model

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"knnrank/compute"
	"knnrank/views"
	"knnrank/views/plot"
)

// ViewOption is a part of the view that a flag or the : prompt can set, so that
// a command line can reproduce a screen.
type ViewOption struct {
	Name, Argument, Help string
	Choices              []string

	needsData bool
	get       func(*Model) string // "" for the default
	set       func(m *Model, value string) error
}

// ViewOptions lists them in the order that they are applied in.
func ViewOptions() []ViewOption {
	return []ViewOption{
		enumerated("colour-by", "what the colour of a point shows", views.Colourings,
			func(m *Model) views.Colouring { return m.scene.Colouring }, func(m *Model, c views.Colouring) { m.scene.Colouring = c }),
		{Name: "only", Argument: "LABEL", Help: "show only the points with this label", needsData: true, get: (*Model).shownLabel, set: (*Model).showLabel},
		{Name: "zoom", Argument: "STEPS,X,Y", Help: "zoom the map, about a point that is X and Y map sizes off its centre", get: (*Model).zoomText, set: (*Model).setZoom},
		{Name: "select", Argument: "ROW_OR_NAME", Help: "select a point", needsData: true, get: (*Model).selectedRow, set: (*Model).selectByName},
		enumerated("screen", "the screen to show", views.Screens, func(m *Model) views.Screen { return m.scene.Screen }, (*Model).showScreen),
	}
}

func enumerated[T interface {
	~int
	fmt.Stringer
}](name, help string, count T, get func(*Model) T, set func(*Model, T)) ViewOption {
	var choices []string
	for value := range count {
		choices = append(choices, strings.ToLower(value.String()))
	}
	return ViewOption{
		Name: name, Argument: "NAME", Help: help, Choices: choices,
		get: func(m *Model) string {
			if get(m) == 0 {
				return ""
			}
			return choices[get(m)]
		},
		set: func(m *Model, value string) error {
			value, err := compute.OneOf(name, value, choices...)
			if err == nil {
				set(m, T(slices.Index(choices, value)))
			}
			return err
		},
	}
}

func (m *Model) setView(option ViewOption, value string, refuse func(error)) {
	apply := func() {
		if err := option.set(m, value); err != nil {
			refuse(compute.UsageError(err.Error()))
		}
	}
	if option.needsData || len(m.later) > 0 {
		m.whenLoaded(nil, apply)
	} else {
		apply()
	}
}

func (m *Model) openView(values map[string]string) {
	for _, option := range ViewOptions() {
		if value, given := values[option.Name]; given {
			m.setView(option, value, m.fail)
		}
	}
}

func (m *Model) zoomText() string {
	if v := m.scene.Viewport; v != (plot.Viewport{}) {
		return fmt.Sprintf("%d,%g,%g", v.Zoom, v.X, v.Y)
	}
	return ""
}

func (m *Model) setZoom(value string) error {
	var v plot.Viewport
	if !strings.Contains(value, ",") {
		value += ",0,0"
	}
	_, err := fmt.Sscanf(value, "%d,%g,%g", &v.Zoom, &v.X, &v.Y)
	if err != nil || v.Zoom < plot.MinZoom || v.Zoom > plot.MaxZoom || !(math.Abs(v.X)+math.Abs(v.Y) < 1e9) {
		return fmt.Errorf("zoom must be a number of steps from %d to %d, with or without two offsets, as in 4,0.1,-0.2", plot.MinZoom, plot.MaxZoom)
	}
	m.scene.Viewport = v
	return nil
}

func (m *Model) selectedRow() string {
	if m.scene.Selected == views.NoPoint {
		return ""
	}
	return strconv.Itoa(m.data.Row(int(m.scene.Selected)))
}

func (m *Model) selectByName(value string) error {
	points, err := compute.PointsCalled(m.data, value)
	if err == nil {
		m.selectPoint(points[0])
	}
	return err
}
