package dataset

import (
	"slices"
	"strings"

	"knnrank/compute/dataset/internal/decimal"
	"knnrank/compute/dataset/internal/delimited"
)

// chooseSeparator takes the one that leaves most of the first records as numbers.
func (t *textTable) chooseSeparator() {
	const unusedSeparator = 0x1f
	best, bestScore := byte(unusedSeparator), 0
	headed := false // the best so far gives a header, and rows that all match it
	t.Separator = ','
	sample, end := t.firstRecords(len(t.text)), 0
	if len(sample) > 0 {
		end = sample[len(sample)-1].next
	}
	for _, separator := range []byte{'\t', ';', ',', '|', delimited.Spaces} {
		if t.Separator = separator; strings.IndexByte(t.text[:end], separator) < 0 || headed && separator == delimited.Spaces {
			continue
		}
		records := slices.DeleteFunc(t.firstRecords(end), func(r record) bool { return r.comment })
		width, score := usualWidth(records), 0
		for _, r := range records {
			if width == 1 || len(r.cells) != width {
				continue
			}
			score++
			for _, cell := range r.cells {
				if isMeasure(cell) {
					score += len(cell) + 1
				}
			}
		}
		if separator == delimited.Spaces {
			score = (2*score + 2) / 3 // names have spaces and numbers in them too
		}
		if score > bestScore && (separator != ',' || !oneColumnOfDecimalCommas(records)) {
			best, bestScore = separator, score
			headed = !slices.ContainsFunc(records[0].cells, isMeasure) && score > len(records) &&
				!slices.ContainsFunc(records, func(r record) bool { return len(r.cells) != width })
		}
	}
	t.Separator = best
}

// oneColumnOfDecimalCommas recognises "depth", then "0,25", "1,5" and so on.
func oneColumnOfDecimalCommas(records []record) bool {
	return len(records) > 1 && len(records[0].cells) == 1 && records[0].next == records[1].at &&
		!slices.ContainsFunc(records[1:], func(r record) bool {
			_, ok := decimal.Comma.Parse(strings.Join(r.cells, ","))
			return len(r.cells) > 2 || !ok
		})
}

// firstRecords splits enough of the records before end to see past any title.
func (t *textTable) firstRecords(end int) []record {
	const most, fewest, plenty, mostComments = 100, 12, 8 << 10, 1000
	var records []record
	rows, size := 0, 0
	for at := 0; at < end && rows < most && (rows < fewest || size < plenty); {
		line, next := t.Record(t.text[:end], at)
		comment := isComment(line)
		if !t.Empty(line) && (!comment || len(records) < mostComments) {
			records = append(records, record{t.Split(nil, line), at, next, comment})
			if !comment {
				rows++
			}
			if !comment && len(line) > plenty/most && slices.ContainsFunc(records[len(records)-1].cells, isMeasure) {
				size += len(line)
			}
		}
		at = next
	}
	return records
}
