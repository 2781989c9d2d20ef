package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"knnrank/compute"
)

// flags is the flags that every command takes.
type flags struct {
	given   map[string]string // the value of each setting that was named
	timings bool
}

// settingFlag records a setting's text, to be applied once all are known.
type settingFlag struct {
	option compute.Option
	given  map[string]string
}

func (f settingFlag) Set(value string) error {
	f.given[f.option.Name] = value
	return nil
}

func (f settingFlag) String() string {
	if value := f.option.Get(compute.Defaults()); value != "false" {
		return value
	}
	return ""
}

func (f settingFlag) Type() string {
	if f.option.Argument == "" {
		return "bool"
	}
	return f.option.Argument
}

func (f *flags) register(root *cobra.Command) {
	f.given = map[string]string{}
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(compute.OptionName(name))
	})
	set := root.PersistentFlags()
	for _, option := range compute.Options() {
		short := ""
		if len(option.Name) == 1 {
			short = option.Name
		}
		flag := set.VarPF(settingFlag{option, f.given}, option.Name, short, option.Help)
		if option.Argument == "" {
			flag.NoOptDefVal = "true"
		}
		offerChoices(root, flag, option.Choices)
	}
	set.BoolVar(&f.timings, "timings", false, "end standard error with the seconds each stage took, as JSON")
}

// offerChoices puts a flag's values into its help and its shell completion.
func offerChoices(command *cobra.Command, flag *pflag.Flag, choices []string) {
	if choices == nil {
		return
	}
	flag.Usage += ": " + strings.Join(choices, ", ")
	// This fails only for a flag that is unknown or has a completion already.
	_ = command.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// settings applies the flags in one fixed order, and refuses a pair where one undoes the other.
func (f *flags) settings(args []string) (compute.Settings, error) {
	s := compute.Defaults()
	if len(args) > 0 {
		if s.File = args[0]; s.File == "" {
			return s, usagef("the file name is empty")
		}
		for _, name := range []string{"dataset", "dims"} {
			if _, given := f.given[name]; given {
				return s, usagef("--%s is for built-in data, and cannot go with a file", name)
			}
		}
	}
	var applied []compute.Option
	for _, option := range compute.Options() {
		value, given := f.given[option.Name]
		if !given {
			continue
		}
		before := s
		if err := option.Set(&s, value); err != nil {
			return s, err
		}
		for _, earlier := range applied {
			if earlier.Get(s) != earlier.Get(before) {
				return s, usagef("--%s cannot go with --%s %s", option.Name, earlier.Name, f.given[earlier.Name])
			}
		}
		applied = append(applied, option)
	}
	return s, nil
}

// choiceFlag is a command's own flag with a fixed set of values. The first is the default.
type choiceFlag struct {
	value   string
	choices []string
}

func addChoiceFlag(command *cobra.Command, name, help string, choices ...string) *choiceFlag {
	choice := &choiceFlag{choices[0], choices}
	offerChoices(command, command.Flags().VarPF(choice, name, "", help), choices)
	return choice
}

func (c *choiceFlag) String() string { return c.value }
func (c *choiceFlag) Type() string   { return "NAME" }

func (c *choiceFlag) Set(value string) (err error) {
	c.value, err = compute.OneOf("it", value, c.choices...)
	return err
}
