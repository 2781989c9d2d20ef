package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"knnrank/compute/dataset/npy"
	"knnrank/compute/internal/memory"
	"knnrank/compute/internal/parallel"
	"knnrank/compute/matrix"
)

// array is a NumPy array whose values are still to be read, once.
type array struct {
	npy.Header
	body io.Reader
}

func openArray(r io.Reader, size int64) (array, error) {
	header, err := npy.ReadHeader(r, size)
	return array{header, r}, cutShort(err)
}

// rows is the length of the first axis.
func (a array) rows() int {
	if len(a.Shape) == 0 {
		return 0
	}
	return a.Shape[0]
}

// cols is the number of values in a row: further axes, as of images, are flattened.
func (a array) cols() int { return a.Len() / max(a.rows(), 1) }

func (j *job) readNPY(in content) (*table, error) {
	a, err := openArray(in.reader(), in.Size())
	if err != nil {
		return nil, err
	}
	values, finite, err := j.arrayMatrix(a)
	if err != nil {
		return nil, err
	}
	t := &table{rows: values.Rows, columns: numbered(values), array: true, finite: finite}
	if len(a.Shape) > 2 {
		t.notes = append(t.notes, fmt.Sprintf("Flattened each row of an array of shape %v.", a.Shape))
	}
	return t, nil
}

// arrayMatrix reads an array as points, and reports whether they are all finite.
func (j *job) arrayMatrix(a array) (*matrix.Dense, bool, error) {
	switch {
	case a.Text():
		return nil, false, errors.New("it holds text, not numbers; it can be given to --names or --labels")
	case !a.Numeric():
		return nil, false, a.Unreadable()
	case a.rows() == 0 || a.cols() == 0:
		return nil, false, errNoRows
	}
	m, err := allocate(a.rows(), a.cols(), a.Wide())
	if err != nil {
		return nil, false, err
	}
	var incomplete atomic.Bool
	step := j.meter(int(m.Bytes()), 1)
	show := func(values []byte) {
		if step(len(values)); a.Kind == 'f' && !allFinite(values, a.Wide()) {
			incomplete.Store(true)
		}
	}
	if a.Wide() {
		err = readRows(j, a, m.F64, show)
	} else {
		err = readRows(j, a, m.F32, show)
	}
	return m, !incomplete.Load(), err
}

// readRows reads an array in row order, whichever order it was saved in.
func readRows[T float32 | float64](j *job, a array, into []T, show func([]byte)) error {
	rows, cols := a.rows(), a.cols()
	if !a.Fortran || rows == 1 || cols == 1 {
		return readValues(j, a, into, show)
	}
	group := min(columnsAtOnce, max(cols/8, 1))
	if err := memory.Check("reordering the array", 8*int64(group*rows)); err != nil {
		return err
	}
	columns := make([]T, group*rows)
	for first := 0; first < cols; first += group {
		some := columns[:min(group, cols-first)*rows]
		if err := readValues(j, a, some, show); err != nil {
			return err
		}
		err := parallel.For(j.ctx, rows, 4096, func(_, lo, hi int) { spread(some, rows, lo, hi, into[first:], cols) })
		if err != nil {
			return err
		}
	}
	return nil
}

// readValues reads the next len(into) values, and shows them as they arrive.
func readValues[T npy.Number](j *job, a array, into []T, show func([]byte)) error {
	if npy.Native[T](a.Header) {
		return j.fill(a.body, npy.Bytes(into), show)
	}
	const batch, piece = 1 << 22, 1 << 16
	raw := make([]byte, min(len(into), batch)*a.Size)
	for len(into) > 0 {
		n := min(len(into), batch)
		if err := j.fill(a.body, raw[:n*a.Size], func([]byte) {}); err != nil {
			return err
		}
		err := parallel.For(j.ctx, n, piece, func(_, lo, hi int) {
			npy.Convert(a.Header, raw[lo*a.Size:hi*a.Size], into[lo:hi])
			show(npy.Bytes(into[lo:hi]))
		})
		if err != nil {
			return err
		}
		into = into[n:]
	}
	return nil
}

// arrayValues reads a whole array in the order in which it was saved.
func arrayValues[T npy.Number](j *job, a array) ([]T, error) {
	if !a.Numeric() {
		return nil, a.Unreadable()
	}
	if err := memory.Check("an array", 8*int64(a.Len())); err != nil {
		return nil, err
	}
	values := memory.Make[T](a.Len())
	step := j.meter(len(npy.Bytes(values)), 0.3)
	return values, readValues(j, a, values, func(chunk []byte) { step(len(chunk)) })
}

// arrayTexts reads every value of an array as text.
func (j *job) arrayTexts(a array) (texts, error) {
	var cells texts
	if !a.Numeric() && !a.Text() {
		return cells, a.Unreadable()
	}
	if err := memory.Check("a list of names", int64(a.Len())*int64(2*a.Size+16)); err != nil {
		return cells, err
	}
	raw := make([]byte, a.Len()*a.Size)
	err := j.fill(a.body, raw, func([]byte) {})
	for ; len(raw) > 0 && err == nil; raw = raw[a.Size:] {
		cells.buffer = a.AppendText(cells.buffer, raw[:a.Size])
		cells.end()
	}
	return cells, cmp.Or(err, j.ctx.Err())
}
