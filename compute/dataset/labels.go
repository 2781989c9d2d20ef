package dataset

import (
	"cmp"
	"fmt"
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
	seen := map[string]int32{}
	encode := func(name string) int32 {
		code, known := seen[name]
		if !known {
			composed := norm.NFC.String(name) // an accent is the same however it is stored
			if code, known = seen[composed]; !known {
				code = int32(len(labels.Names))
				labels.Names = append(labels.Names, composed)
			}
			seen[name], seen[composed] = code, code
		}
		return code
	}
	// Labels are few and points are many, so most are found here without hashing.
	var recent [256]struct {
		name string
		code int32
	}
	for point := range labels.Of {
		name := d.Label(d.Row(point))
		if labels.Of[point] = -1; name == "" {
			continue
		}
		slot := &recent[name[0]+31*name[len(name)-1]]
		if slot.name != name {
			slot.name, slot.code = name, encode(name)
		}
		labels.Of[point] = slot.code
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

// lookalikes returns a note if two labels may be one label typed in two ways.
func (l *Labels) lookalikes() []string {
	const most = 1000
	if l == nil || len(l.Names) > most {
		return nil
	}
	seen := map[string]string{}
	for _, name := range l.Names {
		key := strings.TrimRight(strings.ToLower(norm.NFKC.String(name)), ". ")
		if other, found := seen[key]; found {
			return []string{fmt.Sprintf("Labels %s and %s look alike, and count as different.", quote(other), quote(name))}
		}
		seen[key] = name
	}
	return nil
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
