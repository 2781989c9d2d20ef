package dataset

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// StampName names the .npz member that holds a stamp, and starts its text.
const StampName = "knnrank"

// The ids of an exported graph's points are an .npz member, or quoted in an .mtx comment each.
const (
	IDsMember = "ids"
	IDComment = "% id "
)

// Stamp is the line that an exported graph carries, so that it can be scored the
// same way again without flags.
type Stamp struct {
	Values   GraphValues
	Sigma    float64
	Metric   string
	Directed bool
	LeftOut  []int32 // rows that were no points, rising
}

func (s Stamp) String() string {
	line := fmt.Appendf(nil, "%s values=%s sigma=%v metric=%s directed=%t", StampName, s.Values, s.Sigma, s.Metric, s.Directed)
	separator := " left-out="
	for _, row := range s.LeftOut {
		line, separator = strconv.AppendInt(append(line, separator...), int64(row), 10), ","
	}
	return string(line)
}

// exportedGraph is the table of a matrix file, with the ids that it carries if it has a stamp.
func exportedGraph(n int, arcs *arcList, ids texts) *table {
	t := &table{rows: n, arcs: arcs}
	if arcs.stamp.Values != "" && ids.len() == n {
		t.columns = endsColumn(ids)
	}
	return t
}

// parseStamp reads what String wrote. Any other text gives the zero Stamp.
func parseStamp(line string) Stamp {
	var s Stamp
	fields := strings.Fields(line)
	if len(fields) == 0 || fields[0] != StampName {
		return s
	}
	for _, field := range fields[1:] {
		switch key, value, _ := strings.Cut(field, "="); key {
		case "values":
			s.Values = GraphValues(value)
		case "sigma":
			if sigma, err := strconv.ParseFloat(value, 64); err == nil && sigma > 0 && !math.IsInf(sigma, 0) {
				s.Sigma = sigma
			}
		case "metric":
			if plain(value) == value {
				s.Metric = value
			}
		case "directed":
			s.Directed = value == "true"
		case "left-out":
			for item := range strings.SplitSeq(value, ",") {
				if row, err := strconv.ParseInt(item, 10, 32); err == nil {
					s.LeftOut = append(s.LeftOut, int32(row))
				}
			}
		}
	}
	return s
}
