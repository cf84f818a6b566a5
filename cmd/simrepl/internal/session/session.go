// Package session runs a user's scripts and entries, and keeps the journal from
// which :save writes a script that brings their state back.
//
// One goroutine, the one that calls New, owns Lua and the worlds. Others, such
// as a file watcher or a browser page, send it requests through Do, which it
// serves whenever it waits. All other methods belong to the owner.
package session

import (
	"context"
	"errors"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/luabind"
	"simrepl/sim"
)

// A Session is a Lua state with its journal.
type Session struct {
	*cli.Host

	// Served, if not nil, is called after each request.
	Served func()
	// Changed, if not nil, is called after the user's code has run or a world was loaded.
	Changed func()

	requests chan func()
	closed   chan struct{}
	held     bool
	locals   locals
	journal  journal
}

// New returns a Session on the host's Lua state. Close it when the command ends.
func New(h *cli.Host) *Session {
	s := &Session{Host: h, requests: make(chan func()), closed: make(chan struct{})}
	h.Answered = func(answer string) { s.journal.heard = append(s.journal.heard, answer) }
	return s
}

// Close refuses all further requests.
func (s *Session) Close() { close(s.closed) }

// Closed returns a channel that Close closes.
func (s *Session) Closed() <-chan struct{} { return s.closed }

// ErrClosed is the error of a request to a Session that has ended.
var ErrClosed = errors.New("simrepl has ended")

// Do has the owner call do, and returns its error. Any goroutine but the owner
// may call it. It gives up if ctx ends before the owner is free. Do may step
// worlds whose rules are in Lua.
func (s *Session) Do(ctx context.Context, do func(r *luabind.Runtime) error) error {
	result := make(chan error, 1)
	request := func() {
		result <- cli.Protect(func() error { return s.Lua().Do(func() error { return do(s.Lua()) }) })
	}
	select {
	case s.requests <- request:
		return <-result
	case <-ctx.Done():
		return ctx.Err()
	case <-s.closed:
		return ErrClosed
	}
}

// ServeUntil serves requests, each with fresh limits, until ready is closed or
// Ctrl-C comes between two of them. It is how a prompt waits.
func (s *Session) ServeUntil(ready <-chan struct{}) error {
	for {
		s.Meter.Idle()
		select {
		case <-ready:
			return nil
		case <-s.Meter.Stopped():
			return s.Meter.Err()
		case request := <-s.requests:
			s.Meter.Reset()
			if err := s.serve(request); err != nil {
				return err
			}
			s.Meter.Reset()
		}
	}
}

func (s *Session) serve(request func()) error {
	if request(); s.Served != nil {
		s.Served()
	}
	return s.Out.Flush()
}

func (s *Session) changed() {
	if s.Changed != nil {
		s.Changed()
	}
}

// Hold makes Linger wait. It is for a script that has opened a view.
func (s *Session) Hold() { s.held = true }

// Linger ends a script. After Hold it serves requests until Ctrl-C or a limit,
// and returns that *sandbox.Stop; otherwise it returns nil at once.
func (s *Session) Linger() error {
	if s.held && cli.IsTerminal(s.Env.Stdout) {
		s.Notef("Serving the page; Ctrl-C ends it.")
	}
	err := s.Out.Flush()
	for s.held && err == nil {
		select {
		case <-s.Meter.Stopped():
			err = s.Meter.Err()
		case request := <-s.requests:
			err = s.serve(request)
		}
	}
	return err
}

// World returns the world in a global, if it holds one.
func (s *Session) World(global string) (*sim.World, bool) {
	return s.Lua().World(s.Lua().L.G.Global.RawGetString(global))
}

// NameOf returns a Lua expression for w, such as "w" or "runs[2]", or "" if the
// user's variables do not lead to it.
func (s *Session) NameOf(w *sim.World) string {
	found, _ := s.survey().find(w)
	return found.name
}
