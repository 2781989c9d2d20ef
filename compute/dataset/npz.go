package dataset

import (
	"archive/zip"
	"fmt"
	"slices"
	"strings"

	"knnrank/compute/words"
)

// readNPZ reads a SciPy sparse matrix, or else treats each array as a column.
func (j *job) readNPZ(files []*zip.File) (*table, error) {
	arrays := map[string]array{}
	t := &table{}
	for _, file := range files[:min(len(files), MaxDimensions)] {
		name := strings.TrimSuffix(file.Name, ".npy")
		if _, repeated := arrays[name]; repeated {
			return nil, fmt.Errorf("it has two arrays called %s", plain(name))
		}
		body, err := file.Open()
		if err == nil {
			arrays[name], err = openArray(body, int64(file.UncompressedSize64))
		}
		if err != nil {
			return nil, fmt.Errorf("array %s: %w", plain(name), err)
		}
		a := arrays[name]
		c := &column{name: name, width: a.cols(), class: name == "y" && slices.ContainsFunc(t.columns, func(c *column) bool { return c.kind == vectors })}
		switch {
		case a.rows() == 0 || a.cols() == 0:
			continue
		case a.Numeric() && a.cols() > 1:
			c.kind = vectors
		case a.Numeric():
			c.kind = numbers
		case a.Text() && a.cols() == 1:
			c.kind = prose
		default:
			t.notes = append(t.notes, fmt.Sprintf("Skipped array %s: %v.", plain(name), a.Unreadable()))
			continue
		}
		t.columns = append(t.columns, c)
	}
	if arrays["format"].Text() && arrays["shape"].Numeric() && arrays["data"].body != nil {
		return j.readSparse(arrays)
	}
	if len(t.columns) == 0 && len(t.notes) > 0 {
		return nil, fmt.Errorf("%w. %s", errNoNumbers, t.notes[0])
	}
	return t, j.loadArrays(t, arrays)
}

// loadArrays loads the features, and the other arrays that have a value for each row.
func (j *job) loadArrays(t *table, arrays map[string]array) error {
	features, err := t.wanted(j.Options)
	if err != nil {
		return err
	}
	t.rows = arrays[slices.Concat(features, t.columns)[0].name].rows()
	for _, c := range t.columns {
		a := arrays[c.name]
		switch {
		case a.rows() != t.rows && slices.Contains(features, c):
			err = fmt.Errorf("it has %s, and %s has %d: choose features with --columns", words.Count(a.rows(), "row"), plain(features[0].name), t.rows)
		case a.rows() != t.rows:
			c.kind = blank
		case slices.Contains(features, c):
			var finite bool
			c.values, finite, err = j.arrayMatrix(a)
			t.finite = finite && len(features) == 1
		case c.kind != vectors:
			c.text, err = j.arrayTexts(a)
		}
		if err != nil {
			return fmt.Errorf("array %s: %w", plain(c.name), err)
		}
	}
	return nil
}
