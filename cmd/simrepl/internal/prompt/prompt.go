// Package prompt is the interactive prompt: entries, commands and completion.
package prompt

import (
	"errors"
	"fmt"
	"io"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/cmd/simrepl/internal/prompt/editor"
	"simrepl/cmd/simrepl/internal/session"
	"simrepl/luabind/sandbox"
	"simrepl/sim"
)

type prompt struct {
	*session.Session
	editor  *editor.Editor // nil unless the terminal allows editing
	history history
	guide   guide
	watches map[string]func() // by absolute path, what stops each
}

// Run reads and runs entries until the input ends or the user quits. If w is
// not set, it starts with a sample world there. With lessons it guides the user
// through them; without a terminal it then plays them and reads nothing.
func Run(s *session.Session, lessons []Lesson) error {
	s.OutliveStops()
	s.Meter.Reset()
	p := &prompt{Session: s, guide: guide{lessons: lessons}, watches: map[string]func(){}}
	if s.Lua().L.G.Global.RawGetString("w") == lua.LNil {
		if _, err := s.Load(s.Env.Games[0], nil); err != nil {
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
		if err := p.Out.Flush(); err != nil {
			return err
		}
		if err := p.next(); errors.Is(err, errQuit) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (p *prompt) openEditor() (err error) {
	p.editor, err = editor.Open(editor.Options{Screen: p.Env.Stdout, Complete: p.completeFromEditor, Interrupt: p.Meter.Interrupt})
	if err != nil {
		return fmt.Errorf("cannot use the terminal: %w", err)
	}
	p.history = history{path: historyPath(p.Env.Getenv)}
	for _, entry := range p.history.load() {
		p.editor.Remember(entry)
	}
	p.Out.BeforeWrite = p.editor.Hide
	p.Served = func() {
		p.Out.EndLine()
		p.editor.Show()
	}
	p.EditLine = func(shown string) (string, error) {
		fmt.Fprint(p.Env.Stdout, "\r") // the editor writes that text again
		line, err := p.editor.Read(shown, "", p.Wait)
		if errors.Is(err, editor.ErrCleared) {
			p.Meter.Interrupt()
			err = p.Meter.Err()
		}
		return line, err
	}
	return nil
}

func (p *prompt) welcome() {
	p.Notef("%s. Type Lua, or :help. Tab completes, and Ctrl-D leaves.", cli.Version())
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

// errQuit ends the prompt with success.
var errQuit = errors.New("quit")

// next reads one entry and runs it. Its error ends the prompt.
func (p *prompt) next() error {
	entry, err := p.readEntry()
	p.remember(entry) // even a cleared one, so that it can be called back
	switch {
	case errors.Is(err, editor.ErrCleared):
		p.guide.pause(p)
		return nil
	case errors.Is(err, io.EOF) && entry == "":
		return errQuit
	case err != nil && !errors.Is(err, io.EOF):
		return err
	}
	p.Meter.Reset()
	if err := p.enter(entry); errors.Is(err, errQuit) || session.Exits(err) {
		return err
	} else if err != nil && p.Out.Flush() == nil {
		p.Report(err)
		p.advise(entry, err)
	}
	p.guide.entered(p, entry)
	return nil
}

// readEntry reads a command, or lines of Lua until they are whole. With an error it returns those so far.
func (p *prompt) readEntry() (string, error) {
	line, err := p.readLine("> ", p.guide.offer(p))
	if err == nil && isCommand(line) {
		return line, nil
	}
	var draft session.Draft
	for ; err == nil; line, err = p.readLine(">> ", "") {
		if p.Meter.Reset(); !p.Extend(&draft, line) {
			break
		}
	}
	return draft.String(), err
}

// readLine reads a line, and serves the watcher and the page meanwhile.
func (p *prompt) readLine(label, suggestion string) (line string, err error) {
	p.Meter.Reset()
	p.Serve = p.ServeUntil
	defer func() { p.Serve = nil }()
	p.Out.EndLine()
	if p.editor != nil {
		line, err = p.editor.Read(label, suggestion, p.Wait)
	} else {
		line, err = p.readPlainLine(label, suggestion)
	}
	if p.Interactive && errors.As(err, new(*sandbox.Stop)) {
		p.Out.EndLine()
		return "", editor.ErrCleared
	}
	if p.editor != nil && errors.Is(err, io.EOF) {
		fmt.Fprintln(p.Out)
	}
	return line, err
}

func (p *prompt) readPlainLine(label, suggestion string) (string, error) {
	if p.Interactive {
		fmt.Fprint(p.Err, label, suggestion)
	}
	line := []byte(suggestion)
	for len(line) <= sandbox.MaxSource {
		part, more, err := p.In.ReadLine()
		if line = append(line, part...); err != nil || !more {
			return strings.TrimPrefix(string(line), "\ufeff"), err
		}
	}
	return "", fmt.Errorf("a line of input is over the limit of %d MiB", sandbox.MaxSource>>20)
}

func (p *prompt) remember(entry string) {
	if entry = strings.TrimRight(entry, " \t\n"); p.editor != nil && entry != "" {
		p.editor.Remember(entry)
		p.history.add(entry)
	}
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
	values, err := p.Enter(source)
	if len(values) == 0 {
		return err
	}
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = p.Lua().Format(value)
	}
	p.Out.EndLine()
	_, err = fmt.Fprintln(p.Out, strings.Join(texts, "\t"))
	if command := commandFor(source); command != "" && values[0] == lua.LNil && !strings.ContainsAny(strings.TrimSpace(source), " (") {
		p.Notef("Commands start with a colon, as in %s.", command)
	}
	return err
}
