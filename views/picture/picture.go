// Package picture turns a frame into a file.
package picture

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"path/filepath"
	"strings"

	"codeberg.org/go-fonts/dejavu/dejavusansmono"
	"codeberg.org/go-fonts/dejavu/dejavusansmonobold"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"knnrank/themes"
	"knnrank/views/canvas"
)

// A cell is twice as high as wide, as the plots assume. All are in pixels.
const (
	cellWidth, cellHeight = 10, 20
	fontSize, baseline    = 16.5, 15
	margin                = 10
)

// IsText reports whether a path names a text picture, which has no colour.
func IsText(path string) bool { return strings.EqualFold(filepath.Ext(path), ".txt") }

// Writer returns the writer for a path's extension, .png or .txt.
func Writer(path string) (func(io.Writer, *canvas.Canvas) error, error) {
	switch {
	case strings.EqualFold(filepath.Ext(path), ".png"):
		return writePNG, nil
	case IsText(path):
		return func(w io.Writer, frame *canvas.Canvas) error {
			_, err := io.WriteString(w, frame.Plain()+"\n")
			return err
		}, nil
	}
	return nil, fmt.Errorf("%s: a picture's name must end in .png or .txt", path)
}

// writePNG draws the frame as a terminal with a good font would.
func writePNG(w io.Writer, frame *canvas.Canvas) error {
	p := painter{masks: map[character]*image.Alpha{}}
	for bold, ttf := range [][]byte{dejavusansmono.TTF, dejavusansmonobold.TTF} {
		parsed, err := opentype.Parse(ttf)
		if err != nil {
			return err
		}
		if p.faces[bold], err = opentype.NewFace(parsed, &opentype.FaceOptions{Size: fontSize, DPI: 72}); err != nil {
			return err
		}
	}
	img := image.NewRGBA(image.Rect(0, 0, frame.Width*cellWidth+2*margin, frame.Height*cellHeight+2*margin))
	fill(img, img.Bounds(), frame.Theme.RGB(themes.Paper))
	for y := range frame.Height {
		box := func(x int) image.Rectangle {
			return image.Rect(0, 0, cellWidth, cellHeight).Add(image.Pt(margin+x*cellWidth, margin+y*cellHeight))
		}
		for x, cell := range frame.Row(y) {
			fill(img, box(x), frame.Theme.RGB(cell.Paper))
		}
		for x, cell := range frame.Row(y) {
			if text := frame.Text(cell); text != " " && text != "" {
				mask := p.mask(character{text, cell.Bold})
				draw.DrawMask(img, mask.Bounds().Add(box(x).Min), image.NewUniform(frame.Theme.RGB(cell.Ink)), image.Point{}, mask, image.Point{}, draw.Over)
			}
		}
	}
	return png.Encode(w, img)
}

func fill(img draw.Image, box image.Rectangle, c color.Color) {
	draw.Draw(img, box, image.NewUniform(c), image.Point{}, draw.Src)
}

type character struct {
	text string
	bold bool
}

// painter rasterises each character once.
type painter struct {
	faces [2]font.Face // regular, bold
	masks map[character]*image.Alpha
}

func (p painter) mask(c character) *image.Alpha {
	if mask := p.masks[c]; mask != nil {
		return mask
	}
	mask := image.NewAlpha(image.Rect(0, 0, 2*cellWidth, cellHeight))
	if !drawShape(mask, []rune(c.text)[0]) {
		face := p.faces[0]
		if c.bold {
			face = p.faces[1]
		}
		(&font.Drawer{Dst: mask, Src: image.Opaque, Face: face, Dot: fixed.P(0, baseline)}).DrawString(c.text)
	}
	p.masks[c] = mask
	return mask
}
