package cli

import (
	"bufio"
	"io"
	"sync/atomic"
	"time"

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

	// OutlivesStops says that the command goes on after Ctrl-C or a limit, as a prompt does.
	OutlivesStops atomic.Bool

	lua     *luabind.Runtime
	serving bool // inside Serve
}

// Run calls do with a new Host, reports its error and returns the exit code.
func Run(env Env, command string, limits Limits, do func(h *Host) error) int {
	h, err := newHost(env, limits)
	if err != nil {
		return Fail(env, command, err)
	}
	defer h.Meter.Close()
	done := make(chan error, 1)
	go func() {
		err := Protect(func() error { return do(h) })
		done <- h.finish(err)
	}()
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
	h.In = bufio.NewReader(&input{host: h})
	h.Out = &Output{
		buffer:   bufio.NewWriterSize(env.Stdout, 32<<10),
		terminal: IsTerminal(env.Stdout),
		failed:   h.Meter.Interrupt,
	}
	h.Err = errorOutput{stdout: h.Out, stderr: env.Stderr, terminal: IsTerminal(env.Stderr)}
	return h, nil
}

// Capture returns a Host for runs that the user does not see. It shares h's
// limits and file policy, has a Lua state of its own, reads from in and prints
// to out. Call done to release it.
func (h *Host) Capture(in *bufio.Reader, out io.Writer) (quiet *Host, done func()) {
	quiet = &Host{Env: h.Env, In: in, Err: io.Discard, Meter: h.Meter, Files: h.Files}
	quiet.Out = &Output{buffer: bufio.NewWriter(out), failed: h.Meter.Interrupt}
	return quiet, quiet.closeLua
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
			stopped = nil
			overdue = time.After(grace)
		case <-overdue:
			if err := h.Meter.Err(); err != nil && !h.OutlivesStops.Load() {
				return err
			}
		}
	}
}

// finish closes what the command left open, and returns the error to report.
func (h *Host) finish(err error) error {
	h.closeLua()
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
			Ask:     h.askForScript,
			Display: luabind.Display{
				Size:     h.Env.terminalSize,
				Color:    h.Env.takesColor(h.Env.Stdout),
				Progress: IsTerminal(h.Env.Stderr),
				View:     h.View,
			},
		})
	}
	return h.lua
}

func (h *Host) closeLua() {
	if h.lua != nil {
		h.lua.Close()
	}
}

// Do makes a Go call on a world that may run Lua rules, handlers or wordings.
func (h *Host) Do(do func() error) error {
	if h.lua == nil {
		return do()
	}
	return h.lua.Do(do)
}
