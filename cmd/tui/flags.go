package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"knnrank/compute"
	"knnrank/model"
	"knnrank/themes"
)

// flags is the flags that every command takes.
type flags struct {
	given   map[string]string // the value of each setting that was named
	timings bool
}

// recordedFlag keeps a flag's text, to be applied once all are known.
type recordedFlag struct {
	name, argument, initial string
	given                   map[string]string
}

func (f recordedFlag) Set(value string) error {
	f.given[f.name] = value
	return nil
}

func (f recordedFlag) String() string { return f.initial }
func (f recordedFlag) Type() string   { return cmp.Or(f.argument, "bool") }

func (f recordedFlag) addTo(command *cobra.Command, set *pflag.FlagSet, help string, choices []string) {
	short := ""
	if len(f.name) == 1 {
		short = f.name
	}
	flag := set.VarPF(f, f.name, short, help)
	if f.argument == "" {
		flag.NoOptDefVal, flag.DefValue = "true", ""
	}
	offerChoices(command, flag, choices)
}

func (f *flags) register(root *cobra.Command) {
	f.given = map[string]string{}
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(compute.OptionName(name))
	})
	set := root.PersistentFlags()
	for _, o := range compute.Options() {
		recordedFlag{o.Name, o.Argument, o.Get(compute.Defaults()), f.given}.addTo(root, set, o.Help, o.Choices)
	}
	for _, o := range themes.Options() {
		flag := recordedFlag{name: o.Name, given: f.given}
		if o.Choices != nil {
			flag.argument = "NAME"
		}
		flag.addTo(root, set, o.Help, o.Choices)
	}
	set.BoolVar(&f.timings, "timings", false, "end standard error with the seconds each stage took, as JSON")
}

// addViewFlags returns the map that the values given will be in.
func addViewFlags(command *cobra.Command) map[string]string {
	given := map[string]string{}
	for _, o := range model.ViewOptions() {
		recordedFlag{name: o.Name, argument: o.Argument, given: given}.addTo(command, command.Flags(), o.Help, o.Choices)
	}
	return given
}

// look applies the flags to what suits a terminal.
func (f *flags) look(terminal themes.Environment) (themes.Look, error) {
	look := terminal.Look()
	for _, option := range themes.Options() {
		if value, given := f.given[option.Name]; given {
			if err := option.Set(&look, value); err != nil {
				return look, err
			}
		}
	}
	return look, nil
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
			return s, compute.Usagef("the file name is empty")
		}
		for _, name := range []string{"dataset", "dims"} {
			if _, given := f.given[name]; given {
				return s, compute.Usagef("--%s is for built-in data, and cannot go with a file", name)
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
				return s, compute.Usagef("--%s cannot go with --%s %s", option.Name, earlier.Name, f.given[earlier.Name])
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
