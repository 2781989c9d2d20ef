package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

const jsonSpace = " \t\r\n"

// span is where a JSON value lies in a text.
type span struct{ start, end int }

// rowAt returns the number of the row that starts at a position.
func rowAt(rows []span, at int) int {
	row, _ := slices.BinarySearchFunc(rows, at, func(s span, at int) int { return s.start - at })
	return row
}

// isJSON tells JSON from a table whose first cell starts with a bracket.
func (j *job) isJSON(text string) bool {
	if strings.Contains(j.extension, "json") {
		return true
	}
	text = strings.TrimLeft(text, jsonSpace)
	if text == "" || text[0] != '{' && text[0] != '[' {
		return false
	}
	line, _, _ := strings.Cut(text, "\n")
	line = strings.TrimRight(line, jsonSpace)
	end, _ := valueEnd(line, 0)
	return end == len(line) && (text[0] == '{' || len(line) == 1 || strings.ContainsAny(line[1:], `,[{"`))
}

// readJSON reads JSON Lines, an array of rows, or an object that holds a table.
func (j *job) readJSON(text string) (*table, error) {
	g := &grid{place: func(at int) string { return "line " + strconv.Itoa(1+strings.Count(text[:at], "\n")) }}
	rows, closed, err := j.splitValues(text, span{0, len(text)})
	if err != nil {
		return nil, err
	}
	if len(rows) == 1 {
		only := rows[0]
		switch {
		case text[only.start] == '{':
			if err := checkJSON(text, only); err != nil {
				return nil, err
			}
			return j.readJSONObject(only.parse(text))
		case text[only.start] == '[' && !closed:
			return nil, errCutShort
		case text[only.start] == '[':
			if rows, _, err = j.splitValues(text, span{only.start + 1, only.end - 1}); err != nil {
				return nil, err
			}
			g.place = func(at int) string {
				return fmt.Sprintf("row %d (line %d)", rowAt(rows, at), 1+strings.Count(text[:at], "\n"))
			}
		}
	}
	return j.readJSONRows(g, text, rows)
}

// splitValues finds the values in part of a text by their brackets alone, which is
// quick, so that they can be checked and read on every core.
func (j *job) splitValues(text string, within span) (values []span, closed bool, err error) {
	text = text[:within.end]
	for at := within.start; ; {
		for at < len(text) && (text[at] <= ' ' || text[at] == ',') {
			at++
		}
		if at == len(text) || len(values)%1024 == 0 && j.ctx.Err() != nil {
			return values, closed, j.ctx.Err()
		}
		start := at
		at, closed = valueEnd(text, start)
		values = append(values, span{start, at})
	}
}

// valueEnd returns where the value at text[start] ends, and whether a bracket closed it.
func valueEnd(text string, start int) (end int, closed bool) {
	depth := 0
	for at := start; at < len(text); at++ {
		switch text[at] {
		case '"':
			at = stringEnd(text, at)
		case '[', '{':
			depth++
		case ']', '}':
			if depth--; depth <= 0 {
				return at + 1, true
			}
		case ',', '\n':
			if depth == 0 {
				return at, false
			}
		}
	}
	return len(text), false
}

// strict replaces the NaN and Infinity that Python writes with null.
func strict(raw string) string {
	if !strings.Contains(raw, "NaN") && !strings.Contains(raw, "Infinity") {
		return raw
	}
	var fixed strings.Builder
	nulls := strings.NewReplacer("NaN", "null", "-Infinity", "null", "Infinity", "null")
	for raw != "" {
		open := strings.IndexByte(raw, '"')
		if open < 0 {
			open = len(raw)
		}
		end := min(stringEnd(raw, open)+1, len(raw))
		_, _ = nulls.WriteString(&fixed, raw[:open])
		fixed.WriteString(raw[open:end])
		raw = raw[end:]
	}
	return fixed.String()
}

// stringEnd returns where the string that opens at text[open] has its closing quote.
func stringEnd(text string, open int) int {
	at := open + 1
	for ; at < len(text) && text[at] != '"'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return at
}

// parse returns the value at a span that checkJSON has passed.
func (s span) parse(text string) gjson.Result { return gjson.Parse(strict(text[s.start:s.end])) }

func checkJSON(text string, s span) error {
	raw := strict(text[s.start:s.end])
	if json.Valid(bytesOf(raw)) {
		return nil
	}
	failure, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(bytesOf(raw), new(json.RawMessage)))
	line := 1 + strings.Count(text[:s.start], "\n") + strings.Count(raw[:max(failure.Offset-1, 0)], "\n")
	if strings.Contains(failure.Error(), "unexpected end") {
		return fmt.Errorf("%w in line %d", errCutShort, line)
	}
	return fmt.Errorf("line %d is not valid JSON: %w", line, failure)
}
