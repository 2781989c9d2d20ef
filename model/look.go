package model

import "knnrank/themes"

func (m *Model) setLook(look themes.Look) {
	if theme := themes.New(m.config.Renderer, look); m.theme == nil || *theme != *m.theme {
		m.theme = theme
	}
	m.look = look
}

func (m *Model) nextTheme() {
	look := m.look
	look.Theme = cycle(themes.Names(), m.theme.Name, 1)
	m.setLook(look)
	m.say("Theme: " + look.Theme + ".")
}

func (m *Model) nextGlyphs() {
	look := m.look
	look.Glyphs = themes.Glyphs(cycle(themes.GlyphNames(), string(look.Glyphs), 1))
	m.setLook(look)
	m.say("Glyphs: " + string(look.Glyphs) + ".")
}
