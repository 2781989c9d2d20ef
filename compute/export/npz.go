package export

import (
	"archive/zip"
	"io"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"knnrank/compute/dataset"
	"knnrank/compute/dataset/npy"
	"knnrank/compute/internal/memory"
)

// writeNPZ writes what scipy.sparse.save_npz would for an uncompressed CSC
// matrix, straight from the graph's own arrays.
func writeNPZ(w io.Writer, g GraphFile) error {
	arcs := g.byInputRow()
	type member struct {
		name             string
		preamble, values []byte
	}
	text := func(name, value string) member {
		return member{name, npy.Preamble("|S" + strconv.Itoa(len(value))), []byte(value)}
	}
	starts := member{"indptr", npy.Preamble("<i8", len(arcs.Start)), npy.Bytes(arcs.Start)}
	if len(arcs.Index) <= math.MaxInt32 { // else SciPy would widen the indices to match
		narrow := make([]int32, len(arcs.Start))
		for i, start := range arcs.Start {
			narrow[i] = int32(start)
		}
		starts = member{"indptr", npy.Preamble("<i4", len(narrow)), npy.Bytes(narrow)}
	}

	members := []member{
		{"indices", npy.Preamble("<i4", len(arcs.Index)), npy.Bytes(arcs.Index)},
		starts,
		text("format", "csc"),
		{"shape", npy.Preamble("<i8", 2), npy.Bytes([]int64{int64(arcs.Len()), int64(arcs.Len())})},
		{"data", npy.Preamble("<f8", len(arcs.Value)), npy.Bytes(arcs.Value)},
		text(dataset.StampName, g.stamp()),
	}
	if g.ID != nil {
		ids, width, err := paddedRunes(arcs.Len(), g.ID)
		if err != nil {
			return err
		}
		members = append(members, member{dataset.IDsMember, npy.Preamble("<U"+strconv.Itoa(width), arcs.Len()), npy.Bytes(ids)})
	}

	archive := zip.NewWriter(w)
	for _, m := range members {
		const firstOfJanuary1980 = 1<<5 | 1
		file, err := archive.CreateHeader(&zip.FileHeader{Name: m.name + ".npy", Method: zip.Store, ModifiedDate: firstOfJanuary1980})
		if err != nil {
			return err
		}
		// Pieces that fit in the cache are still there from the checksum when they are written.
		for _, part := range [][]byte{m.preamble, m.values} {
			for piece := range slices.Chunk(part, 512<<10) {
				if _, err := file.Write(piece); err != nil {
					return err
				}
			}
		}
	}
	return archive.Close()
}

// paddedRunes lays out n texts as NumPy holds them: each as wide as the longest.
func paddedRunes(n int, text func(i int) string) (runes []rune, width int, err error) {
	for i := range n {
		width = max(width, utf8.RuneCountInString(text(i)), 1)
	}
	if err := memory.Check("the array of ids", 4*int64(n)*int64(width)); err != nil {
		return nil, 0, err
	}
	runes = make([]rune, n*width)
	for i := range n {
		copy(runes[i*width:], []rune(text(i)))
	}
	return runes, width, nil
}
