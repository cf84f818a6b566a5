package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"simrepl/sim/spell"
	"simrepl/sim/words"
)

// NewFlags returns an empty set of flags that prints nothing by itself.
func NewFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("simrepl", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() {}
	flags.SetOutput(io.Discard)
	return flags
}

// Parse parses args. Its error is pflag.ErrHelp or a usage error.
func Parse(flags *pflag.FlagSet, args []string) error {
	err := flags.Parse(args)
	if err == nil || errors.Is(err, pflag.ErrHelp) {
		return err
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		typed := "--" + unknown.GetSpecifiedName()
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			typed = "-" + letters
		}
		return Usagef("unknown flag %s%s", typed, flagHint(flags, typed))
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		typed := "--" + missing.GetSpecifiedName()
		if missing.GetSpecifiedShortnames() != "" {
			typed = "-" + missing.GetSpecifiedName()
		}
		value, _ := pflag.UnquoteUsage(missing.GetFlag())
		return Usagef("%s needs a value: %s %s", typed, typed, value)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		cause := invalid.Unwrap().Error()
		if invalid.GetFlag().Value.Type() == "bool" {
			cause = "this flag takes no value"
		}
		return Usagef("--%s %s: %s", invalid.GetFlag().Name, invalid.GetValue(), cause)
	}
	return usageError{err}
}

func flagHint(flags *pflag.FlagSet, typed string) string {
	names := []string{"--help"}
	flags.VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	if near := spell.Nearest(typed, names); near != "" && len(typed) > 2 {
		return " (did you mean " + near + "?)"
	}
	return ""
}

// FlagHelp lists flags with their meanings.
func FlagHelp(flags *pflag.FlagSet) string {
	var list Glossary
	flags.VisitAll(func(f *pflag.Flag) {
		name := "--" + f.Name
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		value, meaning := pflag.UnquoteUsage(f)
		list.Add(strings.TrimSpace(name+" "+value), meaning)
	})
	return list.String()
}

const helpWidth = 79

// A Glossary is a list of names and their meanings, for help.
type Glossary struct{ names, meanings []string }

func (g *Glossary) Add(name, meaning string) {
	g.names = append(g.names, name)
	g.meanings = append(g.meanings, meaning)
}

// String lays out g in two indented columns.
func (g Glossary) String() string {
	widest := 0
	for _, name := range g.names {
		widest = max(widest, len(name))
	}
	var text strings.Builder
	for i, name := range g.names {
		fmt.Fprintln(&text, words.Wrap(fmt.Sprintf("  %-*s  ", widest, name), g.meanings[i], helpWidth))
	}
	return text.String()
}
