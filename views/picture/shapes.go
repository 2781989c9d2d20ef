package picture

import (
	"image"
	"image/color"
	"math"
	"strings"
)

// drawShape draws the characters that must fill their cell exactly, or that the
// font lacks: braille, blocks and lines. It reports whether r is one.
func drawShape(mask *image.Alpha, r rune) bool {
	const w, h = cellWidth, cellHeight
	box := func(x0, y0, x1, y1 int) { fill(mask, image.Rect(x0, y0, x1, y1), color.Opaque) }
	switch {
	case r >= '⠀' && r <= '⣿':
		for bit, at := range [8][2]float64{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}} {
			if (r-'⠀')>>bit&1 == 1 {
				ring(mask, (at[0]+0.5)*w/2, (at[1]+0.5)*h/4, 0, 1.75, mask.Bounds())
			}
		}
	case r >= '▁' && r <= '█':
		box(0, h-int(r-'▀')*h/8, w, h)
	case r >= '▉' && r <= '▏':
		box(0, 0, int('▐'-r)*w/8, h)
	case r >= '░' && r <= '▓':
		fill(mask, image.Rect(0, 0, w, h), color.Alpha{A: uint8(r-'▐') * 64})
	case strings.ContainsRune(quadrants, r):
		parts := strings.IndexRune(quadrants, r)/len("▘") + 1
		for i := range 4 {
			if parts>>i&1 == 1 {
				box(i%2*w/2, i/2*h/2, (i%2+1)*w/2, (i/2+1)*h/2)
			}
		}
	default:
		return drawLine(mask, r, box)
	}
	return true
}

// quadrants is in the order of the bits top left, top right, bottom left, bottom right.
const quadrants = "▘▝▀▖▌▞▛▗▚▐▜▄▙▟"

func drawLine(mask *image.Alpha, r rune, box func(x0, y0, x1, y1 int)) bool {
	const w, h, x, y, radius = cellWidth, cellHeight, cellWidth / 2, cellHeight / 2, 4
	arm := func(lines string, x0, y0, x1, y1 int) bool {
		has := strings.ContainsRune(lines, r)
		if has {
			box(x0, y0, x1, y1)
		}
		return has
	}
	drawn := false
	for _, has := range []bool{
		arm("─┤┬┴┼", 0, y, x+1, y+1), arm("─├┬┴┼└", x, y, w, y+1), arm("│┤├┴┼└", x, 0, x+1, y+1), arm("│┤├┬┼", x, y, x+1, h),
		arm("━", 0, y-1, w, y+2), arm("╸", 0, y-1, x, y+2),
		arm("╭╮", x, y+radius, x+1, h), arm("╰╯", x, 0, x+1, y-radius+1), arm("╭╰", x+radius, y, w, y+1), arm("╮╯", 0, y, x-radius+1, y+1),
	} {
		drawn = drawn || has
	}
	if towards, rounded := map[rune]image.Point{'╭': {1, 1}, '╮': {-1, 1}, '╰': {1, -1}, '╯': {-1, -1}}[r]; rounded {
		centre := image.Pt(x, y).Add(towards.Mul(radius))
		quarter := image.Rect(x, y, centre.X, centre.Y)
		quarter.Max = quarter.Max.Add(image.Pt(1, 1))
		ring(mask, float64(centre.X)+0.5, float64(centre.Y)+0.5, radius, 0.5, quarter)
	}
	return drawn
}

// ring covers, with a smooth edge, the pixels of clip that are within reach of a circle.
func ring(mask *image.Alpha, centreX, centreY, radius, reach float64, clip image.Rectangle) {
	for y := clip.Min.Y; y < clip.Max.Y; y++ {
		for x := clip.Min.X; x < clip.Max.X; x++ {
			away := math.Abs(math.Hypot(float64(x)+0.5-centreX, float64(y)+0.5-centreY) - radius)
			cover := uint8(0xff * min(max(reach+0.5-away, 0), 1))
			mask.SetAlpha(x, y, color.Alpha{A: max(cover, mask.AlphaAt(x, y).A)})
		}
	}
}
