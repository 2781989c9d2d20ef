package themes

import "github.com/charmbracelet/lipgloss"

// palette is a theme's colours. Each role names its colour at all three depths,
// since the nearest of 16 is rarely the one that reads best; an empty one is the
// terminal's own.
type palette struct {
	roles map[Ink]lipgloss.CompleteColor
	// ramp and edges are anchors, which are blended at even steps of lightness.
	// Lightness alone carries the order, so no colour blindness can hide it.
	ramp, edges []string
	// ramp16 stands in for the ramp where there are only 16 colours.
	ramp16 []string
	// categories start with Okabe and Ito's colour-blind-safe set.
	categories   [Categories]string
	categories16 []string
}

func colour(trueColour, of256, of16 string) lipgloss.CompleteColor {
	return lipgloss.CompleteColor{TrueColor: trueColour, ANSI256: of256, ANSI: of16}
}

func darkPalette() palette {
	return palette{
		roles: map[Ink]lipgloss.CompleteColor{
			Paper: colour("#11141c", "233", ""), Highlight: colour("#2b3550", "237", ""),
			Text: colour("#dde2ee", "253", ""), Muted: colour("#98a1b8", "247", "7"), Faint: colour("#646e88", "242", "8"),
			Border: colour("#39425a", "239", "8"), Accent: colour("#7fb4ff", "111", "12"),
			Degree: colour("#56b4e9", "74", "14"), PageRank: colour("#f2b134", "214", "11"), Sinkhorn: colour("#dc8fc0", "175", "13"),
			Selected: colour("#ffffff", "231", "15"), Neighbour: colour("#ff8a9b", "211", "13"),
			Good: colour("#4fd1a5", "79", "10"), Warning: colour("#f2b134", "214", "11"), Error: colour("#ff7a70", "203", "9"),
		},
		ramp:         []string{"#6a5acd", "#3d88cf", "#24b0b4", "#62d285", "#fde74c"},
		edges:        []string{"#1b202d", "#5d6a8f"},
		ramp16:       []string{"12", "6", "10", "11"},
		categories:   [Categories]string{"#56b4e9", "#e69f00", "#1fbf8f", "#f0e442", "#5a7dff", "#f06a28", "#dc8fc0", "#c8ccd6", "#a8e6d4", "#a56de2"},
		categories16: []string{"14", "3", "10", "11", "12", "9", "13", "7", "6", "5"},
	}
}

func lightPalette() palette {
	return palette{
		roles: map[Ink]lipgloss.CompleteColor{
			Paper: colour("#fbfaf7", "231", ""), Highlight: colour("#dbe5f7", "189", ""),
			Text: colour("#1f2430", "235", ""), Muted: colour("#535b6e", "240", ""), Faint: colour("#7f8799", "244", "8"),
			Border: colour("#c0c5d0", "250", "8"), Accent: colour("#1f5fc4", "26", "4"),
			Degree: colour("#0072b2", "25", "4"), PageRank: colour("#c25400", "166", "1"), Sinkhorn: colour("#9c3f86", "132", "5"),
			Selected: colour("#000000", "16", "0"), Neighbour: colour("#00875f", "29", "2"),
			Good: colour("#007a58", "29", "2"), Warning: colour("#a85f00", "130", "5"), Error: colour("#c4201a", "160", "1"),
		},
		ramp:         []string{"#eba92f", "#e26a3a", "#bc3a62", "#7b2379", "#27135e"},
		edges:        []string{"#f0f0f0", "#8d98b0"},
		ramp16:       []string{"3", "1", "5", "4"},
		categories:   [Categories]string{"#0072b2", "#d98e00", "#009e73", "#8a7d00", "#2d2a96", "#d54a00", "#c2619a", "#4a4f5a", "#3aaed8", "#7a2f1e"},
		categories16: []string{"4", "3", "2", "8", "12", "1", "5", "0", "6", "9"},
	}
}

func contrastPalette() palette {
	p := darkPalette()
	p.roles = map[Ink]lipgloss.CompleteColor{
		Paper: colour("#000000", "16", "0"), Highlight: colour("#0030a8", "19", ""),
		Text: colour("#ffffff", "231", "15"), Muted: colour("#f0f0f0", "255", "15"), Faint: colour("#c8c8c8", "251", "7"),
		Border: colour("#c8c8c8", "251", "7"), Accent: colour("#00ffff", "51", "14"),
		Degree: colour("#5fd7ff", "81", "14"), PageRank: colour("#ffff00", "226", "11"), Sinkhorn: colour("#ff87ff", "213", "13"),
		Selected: colour("#ffffff", "231", "15"), Neighbour: colour("#ff87ff", "213", "13"),
		Good: colour("#00ff87", "48", "10"), Warning: colour("#ffff00", "226", "11"), Error: colour("#ff8787", "210", "9"),
	}
	p.ramp, p.edges = []string{"#5f74ff", "#00bfdf", "#5ff08f", "#ffff8a"}, []string{"#262626", "#a8a8a8"}
	return p
}

// monochromePalette is only for pictures: on a terminal this theme sends no colour.
func monochromePalette() palette {
	p := palette{roles: map[Ink]lipgloss.CompleteColor{}, ramp: []string{"#808080", "#ffffff"}, edges: []string{"#505050", "#707070"}}
	for ink := range firstRamp {
		p.roles[ink] = colour("#dcdcdc", "", "")
	}
	p.roles[Paper], p.roles[Highlight] = colour("#101010", "", ""), colour("#484848", "", "")
	p.roles[Selected] = colour("#ffffff", "", "")
	p.roles[Faint], p.roles[Border] = colour("#808080", "", ""), colour("#808080", "", "")
	for i := range p.categories {
		p.categories[i] = "#dcdcdc"
	}
	return p
}
