package themes

type emphasis uint8

const (
	bold emphasis = 1 << iota
	faint
	reverse
)

// Pen is a terminal's drawing state. The zero value is its state after a reset.
type Pen struct {
	foreground, background string
	emphasis               emphasis
}

// Pen is the state that draws ink on paper.
func (t *Theme) Pen(ink, paper Ink, strong bool) Pen {
	p := Pen{t.styles[ink].foreground, t.styles[paper].background, t.styles[ink].emphasis}
	if paper != Paper && !t.Shaded {
		p = Pen{emphasis: reverse}
	}
	if strong {
		p.emphasis = p.emphasis&^faint | bold
	}
	return p
}

// BlanksAlike reports that a space looks the same with either pen.
func (p Pen) BlanksAlike(other Pen) bool {
	return p.background == other.background && (p.emphasis|other.emphasis)&reverse == 0
}

// AppendChange appends the shortest sequence that turns p into next.
func (p Pen) AppendChange(out []byte, next Pen) []byte {
	if p == next {
		return out
	}
	out = append(out, "\x1b["...)
	add := func(needed bool, parameters string) {
		if needed {
			out = append(append(out, parameters...), ';')
		}
	}
	const intensity = bold | faint // one parameter ends both
	if p.emphasis&^next.emphasis&intensity != 0 {
		add(true, "22")
		p.emphasis &^= intensity
	}
	gained := next.emphasis &^ p.emphasis
	add(gained&bold != 0, "1")
	add(gained&faint != 0, "2")
	add(gained&reverse != 0, "7")
	add(p.emphasis&^next.emphasis&reverse != 0, "27")
	add(p.foreground != next.foreground && next.foreground == "", "39")
	add(p.foreground != next.foreground && next.foreground != "", next.foreground)
	add(p.background != next.background && next.background == "", "49")
	add(p.background != next.background && next.background != "", next.background)
	out[len(out)-1] = 'm'
	return out
}
