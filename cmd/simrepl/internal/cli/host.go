package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"simrepl/luabind"
	"simrepl/luabind/sandbox"
	"simrepl/sim"
)

// A Host is one run of a command: its streams, limits and file policy, and a
// Lua state if it needs one. It belongs to the goroutine that runs the command.
type Host struct {
	Env         Env
	In          *bufio.Reader // a read ends on Ctrl-C or a timeout
	Out         *Output
	Err         io.Writer // flushes Out first
	Meter       *sandbox.Meter
	Files       *sandbox.Files
	Interactive bool // standard input is a terminal

	// EditLine, if not nil, supplies the lines of In. It is given the text that
	// is already on the terminal's line.
	EditLine func(shown string) (string, error)
	// Serve, if not nil, does other work until input is ready.
	Serve func(ready <-chan struct{}) error
	// Answered, if not nil, is told each answer to sim.ask.
	Answered func(answer string)
	// View, if not nil, serves sim.view. It must be set before the first call of Lua.
	View func(worlds []*sim.World) (address string, err error)

	lua           *luabind.Runtime
	waiting       bool // inside Serve
	outlivesStops atomic.Bool
}

// Run calls do with a new Host, reports its error and returns the exit code.
func Run(env Env, command string, limits Limits, do func(h *Host) error) int {
	h, err := newHost(env, limits)
	if err != nil {
		return Fail(env, command, err)
	}
	defer h.Meter.Close()
	done := make(chan error, 1)
	go func() { done <- h.finish(Protect(func() error { return do(h) })) }()
	return Fail(env, command, h.supervise(done))
}

func newHost(env Env, limits Limits) (*Host, error) {
	h := &Host{Env: env, Interactive: IsTerminal(env.Stdin)}
	var err error
	h.Files, err = sandbox.NewFiles(sandbox.FileOptions{Dir: env.Dir, Overwrite: limits.Overwrite, Confirm: h.confirm})
	if err != nil {
		return nil, err
	}
	for _, dir := range limits.Allow {
		if err := h.Files.AllowDir(dir); err != nil {
			return nil, Usagef("--allow %w", err)
		}
	}
	h.Meter = sandbox.NewMeter(limits.Limits)
	h.Out = &Output{buffer: bufio.NewWriterSize(env.Stdout, 32<<10), terminal: IsTerminal(env.Stdout), failed: h.Meter.Interrupt}
	h.Err = errorOutput{h.Out, env.Stderr, IsTerminal(env.Stderr)}
	h.In = bufio.NewReader(&input{h: h})
	return h, nil
}

// supervise passes Ctrl-C to the meter until the command is done. It gives up
// on a stopped command that is stuck in the operating system, as one is that
// opens a named pipe or writes to a full one.
func (h *Host) supervise(done <-chan error) error {
	const grace = 600 * time.Millisecond
	stopped := h.Meter.Stopped()
	var overdue <-chan time.Time
	for {
		select {
		case err := <-done:
			return err
		case <-h.Env.Interrupts:
			h.Meter.Interrupt()
		case <-stopped:
			stopped, overdue = nil, time.After(grace)
		case <-overdue:
			if err := h.Meter.Err(); err != nil && !h.outlivesStops.Load() {
				return err
			}
		}
	}
}

// OutliveStops says that the command goes on after Ctrl-C or a limit, as a prompt does.
func (h *Host) OutliveStops() { h.outlivesStops.Store(true) }

// finish closes what the command left open, and returns the error to report.
func (h *Host) finish(err error) error {
	if h.lua != nil {
		h.lua.Close()
	}
	if err != nil && IsTerminal(h.Env.Stderr) {
		h.Out.EndLine()
	}
	if failed := h.Out.Flush(); failed != nil {
		return failed
	}
	return err
}

// Lua returns the Lua state, which is made on first use.
func (h *Host) Lua() *luabind.Runtime {
	if h.lua == nil {
		h.lua = luabind.New(luabind.Options{
			Options: sandbox.Options{Stdin: h.In, Stdout: h.Out, Stderr: h.Err, Meter: h.Meter, Files: h.Files},
			Games:   h.Env.Games,
			Display: luabind.Display{Size: h.terminalSize, Color: h.Colour(), Progress: IsTerminal(h.Env.Stderr), View: h.View},
			Ask: func(prompt string) (string, error) {
				answer, err := h.Ask(h.Out, prompt)
				if err == nil && h.Answered != nil {
					h.Answered(answer)
				}
				return answer, err
			},
		})
	}
	return h.lua
}

// terminalSize returns the columns and rows of standard output, or zeros unless it is a terminal that can move its cursor.
func (h *Host) terminalSize() (columns, rows int) {
	if file, ok := h.Env.Stdout.(*os.File); ok && h.Env.Getenv("TERM") != "dumb" {
		if columns, rows, err := term.GetSize(int(file.Fd())); err == nil {
			return columns, rows
		}
	}
	return 0, 0
}

// Do makes a Go call on a world that may run Lua rules, handlers or wordings.
func (h *Host) Do(do func() error) error {
	if h.lua == nil {
		return do()
	}
	return h.lua.Do(do)
}

// Ask writes a prompt to out and reads the answer, which it echoes unless a terminal has.
// The name of a file may be quoted, or start with ~, as in a shell.
func (h *Host) Ask(out io.Writer, prompt string) (string, error) {
	answer, err := luabind.AskLine(h.In, out, prompt, !h.Interactive)
	return h.meantFile(answer), err
}

// confirm asks at the terminal whether to replace a file.
func (h *Host) confirm(path string) bool {
	if !h.Interactive || !IsTerminal(h.Env.Stderr) {
		return false
	}
	h.Out.EndLine()
	answer, err := h.Ask(h.Err, fmt.Sprintf("%q already exists. Replace it? [y/N] ", path))
	return err == nil && (strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes"))
}

// Colour reports whether standard output may be coloured.
func (h *Host) Colour() bool { return h.Env.colours(h.Env.Stdout) }

// Report tells the user of an error that does not end the command.
func (h *Host) Report(err error) {
	h.Out.EndLine()
	h.Env.writeError(h.Err, "", err)
}

// Notef prints a line of the program's own, set off from what scripts and games print.
func (h *Host) Notef(format string, args ...any) {
	h.Out.EndLine()
	fmt.Fprintln(h.Out, paint(h.Colour(), faint, fmt.Sprintf(format, args...)))
}

// Emphasize returns text in a colour of its own, if standard output may be coloured.
func (h *Host) Emphasize(text string) string { return paint(h.Colour(), cyan, text) }
