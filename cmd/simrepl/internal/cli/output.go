package cli

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"sync"

	"golang.org/x/term"

	"simrepl/luabind/sandbox/files"
)

// Output is standard output. It is buffered unless it is a terminal, and is
// safe for concurrent use, since the sandbox reads input, which flushes it, in the background.
type Output struct {
	host     *Host
	mu       sync.Mutex
	buffer   *bufio.Writer
	terminal bool
	lastLine []byte // what a terminal shows left of the cursor
}

// Write implements io.Writer. Once it has failed it always fails.
func (o *Output) Write(text []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	n, err := o.buffer.Write(text)
	if o.terminal && err == nil {
		o.willShow(text)
		err = o.buffer.Flush()
	}
	return n, o.check(err)
}

// willShow notes that text is about to appear on the terminal.
func (o *Output) willShow(text []byte) {
	const longestLine = 1024
	if o.host.Editor != nil {
		o.host.Editor.Hide()
	}
	if end := bytes.LastIndexAny(text, "\r\n"); end >= 0 {
		o.lastLine = o.lastLine[:0]
		text = text[end+1:]
	}
	room := longestLine - len(o.lastLine)
	o.lastLine = append(o.lastLine, text[:min(len(text), room)]...)
}

// Flush writes what is buffered.
func (o *Output) Flush() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.check(o.buffer.Flush())
}

func (o *Output) check(err error) error {
	if err == nil {
		return nil
	}
	o.host.Meter.Interrupt()
	return files.Describe("standard output", err)
}

// takeLastLine returns the terminal's unfinished line, which the user is about to end.
func (o *Output) takeLastLine() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	line := string(o.lastLine)
	o.lastLine = o.lastLine[:0]
	return line
}

// EndLine starts a new line if the terminal's cursor is not at the start of one.
func (o *Output) EndLine() {
	if o.takeLastLine() != "" {
		fmt.Fprintln(o)
	}
}

// errorOutput is standard error, kept in order with standard output.
type errorOutput struct {
	stdout   *Output
	terminal bool
}

func (e errorOutput) Write(text []byte) (int, error) {
	e.stdout.mu.Lock()
	defer e.stdout.mu.Unlock()
	_ = e.stdout.buffer.Flush() // the failure is kept, and reported when the command ends
	if e.terminal && e.stdout.terminal {
		e.stdout.willShow(text)
	}
	return e.stdout.host.Env.Stderr.Write(text)
}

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
	columns, rows, _ = term.GetSize(int(file.Fd())) // zeros if it fails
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
