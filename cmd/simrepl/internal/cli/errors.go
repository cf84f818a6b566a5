package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"golang.org/x/term"

	"simrepl/luabind/sandbox"
	"simrepl/sim"
)

// The exit codes, beside those of sandbox.Stop.
const (
	exitFailed     = 1
	exitUsage      = 2
	exitClosedPipe = 141 // as if killed by SIGPIPE
)

type usageError struct{ error }

// Usagef returns the error of a wrong command line, whose exit code is 2.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

type hintedError struct {
	error
	hint string
}

func (e hintedError) Unwrap() error { return e.error }

// Hinted returns err with a line of advice for Describe, unless that is "".
func Hinted(err error, hint string) error {
	if hint == "" {
		return err
	}
	return hintedError{err, hint}
}

// ErrFailed ends a command with exit code 1 and no further message.
var ErrFailed error = &sandbox.Exit{Code: exitFailed}

// Fail reports the error that ends a command, if it needs a message, and
// returns its exit code. The command's name is "" for the top level.
func Fail(env Env, command string, err error) int {
	var (
		exit *sandbox.Exit
		stop *sandbox.Stop
	)
	switch {
	case err == nil:
		return 0
	case errors.As(err, &exit):
		return exit.Code
	case errors.Is(err, syscall.EPIPE):
		return exitClosedPipe
	}
	env.writeError(env.Stderr, "simrepl: ", err)
	switch {
	case errors.As(err, new(usageError)):
		fmt.Fprintf(env.Stderr, "Try '%s --help'.\n", strings.TrimSpace("simrepl "+command))
		return exitUsage
	case errors.As(err, &stop):
		return stop.ExitCode()
	}
	return exitFailed
}

// Describe returns all that users are told of err, with no final newline.
func Describe(err error) string {
	var (
		script *sandbox.Error
		step   *sim.StepError
		hinted hintedError
	)
	if errors.As(err, &hinted) {
		return Describe(hinted.error) + "\nhint: " + hinted.hint
	}
	if !errors.As(err, &script) {
		return err.Error()
	}
	report := script.Report()
	if errors.As(err, &step) && !strings.Contains(report, step.Context()) {
		report += "\n" + step.Context()
	}
	return report
}

// writeError writes to out, which leads to standard error.
func (env Env) writeError(out io.Writer, prefix string, err error) {
	var stop *sandbox.Stop
	if errors.As(err, &stop) && stop.Reason == sandbox.Interrupted && IsTerminal(env.Stderr) {
		fmt.Fprintln(out) // after the ^C that the terminal echoed
	}
	headline, rest, _ := strings.Cut(prefix+Describe(err)+"\n", "\n")
	fmt.Fprint(out, paint(env.colours(env.Stderr), red, headline), "\n", rest)
}

// Terminal attributes.
const (
	red   = "31"
	cyan  = "36"
	faint = "2"
)

func paint(colour bool, attribute, text string) string {
	if !colour {
		return text
	}
	return "\x1b[" + attribute + "m" + text + "\x1b[0m"
}

func (env Env) colours(stream any) bool {
	return env.Getenv("NO_COLOR") == "" && env.Getenv("TERM") != "dumb" && IsTerminal(stream)
}

// IsTerminal reports whether one of an Env's streams is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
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
