package dataset

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// encodeLabels numbers the distinct labels of the points.
func (d *Data) encodeLabels() *Labels {
	if d.classes == nil {
		return nil
	}
	labels := &Labels{Of: make([]int32, d.Len())}
	seen := map[string]int32{"": -1}
	for point := range labels.Of {
		name := d.Label(d.Row(point))
		code, known := seen[name]
		if !known {
			composed := norm.NFC.String(name) // an accent is the same however it is stored
			if code, known = seen[composed]; !known {
				code = int32(len(labels.Names))
				labels.Names = append(labels.Names, composed)
			}
			seen[name], seen[composed] = code, code
		}
		labels.Of[point] = code
	}
	if len(labels.Names) == 0 {
		return nil
	}
	sortNaturally(labels.Names)
	sorted := make([]int32, len(labels.Names))
	for code, name := range labels.Names {
		sorted[seen[name]] = int32(code)
	}
	for point, code := range labels.Of {
		if code >= 0 {
			labels.Of[point] = sorted[code]
		}
	}
	return labels
}

// sortNaturally orders numbers by value, and text with its runs of digits by
// value, so that "class 2" comes before "class 10".
func sortNaturally(names []string) {
	values := make(map[string]float64)
	for _, name := range names {
		value, err := strconv.ParseFloat(name, 64)
		if err != nil {
			slices.SortFunc(names, func(a, b string) int { return cmp.Or(compareRuns(a, b), cmp.Compare(a, b)) })
			return
		}
		values[name] = value
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(values[a], values[b]), cmp.Compare(a, b)) })
}

func compareRuns(a, b string) int {
	const digits = "0123456789"
	for a != "" && b != "" {
		restA, restB := strings.TrimLeft(a, digits), strings.TrimLeft(b, digits)
		order := cmp.Compare(a[0], b[0])
		if len(restA) < len(a) && len(restB) < len(b) {
			x, y := strings.TrimLeft(a[:len(a)-len(restA)], "0"), strings.TrimLeft(b[:len(b)-len(restB)], "0")
			order = cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
		} else {
			restA, restB = a[1:], b[1:]
		}
		if order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return cmp.Compare(len(a), len(b))
}
