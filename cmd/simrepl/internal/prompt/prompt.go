// Package prompt is the interactive prompt: entries, commands and completion.
package prompt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/cmd/simrepl/internal/prompt/editor"
	"simrepl/cmd/simrepl/internal/session"
	"simrepl/sim"
)

type prompt struct {
	*session.Session
	guide
	editor  *editor.Editor // nil unless the terminal allows editing
	history history
	watches map[string]context.CancelFunc // by absolute path
}

// errQuit ends the prompt with success.
var errQuit = errors.New("quit")

// Run reads and runs entries until the input ends or the user quits. If w is
// not set, it starts with a sample world there. With lessons it guides the user
// through them; without a terminal it then plays them and reads nothing.
func Run(s *session.Session, lessons []Lesson) error {
	s.OutlivesStops.Store(true)
	s.Meter.Reset()
	p := &prompt{Session: s, guide: guide{lessons: lessons}, watches: map[string]context.CancelFunc{}}
	if !p.hasGlobal("w") {
		// A game that has no sample leaves w unset.
		if _, err := p.loadGame(s.Env.Games[0], nil); cli.IsStop(err) {
			return err
		}
	}
	if !s.Interactive && lessons != nil {
		return p.playLessons()
	}
	if s.Interactive && cli.IsTerminal(s.Env.Stdout) && editor.Supported() {
		if err := p.openEditor(); err != nil {
			return err
		}
		defer p.editor.Close()
	}
	if s.Interactive && lessons == nil {
		p.welcome()
	}
	for {
		err := p.next()
		if errors.Is(err, errQuit) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (p *prompt) hasGlobal(name string) bool {
	return p.Lua().L.G.Global.RawGetString(name) != lua.LNil
}

func (p *prompt) welcome() {
	p.Notef("%s. Type Lua, or :help. Tab completes, and Ctrl-D leaves.", cli.Version)
	if w, ok := p.World("w"); ok {
		p.introduce(w)
		if !w.Done() {
			p.Notef(`Try :run, or :step 40 and then w:why().`)
		}
	}
}

// introduce says in a line what w is.
func (p *prompt) introduce(w *sim.World) {
	summary, _, _ := strings.Cut(p.Lua().Format(p.Lua().Wrap(w)), "\n")
	p.Notef("w = %s", summary)
}

// next reads one entry and runs it. Its error ends the prompt.
func (p *prompt) next() error {
	if err := p.Out.Flush(); err != nil {
		return err
	}
	entry, err := p.readEntry()
	p.remember(entry) // even a cleared one, so that it can be called back
	switch {
	case errors.Is(err, editor.ErrCleared):
		p.pauseLessons()
		return nil
	case errors.Is(err, io.EOF) && entry == "":
		return errQuit
	case err != nil && !errors.Is(err, io.EOF):
		return err
	}
	p.Meter.Reset()
	err = p.enter(entry)
	if errors.Is(err, errQuit) || cli.IsExit(err) {
		return err
	}
	if err := p.Out.Flush(); err != nil {
		return err
	}
	if err != nil {
		p.Report(err)
		p.advise(entry, err)
	}
	p.followLessons(entry)
	return nil
}

// enter runs a whole entry: a command, or Lua, whose values it prints.
func (p *prompt) enter(entry string) error {
	return cli.Protect(func() error {
		if isCommand(entry) {
			return p.runCommand(entry)
		}
		return p.evaluate(entry)
	})
}

func (p *prompt) evaluate(source string) error {
	values, err := p.Journal().Enter(source)
	p.Changed()
	if len(values) == 0 {
		return err
	}
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = p.Lua().Format(value)
	}
	p.Out.EndLine()
	_, err = fmt.Fprintln(p.Out, strings.Join(texts, "\t"))
	isOneWord := !strings.ContainsAny(strings.TrimSpace(source), " (")
	if command := commandFor(source); command != "" && isOneWord && values[0] == lua.LNil {
		p.Notef("Commands start with a colon, as in %s.", command)
	}
	return err
}
