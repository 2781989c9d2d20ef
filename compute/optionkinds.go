package compute

import (
	"math"
	"strconv"
	"strings"
)

// The constructors here make an Option of each kind from the field that it sets.

func text(name, argument, help string, field func(*Settings) *string) Option {
	return Option{
		Name: name, Argument: argument, Help: help,
		Get: func(s Settings) string { return *field(&s) },
		Set: func(s *Settings, value string) error {
			*field(s) = value
			return nil
		},
	}
}

func choice[T ~string](name, argument, help string, field func(*Settings) *T, choices ...T) Option {
	return Option{
		Name: name, Argument: argument, Help: help, Choices: names(choices),
		Get: func(s Settings) string { return string(*field(&s)) },
		Set: func(s *Settings, value string) (err error) {
			*field(s), err = OneOf(name, value, choices...)
			return err
		},
	}
}

func count(name, help string, least, most int, field func(*Settings) *int) Option {
	return Option{
		Name: name, Argument: "N", Help: help,
		Get: func(s Settings) string { return strconv.Itoa(*field(&s)) },
		Set: func(s *Settings, value string) error {
			n, err := strconv.Atoi(value)
			if err != nil || n < least || n > most {
				return Usagef("%s must be a whole number from %d to %d, not %q", name, least, most, value)
			}
			*field(s) = n
			return nil
		},
	}
}

func number(name, argument, help, wanted string, allowed func(float64) bool, field func(*Settings) *float64) Option {
	return Option{
		Name: name, Argument: argument, Help: help,
		Get: func(s Settings) string { return strconv.FormatFloat(*field(&s), 'g', -1, 64) },
		Set: func(s *Settings, value string) error {
			x, err := strconv.ParseFloat(value, 64)
			if err != nil || math.IsInf(x, 0) || !allowed(x) {
				return Usagef("%s must be %s, not %q", name, wanted, value)
			}
			*field(s) = x + 0 // −0 becomes 0
			return nil
		},
	}
}

func toggle(name, help string, field func(*Settings) *bool) Option {
	return Option{
		Name: name, Help: help,
		Get: func(s Settings) string { return strconv.FormatBool(*field(&s)) },
		Set: func(s *Settings, value string) (err error) {
			*field(s), err = ParseSwitch(name, value)
			return err
		},
	}
}

// ParseSwitch reads the value of a setting that is on or off.
func ParseSwitch(name, value string) (on bool, err error) {
	state, err := OneOf(name, value, "on", "off", "true", "false")
	return state == "on" || state == "true", err
}

func reading(option Option) Option {
	option.ReadsFiles = true
	return option
}

// automatic lets an option take the word "auto".
func automatic(option Option, reset func(*Settings)) Option {
	set := option.Set
	option.Set = func(s *Settings, value string) error {
		if strings.EqualFold(value, "auto") {
			reset(s)
			return nil
		}
		return set(s, value)
	}
	return option
}

// then adds what setting an option implies for the others.
func then(option Option, imply func(*Settings)) Option {
	set := option.Set
	option.Set = func(s *Settings, value string) error {
		err := set(s, value)
		imply(s)
		return err
	}
	return option
}
