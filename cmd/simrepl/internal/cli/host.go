package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"simrepl/cmd/simrepl/internal/cli/editor"
	"simrepl/luabind"
	"simrepl/luabind/journal"
	"simrepl/luabind/sandbox"
	"simrepl/luabind/sandbox/files"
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
	Interactive bool            // standard input is a terminal
	Context     context.Context // ends with the command

	// Prompts says that the prompt is open or will be. Only then do scripts and worlds go in the journal.
	Prompts bool
	// AwaitsEntry says that the prompt is reading an entry, so that Wait serves requests.
	AwaitsEntry bool
	// OutlivesStops says that the command goes on after Ctrl-C or a limit, as a prompt does.
	OutlivesStops atomic.Bool
	// Editor, if not nil, supplies the lines of In. Output makes way for its line.
	Editor *editor.Editor

	// View, if not nil, serves sim.view. It must be set before the first call of Lua.
	View func(worlds []*sim.World) (address string, err error)
	// RefreshPage is not nil once there is a page. Call it after the user's code has run.
	RefreshPage func()

	lua      *luabind.Runtime
	journal  *journal.Journal
	requests chan func()
	serving  bool // inside a request
}

// Run calls do with a new Host, reports its error and returns the exit code.
func Run(env Env, command string, limits Limits, do func(h *Host) error) int {
	ctx, end := context.WithCancel(context.Background())
	defer end()
	h := &Host{Env: env, Interactive: IsTerminal(env.Stdin), Context: ctx, requests: make(chan func())}
	h.Meter = sandbox.NewMeter(limits.Limits)
	defer h.Meter.Close()
	h.In = bufio.NewReader(&input{host: h})
	h.Out = &Output{host: h, buffer: bufio.NewWriterSize(env.Stdout, 32<<10), terminal: IsTerminal(env.Stdout)}
	h.Err = errorOutput{stdout: h.Out, terminal: IsTerminal(env.Stderr)}
	if err := h.limitFiles(limits); err != nil {
		return Fail(env, command, err)
	}
	done := make(chan error, 1)
	go func() {
		err := Protect(func() error { return do(h) })
		done <- h.finish(err)
	}()
	return Fail(env, command, h.supervise(done))
}

func (h *Host) limitFiles(limits Limits) (err error) {
	options := sandbox.FileOptions{Dir: h.Env.Dir, Overwrite: limits.Overwrite, Confirm: h.confirm}
	h.Files, err = sandbox.NewFiles(options)
	if err != nil {
		return err
	}
	for _, dir := range limits.Allow {
		if err := h.Files.AllowDir(dir); err != nil {
			return Usagef("--allow %w", err)
		}
	}
	return nil
}

// Capture returns a Host for runs that the user does not see. It shares h's
// limits and file policy, has a Lua state of its own, has no input and prints
// to out. Call done to release it.
func (h *Host) Capture(out io.Writer) (quiet *Host, done func()) {
	in := bufio.NewReader(strings.NewReader(""))
	quiet = &Host{Env: h.Env, In: in, Err: io.Discard, Meter: h.Meter, Files: h.Files}
	quiet.Out = &Output{host: quiet, buffer: bufio.NewWriter(out)}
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
	return cmp.Or(h.Out.Flush(), err)
}

// Open opens a file that the user named, which scripts may then read too.
func (h *Host) Open(path string) (io.ReadCloser, error) {
	h.Files.Grant(path)
	return h.Files.Open(path)
}

// OpenScript reads a Lua file that the user named, and lets scripts read its folder.
func (h *Host) OpenScript(path string) (luabind.Script, error) {
	file, err := h.Open(path)
	if err != nil {
		return luabind.Script{}, err
	}
	defer file.Close()
	h.Files.AllowReading(filepath.Dir(path))
	return ReadScript(file, path)
}

// ReadScript reads Lua source, or refuses it as soon as it is too long.
func ReadScript(from io.Reader, name string) (luabind.Script, error) {
	source, err := io.ReadAll(io.LimitReader(from, sandbox.MaxSource+1))
	if err != nil && !IsStop(err) {
		err = files.Describe(name, err)
	} else if len(source) > sandbox.MaxSource {
		err = fmt.Errorf("%s: Lua source is limited to %d MiB", name, sandbox.MaxSource>>20)
	}
	return luabind.Script{Name: name, Source: string(source)}, err
}
