package picture

import (
	"bytes"
	"image/png"
	"testing"

	"knnrank/themes"
	"knnrank/views/canvas"
)

func TestAPictureHasItsDotsAndLettersInTheirCells(t *testing.T) {
	terminal := themes.Environment{"COLORTERM=truecolor"}
	frame := canvas.New(3, 1, themes.New(terminal.Renderer(), terminal.Look()))
	frame.Area(canvas.Rect{W: 3, H: 1}).Write(0, 0, "⢀ σ", canvas.In(themes.PageRank))
	var file bytes.Buffer
	if err := writePNG(&file, frame); err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	inked := func(left, top, width, height int) (pixels int) {
		for at := range width * height {
			if img.At(margin+left+at%width, margin+top+at/width) != frame.Theme.RGB(themes.Paper) {
				pixels++
			}
		}
		return pixels
	}
	whole, corner := inked(0, 0, cellWidth, cellHeight), inked(cellWidth/2, cellHeight*3/4, cellWidth/2, cellHeight/4)
	if space, letter := inked(cellWidth, 0, cellWidth, cellHeight), inked(2*cellWidth, 0, cellWidth, cellHeight); corner == 0 || whole != corner || space != 0 || letter < 20 {
		t.Errorf("the dot has %d pixels, %d in its corner; the space %d; the letter %d", whole, corner, space, letter)
	}
}
