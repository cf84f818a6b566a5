// Package cli is what every simrepl command shares: its surroundings, flags,
// limits, streams, messages and exit codes.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"simrepl/scripts"
	"simrepl/sim/words"
)

// Version is the program's name and version.
const Version = "simrepl 0.1.0"

// Env is all that a run of the program knows of its surroundings.
type Env struct {
	Args           []string // with the program's name first
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(name string) string
	Dir            string           // the working folder; "" is the process's
	Interrupts     <-chan os.Signal // Ctrl-C; may be nil
	Games          scripts.Games    // at least one; the prompt starts with the first
}

// A Command is one form of the command line, such as "simrepl birds".
type Command struct {
	Name    string
	Args    string        // what follows the name in its usage line
	Summary string        // one line, for the list of commands
	Details func() string // the rest of its --help

	// Setup declares the command's own flags, and returns what runs it with the
	// other arguments. The limits and --help are declared for it.
	Setup func(flags *pflag.FlagSet) func(h *Host, args []string) error
}

// Run parses the arguments that follow c's name, runs it and returns the exit
// code. The limits are those that were given before the name.
func (c *Command) Run(env Env, limits Limits, args []string) int {
	flags := NewFlags()
	run := c.Setup(flags)
	limits.Declare(flags)
	err := Parse(flags, args)
	if errors.Is(err, pflag.ErrHelp) {
		fmt.Fprint(env.Stdout, c.help())
		return 0
	}
	if err != nil {
		return Fail(env, c.Name, err)
	}
	return Run(env, c.Name, limits, func(h *Host) error { return run(h, flags.Args()) })
}

func (c *Command) help() string {
	flags := NewFlags()
	c.Setup(flags)
	summary := words.Wrap("", words.Capitalize(c.Summary)+".", helpWidth)
	return fmt.Sprintf("Usage: simrepl %s %s\n\n%s\n\nFlags:\n%s\n%s\n%s",
		c.Name, c.Args, summary, FlagHelp(flags), c.Details(), LimitHelp())
}
