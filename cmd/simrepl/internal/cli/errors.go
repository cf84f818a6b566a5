package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"

	"simrepl/luabind/sandbox"
	"simrepl/sim"
)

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
