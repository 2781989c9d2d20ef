package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

var errSparseDamaged = errors.New("its sparse matrix is damaged")

// readSparse reads what scipy.sparse.save_npz writes.
func (j *job) readSparse(arrays map[string]array) (*table, error) {
	text := func(name string) string {
		cells, err := j.arrayTexts(arrays[name])
		if err != nil || cells.len() != 1 {
			return ""
		}
		return cells.at(0)
	}
	shape, err := arrayValues[int64](j, arrays["shape"])
	if err != nil || len(shape) != 2 {
		return nil, cmp.Or(err, errSparseDamaged)
	}
	if err := checkGraphShape(int(shape[0]), int(shape[1]), arrays["data"].Len()); err != nil {
		return nil, err
	}
	n := int(shape[0])
	arcs := &arcList{matrix: true, stamp: parseStamp(text(StampName))}
	switch format := text("format"); format {
	case "csc", "csr":
		if arcs.targets, err = j.indexArray(arrays["indices"], n); err == nil {
			arcs.sources, err = j.expandStarts(arrays["indptr"], n, len(arcs.targets))
		}
		if format == "csr" {
			arcs.sources, arcs.targets = arcs.targets, arcs.sources
		}
	case "coo":
		if arcs.targets, err = j.indexArray(arrays["row"], n); err == nil {
			arcs.sources, err = j.indexArray(arrays["col"], n)
		}
	default:
		err = fmt.Errorf("its sparse matrix is in the %s format: save it after tocsc()", plain(format))
	}
	if err != nil {
		return nil, err
	}
	if arcs.values, err = arrayValues[float64](j, arrays["data"]); err != nil {
		return nil, err
	}
	if len(arcs.values) != len(arcs.sources) || len(arcs.values) != len(arcs.targets) {
		return nil, errSparseDamaged
	}
	var ids texts
	if arrays[IDsMember].Text() {
		ids, err = j.arrayTexts(arrays[IDsMember])
	}
	return exportedGraph(n, arcs, ids), err
}

// indexArray reads the numbers of points, of which there are n.
func (j *job) indexArray(a array, n int) ([]int32, error) {
	if a.Kind != 'i' {
		return nil, errSparseDamaged
	}
	var index []int32
	var err error
	if a.Size == 8 {
		var wide []int64
		wide, err = arrayValues[int64](j, a)
		index = make([]int32, len(wide))
		for i, point := range wide {
			index[i] = int32(min(max(point, -1), int64(n)))
		}
	} else {
		index, err = arrayValues[int32](j, a)
	}
	if err == nil && slices.ContainsFunc(index, func(point int32) bool { return point < 0 || int(point) >= n }) {
		err = errSparseDamaged
	}
	return index, err
}

// expandStarts turns where each point's entries start into the point of each entry.
func (j *job) expandStarts(a array, n, entries int) ([]int32, error) {
	if a.Kind != 'i' || a.Len() != n+1 {
		return nil, errSparseDamaged
	}
	starts, err := arrayValues[int64](j, a)
	if err != nil || starts[0] != 0 || starts[n] != int64(entries) || !slices.IsSorted(starts) {
		return nil, cmp.Or(err, errSparseDamaged)
	}
	points := make([]int32, entries)
	for point := range n {
		for i := starts[point]; i < starts[point+1]; i++ {
			points[i] = int32(point)
		}
	}
	return points, nil
}
