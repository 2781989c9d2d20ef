package compute

import (
	"fmt"
	"strings"
)

// UsageError is a setting that is wrong in itself or for the data at hand, as
// opposed to data that is wrong.
type UsageError string

func (e UsageError) Error() string { return string(e) }

// Usagef formats a UsageError.
func Usagef(format string, args ...any) error { return UsageError(fmt.Sprintf(format, args...)) }

// OneOf finds a value among choices, in any letter case. Its error speaks of the setting by name.
func OneOf[T ~string](name, value string, choices ...T) (T, error) {
	for _, choice := range choices {
		if strings.EqualFold(value, string(choice)) {
			return choice, nil
		}
	}
	return "", Usagef("%s must be one of %s, not %q", name, strings.Join(names(choices), ", "), value)
}

func names[T ~string](values []T) []string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = string(value)
	}
	return list
}
