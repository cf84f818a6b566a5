// Package cli is what every simrepl command shares: its surroundings, flags,
// limits, streams, messages and exit codes.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"simrepl/scripts"
	"simrepl/sim/spell"
	"simrepl/sim/words"
)

// Env is all that a run of the program knows of its surroundings.
type Env struct {
	Args           []string // with the program's name first
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(name string) string
	Dir            string           // the working folder; "" is the process's
	Interrupts     <-chan os.Signal // Ctrl-C; may be nil
	Games          scripts.Games    // the first is the one that the prompt starts with
}

// A Command is one form of the command line, such as "simrepl birds".
type Command struct {
	Name    string
	Args    string        // what follows the name in its usage line
	Summary string        // one line, for the list of commands
	Details func() string // the rest of its --help; may be nil

	// Setup declares the command's own flags, and returns what runs it with the
	// other arguments. The limits and --help are declared for it.
	Setup func(flags *pflag.FlagSet) func(h *Host, args []string) error
}

// Run parses the arguments that follow c's name, runs it and returns the exit
// code. The limits are those that were given before the name.
func (c *Command) Run(env Env, limits Limits, args []string) int {
	flags := NewFlags()
	run := c.Setup(flags)
	own := FlagHelp(flags)
	limits.Declare(flags)
	err := Parse(flags, args)
	if errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintf(env.Stdout, "Usage: simrepl %s %s\n\n%s\nFlags:\n%s\n", c.Name, c.Args, fill("", words.Capitalize(c.Summary)+"."), own)
		if c.Details != nil {
			fmt.Fprintln(env.Stdout, c.Details())
		}
		fmt.Fprint(env.Stdout, LimitHelp())
		return 0
	} else if err != nil {
		return Fail(env, c.Name, err)
	}
	return Run(env, c.Name, limits, func(h *Host) error { return run(h, flags.Args()) })
}

// NewFlags returns an empty set of flags that prints nothing by itself.
func NewFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("simrepl", pflag.ContinueOnError)
	flags.SortFlags, flags.Usage = false, func() {}
	flags.SetOutput(io.Discard)
	return flags
}

// FlagHelp lists flags with their meanings.
func FlagHelp(flags *pflag.FlagSet) string {
	var rows [][2]string
	flags.VisitAll(func(f *pflag.Flag) {
		name := "--" + f.Name
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		value, meaning := pflag.UnquoteUsage(f)
		rows = append(rows, [2]string{strings.TrimSpace(name + " " + value), meaning})
	})
	return Columns(rows)
}

// fill wraps text for --help, and ends it with a newline.
func fill(head, text string) string { return words.Wrap(head, text, 79) + "\n" }

// Columns lays out names and their meanings, indented, within 80 columns.
func Columns(rows [][2]string) string {
	margin := 0
	for _, row := range rows {
		margin = max(margin, len(row[0])+3)
	}
	var text strings.Builder
	for _, row := range rows {
		text.WriteString(fill(fmt.Sprintf("  %-*s", margin-1, row[0]), row[1]))
	}
	return text.String()
}

// Parse parses args. Its error is pflag.ErrHelp or a usage error.
func Parse(flags *pflag.FlagSet, args []string) error {
	var (
		unknown *pflag.NotExistError
		missing *pflag.ValueRequiredError
		invalid *pflag.InvalidValueError
	)
	switch err := flags.Parse(args); {
	case err == nil || errors.Is(err, pflag.ErrHelp):
		return err
	case errors.As(err, &unknown):
		typed := "--" + unknown.GetSpecifiedName()
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			typed = "-" + letters
		}
		return Usagef("unknown flag %s%s", typed, flagHint(flags, typed))
	case errors.As(err, &missing):
		value, _ := pflag.UnquoteUsage(missing.GetFlag())
		dashes := "--"
		if missing.GetSpecifiedShortnames() != "" {
			dashes = "-"
		}
		return Usagef("%s%s needs a value: %[1]s%[2]s %s", dashes, missing.GetSpecifiedName(), value)
	case errors.As(err, &invalid):
		cause := invalid.Unwrap().Error()
		if invalid.GetFlag().Value.Type() == "bool" {
			cause = "this flag takes no value"
		}
		return Usagef("--%s %s: %s", invalid.GetFlag().Name, invalid.GetValue(), cause)
	default:
		return Usagef("%v", err)
	}
}

func flagHint(flags *pflag.FlagSet, typed string) string {
	names := []string{"--help"}
	flags.VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	if near := spell.Nearest(typed, names); near != "" && len(typed) > 2 {
		return " (did you mean " + near + "?)"
	}
	return ""
}
