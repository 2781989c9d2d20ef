package model

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"knnrank/compute"
	"knnrank/views"
)

// bindings is the key table. A key goes to the first row that applies, and the
// hints give way from the end, so the particular comes before the general.
func bindings() []binding {
	return slices.Concat(classKeys(), lessonKeys(), modeKeys(), tuningKeys(), screenKeys(), pointKeys(), graphKeys(), dataKeys(), generalKeys())
}

func always(*Model) bool { return true }

func on(screens ...views.Screen) func(*Model) bool {
	return func(m *Model) bool { return slices.Contains(screens, m.scene.Screen) }
}

func classKeys() []binding {
	teaches := func(m *Model) bool { return m.config.Class != nil }
	follows := func(m *Model) bool { return m.config.Follows }
	return slices.Concat(
		section{"Teacher", always, teaches}.with(
			bind("J", "J", "show the join command and passcode", "join command", press((*Model).showInvitation))),
		section{"Student", func(m *Model) bool { return !m.class.following }, follows}.with(
			bind("F", "F", "follow the teacher again", "follow", press((*Model).rejoin))),
	)
}

func lessonKeys() []binding {
	return section{title: "Lesson", applies: func(m *Model) bool { return m.scene.LessonStep > 0 }}.with(
		bind("pgup|pgdown", "PgUp/PgDn", "previous or next step", "step", either((*Model).turnStep)),
		bind("r", "r", "restore the step after a detour", "restore", press(func(m *Model) { m.showStep(m.scene.LessonStep) })),
		bind("L", "L", "leave the lesson", "leave", press((*Model).leaveLesson)),
	)
}

func modeKeys() []binding {
	return slices.Concat(
		section{title: "Map cursor", applies: func(m *Model) bool { return on(views.Explore)(m) && m.scene.Pointing }}.with(
			bind("left|right|up|down", "←→↑↓", "move it, picking the nearest point", "point", arrows((*Model).moveCursor)),
		),
		section{title: "Inspector", applies: func(m *Model) bool { return on(views.Explore)(m) && m.scene.Inspecting }}.with(
			bind("enter|right", "enter", "walk to that neighbour", "walk", press((*Model).walk)),
			bind("backspace|left", "←", "walk back", "back", press((*Model).walkBack)),
			bind("p", "p", "rank from this point", "rank from here", press((*Model).rankFromSelected)),
			bind("tab", "tab", "its neighbours, or who lists it", "other list", press((*Model).switchList)),
		),
	)
}

func tuningKeys() []binding {
	return section{title: "Tuning", applies: always}.with(
		bind("k|K", "k/K", "fewer or more neighbours", "neighbours", either((*Model).tuneK)),
		bind("s|S", "s/S", "lower or raise σ, or the perplexity", "sigma", either((*Model).tuneScale)),
		bind("a|A", "a/A", "lower or raise α", "alpha", either((*Model).tuneAlpha)),
		bind("r", "r", "reset the settings and the view", "", press((*Model).reset)),
	)
}

func screenKeys() []binding {
	return slices.Concat(
		section{title: "Converge", applies: on(views.Converge)}.with(
			bind(" ", "space", "play or pause", "play", press((*Model).togglePlay)),
			bind("left|right", "←→", "one step back or on", "step", either((*Model).stepPlayback)),
			bind("home|end", "home/end", "first or last step", "", either(func(m *Model, direction int) { m.stepPlayback(direction * farEnough) })),
			bind("tab", "tab", "this graph, or a random matrix", "matrix", press((*Model).nextSubject)),
		),
		section{title: "Sweep", applies: on(views.Sweep)}.with(
			bind("left|right|up|down", "←→↑↓", "pick a cell", "cell", arrows((*Model).moveCell)),
			bind("enter", "enter", "adopt its settings", "adopt", press((*Model).adoptCell)),
			bind("tab", "tab", "what the cells show", "measure", press((*Model).nextMeasure)),
		),
		section{title: "Trials", applies: on(views.Trials)}.with(
			bind("-|+|_|=", "-/+", "fewer or more trials", "trials", either((*Model).countTrials)),
		),
		section{title: "Health", applies: on(views.Health)}.with(
			bind("left|right", "←→", "the findings, or a finding's points", "", either((*Model).focusItems)),
			bind("enter", "enter", "go to the points", "show points", press((*Model).openFinding)),
		),
	)
}

