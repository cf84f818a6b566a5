package cli

import (
	"fmt"
	"os"

	"golang.org/x/term"
)

// IsTerminal reports whether one of an Env's streams is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// terminalSize returns the size of standard output, or zeros unless it is a terminal that can move its cursor.
func (env Env) terminalSize() (columns, rows int) {
	file, ok := env.Stdout.(*os.File)
	if !ok || env.Getenv("TERM") == "dumb" {
		return 0, 0
	}
	columns, rows, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0, 0
	}
	return columns, rows
}

// The attributes of text on a terminal.
const (
	red   = "31"
	cyan  = "36"
	faint = "2"
)

func (env Env) takesColor(stream any) bool {
	return env.Getenv("NO_COLOR") == "" && env.Getenv("TERM") != "dumb" && IsTerminal(stream)
}

// paint returns text with an attribute, if the stream takes colour.
func (env Env) paint(stream any, attribute, text string) string {
	if !env.takesColor(stream) {
		return text
	}
	return "\x1b[" + attribute + "m" + text + "\x1b[0m"
}

// Notef prints a line of the program's own, set off from what scripts and games print.
func (h *Host) Notef(format string, args ...any) {
	h.Out.EndLine()
	fmt.Fprintln(h.Out, h.Env.paint(h.Env.Stdout, faint, fmt.Sprintf(format, args...)))
}

// Emphasize returns text in a colour of its own, if standard output takes colour.
func (h *Host) Emphasize(text string) string { return h.Env.paint(h.Env.Stdout, cyan, text) }
