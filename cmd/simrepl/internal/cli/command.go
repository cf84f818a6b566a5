// Package cli is what every simrepl command shares: its surroundings, flags,
// limits, streams, messages, exit codes and Lua state.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"simrepl/luabind/sandbox"
	"simrepl/scripts"
	"simrepl/sim"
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

// The exit codes, beside those of sandbox.Stop.
const (
	exitFailed     = 1
	exitUsage      = 2
	exitClosedPipe = 141 // as if killed by SIGPIPE
)

// ErrFailed ends a command with exit code 1 and no further message.
var ErrFailed error = &sandbox.Exit{Code: exitFailed}

// IsExit reports whether err is that of os.exit.
func IsExit(err error) bool { return errors.As(err, new(*sandbox.Exit)) }

// IsStop reports whether err is that of Ctrl-C or a limit.
func IsStop(err error) bool { return errors.As(err, new(*sandbox.Stop)) }

type usageError struct{ error }

// Usagef returns the error of a wrong command line, whose exit code is 2.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Fail reports the error that ends a command, if it needs a message, and
// returns its exit code. The command's name is "" for the top level.
func Fail(env Env, command string, err error) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[*sandbox.Exit](err); ok {
		return exit.Code
	}
	if errors.Is(err, syscall.EPIPE) {
		return exitClosedPipe
	}
	env.writeError(env.Stderr, "simrepl: ", err)
	if errors.As(err, new(usageError)) {
		fmt.Fprintf(env.Stderr, "Try '%s --help'.\n", strings.TrimSpace("simrepl "+command))
		return exitUsage
	}
	if stop, ok := errors.AsType[*sandbox.Stop](err); ok {
		return stop.ExitCode()
	}
	return exitFailed
}

// Report tells the user of an error that does not end the command.
func (h *Host) Report(err error) {
	h.Out.EndLine()
	h.Env.writeError(h.Err, "", err)
}

// writeError writes to out, which leads to standard error.
func (env Env) writeError(out io.Writer, prefix string, err error) {
	stop, stopped := errors.AsType[*sandbox.Stop](err)
	if stopped && stop.Reason == sandbox.Interrupted && IsTerminal(env.Stderr) {
		fmt.Fprintln(out) // after the ^C that the terminal echoed
	}
	headline, rest, _ := strings.Cut(prefix+Describe(err)+"\n", "\n")
	fmt.Fprint(out, env.paint(env.Stderr, red, headline), "\n", rest)
}

// Describe returns all that users are told of err, with no final newline. For nil that is "".
func Describe(err error) string {
	if err == nil {
		return ""
	}
	inLua, ok := errors.AsType[*sandbox.Error](err)
	if !ok {
		return err.Error()
	}
	report := inLua.Report()
	if step, ok := errors.AsType[*sim.StepError](err); ok && !strings.Contains(report, step.Context()) {
		report += "\n" + step.Context()
	}
	return report
}

// Protect calls do, and turns a panic into an error, so that users see no Go trace.
func Protect(do func() error) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("internal error, which is a fault in simrepl: %v", thrown)
		}
	}()
	return do()
}