func pointKeys() []binding {
	return slices.Concat(
		section{title: "Lists", applies: on(views.Explore, views.Compare, views.Health)}.with(
			bind("up|down", "↑↓", "select", "select", either((*Model).moveLine)),
			bind("pgup|pgdown", "PgUp/PgDn", "a page up or down", "", either(func(m *Model, direction int) { m.moveLine(direction * m.pageLines()) })),
			bind("home|end", "home/end", "first or last", "", either(func(m *Model, direction int) { m.moveLine(direction * farEnough) })),
			bind("tab|left|right", "tab ←→", "the other list", "", press((*Model).switchList)),
		),
		section{title: "Points", applies: always}.with(
			bind("/", "/", "find by name or row", "find", press((*Model).openSearch)),
			bind("enter", "enter", "inspect the selected point", "inspect", press((*Model).inspect)),
			bind("p", "p", "rank from the selected point", "rank from", press((*Model).rankFromSelected)),
			bind(" ", "space", "mark or unmark it, to rank from several", "", press((*Model).toggleMark)),
			bind("P", "P", "rank from all points again", "", press(func(m *Model) { m.rankFrom(nil) })),
			bind("l", "l", "show only one label", "", press((*Model).pickLabel)),
		),
		section{title: "Map", applies: on(views.Explore, views.Compare, views.Converge, views.Health)}.with(
			bind("c", "c", "colour by score, label or component", "colour", press((*Model).nextColouring)),
		),
		section{title: "Map", applies: (*Model).showsMap}.with(
			bind("-|+|_|=", "-/+", "zoom out or in", "zoom", either((*Model).zoom)),
			bind("shift+left|shift+right|shift+up|shift+down", "shift+←→↑↓", "pan", "", arrows((*Model).pan)),
			bind("0", "0", "show the whole map", "", press((*Model).showWholeMap)),
			bind("x", "x", "a cursor to pick points and pan with", "", press((*Model).togglePointing)),
			bind("v", "v", "graph layout or projection", "", press((*Model).nextLayout)),
			bind("E", "E", "hide or show the edges", "", press(func(m *Model) { m.scene.NoEdges = !m.scene.NoEdges })),
		),
	)
}

func graphKeys() []binding {
	flip := func(field func(*compute.Settings) *bool) func(*Model, int) {
		return func(m *Model, _ int) { m.change(func(s *compute.Settings) { *field(s) = !*field(s) }) }
	}
	return section{title: "Graph", applies: always}.with(
		bind("m", "m", "choose the metric", "", press(func(m *Model) { m.pickSetting("metric") })),
		bind("M", "M", "choose the search method", "", press(func(m *Model) { m.pickSetting("method") })),
		bind("w", "w", "Gaussian or perplexity weights", "", press((*Model).nextKernel)),
		bind("u", "u", "union, mutual, mean or directed", "", press((*Model).nextSymmetry)),
		bind("b", "b", "balance the graph, or stop", "balance", flip(func(s *compute.Settings) *bool { return &s.Balance })),
		bind("z", "z", "standardize the columns, or stop", "", flip(func(s *compute.Settings) *bool { return &s.Standardize })),
	)
}

func dataKeys() []binding {
	return section{title: "Data", applies: always}.with(
		bind("e", "e", "export scores, lists, the graph or a picture", "export", press((*Model).openExport)).onlyLocal(),
		bind("y", "y", "copy a name, the table or the command line", "", press((*Model).openCopy)).keepsFollowing(),
		bind("d", "d", "choose built-in data", "data", press((*Model).pickDataset)),
		bind("o", "o", "open a file", "", press((*Model).openFilePicker)).onlyLocal(),
		bind("C", "C", "choose features, names and labels", "", press((*Model).pickColumns)).onlyLocal(),
		bind("i", "i", "how the data was read", "", press((*Model).showNotes)).keepsFollowing(),
		bind("n|N", "n/N", "half or twice the points", "", either((*Model).resizePoints)),
		bind("[|]", "[/]", "half or twice the dimensions", "", either((*Model).resizeDimensions)),
		bind("G|g", "G/g", "previous or next seed", "", either((*Model).reseed)),
	)
}

func generalKeys() []binding {
	issue := func(command tea.Cmd) func(*Model, int) { return func(m *Model, _ int) { m.work.issue(command) } }
	return section{title: "General", applies: always}.with(
		bind("1|2|3|4|5|6", "1–6", "switch screen", "", func(m *Model, key int) { m.showScreen(views.Screen(key)) }),
		bind(":", ":", "set anything by its flag's name", "set", press((*Model).openCommand)),
		bind("L", "L", "start the lesson", "lesson", press((*Model).startLesson)),
		bind("t", "t", "next theme", "", press((*Model).nextTheme)).keepsFollowing(),
		bind("T", "T", "braille, blocks, narrow or ASCII", "", press((*Model).nextGlyphs)).keepsFollowing(),
		bind("esc", "esc", "go back", "", press((*Model).goBack)).keepsFollowing(),
		bind("ctrl+z", "ctrl+z", "suspend", "", issue(tea.Suspend)).onlyLocal(),
		bind("ctrl+l", "ctrl+l", "redraw", "", issue(tea.ClearScreen)).keepsFollowing(),
		bind("?", "?", "these keys", "help", press((*Model).showHelp)).keepsFollowing(),
		bind("ctrl+c", "ctrl+c", "quit at once, even in mid-export", "", press((*Model).quit)),
		bind("q", "q", "quit", "quit", press((*Model).quitAfterExport)),
	)
}
