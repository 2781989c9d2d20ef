package decimal

import "strings"

// AppendVector reads a list of numbers in brackets, as JSON, Python, NumPy and
// PostgreSQL print them. If an element is not a number it is returned as bad.
func AppendVector(values []float64, text string) (_ []float64, bad string) {
	if !Bracketed(text) {
		return values, text
	}
	text = text[1 : len(text)-1]
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && text[at] > ' ' && text[at] != ',' {
			at++
		}
		if at == start {
			continue
		}
		element := text[start:at]
		if element[len(element)-1] == ')' && strings.HasPrefix(element, "np.") { // np.float32(0.5)
			_, element, _ = strings.Cut(element[:len(element)-1], "(")
		}
		value, ok := Plain.Parse(element)
		if !ok {
			return values, text[start:at]
		}
		values = append(values, value)
	}
	return values, ""
}

// Bracketed reports whether text starts and ends like a list.
func Bracketed(text string) bool {
	if len(text) < 2 {
		return false
	}
	first, last := text[0], text[len(text)-1]
	return first == '[' && last == ']' || first == '(' && last == ')' || first == '{' && last == '}'
}
