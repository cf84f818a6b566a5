package cli

import (
	"context"
	"errors"

	lua "github.com/yuin/gopher-lua"

	"simrepl/luabind"
	"simrepl/luabind/journal"
	"simrepl/luabind/sandbox"
	"simrepl/sim"
)

// The prompt, the file watcher and the live page share one Lua state. The
// command's goroutine owns it and the worlds. The others send it requests,
// which it serves while it waits for an entry, or lingers after a script.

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
		h.journal = journal.New(h.lua)
	}
	return h.lua
}

func (h *Host) closeLua() {
	if h.lua != nil {
		h.lua.Close()
	}
}

// Journal returns the journal of the Lua state.
func (h *Host) Journal() *journal.Journal {
	h.Lua()
	return h.journal
}

// Do makes a Go call on a world that may run Lua rules, handlers or wordings.
func (h *Host) Do(do func() error) error {
	if h.lua == nil {
		return do()
	}
	return h.lua.Do(do)
}

// Global returns the value of a global.
func (h *Host) Global(name string) lua.LValue { return h.Lua().L.G.Global.RawGetString(name) }

// World returns the world in a global, if it holds one.
func (h *Host) World(global string) (*sim.World, bool) { return h.Lua().World(h.Global(global)) }

// Begin puts in w a world that was just loaded from the paths.
func (h *Host) Begin(w *sim.World, paths []string) {
	h.Lua().L.G.Global.RawSetString("w", h.Lua().Wrap(w))
	if h.Prompts {
		h.journal.RecordWorld(w, paths)
	}
}

// RunScript runs a script and returns its results.
func (h *Host) RunScript(script luabind.Script, args journal.Arguments) ([]lua.LValue, error) {
	return h.Journal().Run(script, args, h.Prompts)
}

// ErrClosed is the error of a request to a command that has ended.
var ErrClosed = errors.New("simrepl has ended")

// Request has the owner do some work, which may step worlds whose rules are in
// Lua, and waits for it. Any goroutine but the owner may call it. It gives up
// if ctx ends before the owner is free.
func (h *Host) Request(ctx context.Context, work func()) error {
	inLua := func() error {
		return h.Lua().Do(func() error {
			work()
			return nil
		})
	}
	result := make(chan error, 1)
	select {
	case h.requests <- func() { result <- Protect(inLua) }:
		return <-result
	case <-ctx.Done():
		return ctx.Err()
	case <-h.Context.Done():
		return ErrClosed
	}
}

// Wait waits until ready is closed, or returns the *sandbox.Stop of Ctrl-C or a limit.
func (h *Host) Wait(ready <-chan struct{}) error {
	if h.AwaitsEntry {
		return h.serveUntil(ready, h.requests)
	}
	return h.serveUntil(ready, nil)
}

// Linger serves the page of a script that has ended, until Ctrl-C or a limit.
func (h *Host) Linger() error {
	if IsTerminal(h.Env.Stdout) {
		h.Notef("Serving the page; Ctrl-C ends it.")
	}
	if err := h.Out.Flush(); err != nil {
		return err
	}
	return h.serveUntil(nil, h.requests)
}

func (h *Host) serveUntil(ready <-chan struct{}, requests <-chan func()) error {
	for {
		if h.AwaitsEntry {
			h.Meter.Idle()
		}
		select {
		case <-ready:
			return nil
		case <-h.Meter.Stopped():
			return h.Meter.Err()
		case request := <-requests:
			if err := h.serve(request); err != nil {
				return err
			}
		}
	}
}

func (h *Host) serve(request func()) error {
	if h.AwaitsEntry { // a request then has limits of its own, as an entry does
		h.Meter.Reset()
		defer h.Meter.Reset()
	}
	h.serving = true
	request()
	h.serving = false
	if h.Editor != nil {
		h.Out.EndLine()
		h.Editor.Show()
	}
	return h.Out.Flush()
}

// Changed tells the page, if there is one, that the user's code has run.
func (h *Host) Changed() {
	if h.RefreshPage != nil {
		h.RefreshPage()
	}
}
