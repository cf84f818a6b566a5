// Package session joins a command's Host to a journal, and shares its Lua state
// between the prompt, the file watcher and the live page.
//
// One goroutine, the one that calls New, owns Lua and the worlds. The others
// send it requests through Do, which it serves whenever it waits. All other
// methods but Context belong to the owner.
package session

import (
	"context"
	"errors"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/luabind/journal"
)

// A Session is a Host with a journal and a queue of requests.
type Session struct {
	*cli.Host

	// Served is called after each request.
	Served func()
	// Changed is called after the user's code has run or a world was loaded.
	Changed func()
	// Lingers makes Linger wait. It is set for a script that has opened the page.
	Lingers bool

	// Context ends at Close, and all further requests are then refused.
	Context context.Context
	Close   func()

	journal  *journal.Journal
	requests chan func()
}

// New returns a Session on the host's Lua state. Close it when the command ends.
func New(h *cli.Host) *Session {
	s := &Session{Host: h, Served: func() {}, Changed: func() {}, requests: make(chan func())}
	s.Context, s.Close = context.WithCancel(context.Background())
	h.Answered = func(answer string) { s.Journal().Answered(answer) }
	return s
}

// Journal returns the journal, which like the Lua state is made on first use.
func (s *Session) Journal() *journal.Journal {
	if s.journal == nil {
		s.journal = journal.New(s.Lua())
	}
	return s.journal
}

// ErrClosed is the error of a request to a Session that has ended.
var ErrClosed = errors.New("simrepl has ended")

// Do has the owner do some work, which may step worlds whose rules are in Lua,
// and waits for it. Any goroutine but the owner may call it. It gives up if ctx
// ends before the owner is free.
func (s *Session) Do(ctx context.Context, work func()) error {
	inLua := func() error {
		return s.Lua().Do(func() error {
			work()
			return nil
		})
	}
	result := make(chan error, 1)
	select {
	case s.requests <- func() { result <- cli.Protect(inLua) }:
		return <-result
	case <-ctx.Done():
		return ctx.Err()
	case <-s.Context.Done():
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
	request()
	s.Served()
	return s.Out.Flush()
}

// Linger ends a script. If s Lingers, it serves requests until Ctrl-C or a
// limit, and returns that *sandbox.Stop; otherwise it returns at once.
func (s *Session) Linger() error {
	if s.Lingers && cli.IsTerminal(s.Env.Stdout) {
		s.Notef("Serving the page; Ctrl-C ends it.")
	}
	err := s.Out.Flush()
	for s.Lingers && err == nil {
		select {
		case <-s.Meter.Stopped():
			err = s.Meter.Err()
		case request := <-s.requests:
			err = s.serve(request)
		}
	}
	return err
}
