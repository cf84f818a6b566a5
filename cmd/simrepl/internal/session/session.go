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

	lua "github.com/yuin/gopher-lua"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/luabind"
	"simrepl/luabind/journal"
	"simrepl/sim"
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

// World returns the world in a global, if it holds one.
func (s *Session) World(global string) (*sim.World, bool) {
	return s.Lua().World(s.Lua().L.G.Global.RawGetString(global))
}

// Run runs a script and returns its results. Unless keep is set it is left out
// of the journal, which saves time when no prompt will follow.
func (s *Session) Run(script luabind.Script, args journal.Arguments, keep bool) ([]lua.LValue, error) {
	defer func() { s.Changed() }() // a script that opens the page sets Changed
	if keep {
		return s.Journal().Run(script, args)
	}
	return s.Journal().RunUnrecorded(script, args)
}

// Begin puts in w a world that was just loaded from the paths, and applies a
// variant to it. Keep is as for Run.
func (s *Session) Begin(w *sim.World, paths []string, variant *cli.Variant, keep bool) error {
	defer func() { s.Changed() }()
	s.Lua().L.G.Global.RawSetString("w", s.Lua().Wrap(w))
	apply := func() error { return variant.Apply(s.Host, w) }
	if !keep {
		return apply()
	}
	j := s.Journal()
	j.RecordWorld(w, paths)
	if variant.Wording != "" {
		j.RecordWording(w.Game(), variant.Wording)
	}
	recordValues := func() {
		for _, value := range variant.Values {
			j.RecordRule("w", value.Rule, value.Value)
		}
	}
	recordValues()
	if err := j.RecordScripts(variant.Rules, apply); err != nil {
		return err
	}
	if len(variant.Rules) > 0 {
		recordValues() // they have the last word
	}
	return nil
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
