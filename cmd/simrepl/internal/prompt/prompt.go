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
	"simrepl/cmd/simrepl/internal/cli/editor"
	"simrepl/luabind/journal"
	"simrepl/luabind/sandbox"
)

type prompt struct {
	*cli.Host
	guide
	history history
	watches map[string]context.CancelFunc // by absolute path
}

// errQuit ends the prompt with success.
var errQuit error = &sandbox.Exit{}

// Run reads and runs entries until the input ends or the user quits, which gives
// a *sandbox.Exit. If w is not set, it starts with a sample world there. It guides
// the user through any lessons, or without a terminal plays them and reads nothing.
func Run(h *cli.Host, lessons []Lesson) error {
	h.Prompts = true
	h.OutlivesStops.Store(true)
	h.Meter.Reset()
	p := &prompt{Host: h, guide: guide{lessons: lessons}, watches: map[string]context.CancelFunc{}}
	if p.Global("w") == lua.LNil {
		// A game that has no sample leaves w unset.
		if err := p.loadGame(h.Env.Games[0], nil); cli.IsStop(err) {
			return err
		}
	}
	if !h.Interactive && lessons != nil {
		return p.playLessons()
	}
	if h.Interactive && cli.IsTerminal(h.Env.Stdout) && editor.Supported() {
		if err := p.openEditor(); err != nil {
			return err
		}
		defer p.Editor.Close()
	}
	if h.Interactive && lessons == nil {
		p.welcome()
	}
	for {
		if err := p.next(); err != nil {
			return err
		}
	}
}

func (p *prompt) welcome() {
	p.Notef("%s. Type Lua, or :help. Tab completes, and Ctrl-D leaves.", cli.Version)
	if w, ok := p.World("w"); ok {
		p.introduce()
		if !w.Done() {
			p.Notef(`Try :run, or :step 40 and then w:why().`)
		}
	}
}

// introduce says in a line what w is.
func (p *prompt) introduce() {
	summary, _, _ := strings.Cut(p.Lua().Format(p.Global("w")), "\n")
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
	if cli.IsExit(err) {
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
	defer p.Changed()
	return cli.Protect(func() error {
		if isCommand(entry) {
			return p.runCommand(entry)
		}
		return p.evaluate(entry)
	})
}

func (p *prompt) evaluate(source string) error {
	values, err := p.Journal().Enter(source)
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

func (p *prompt) openEditor() (err error) {
	p.Editor, err = editor.Open(p.Env.Stdout, p.completeFromEditor, p.Meter.Interrupt)
	if err != nil {
		return fmt.Errorf("cannot use the terminal: %w", err)
	}
	p.history = history{path: historyPath(p.Env.Getenv)}
	for _, entry := range p.history.load() {
		p.Editor.Remember(entry)
	}
	return nil
}

// readEntry reads a command, or lines of Lua until they are whole. With an error it returns those so far.
func (p *prompt) readEntry() (string, error) {
	line, err := p.readLine("> ", p.offerLesson())
	if err == nil && isCommand(line) {
		return line, nil
	}
	var draft journal.Draft
	for err == nil {
		p.Meter.Reset()
		if unfinished := p.Journal().Extend(&draft, line); !unfinished {
			break
		}
		line, err = p.readLine(">> ", "")
	}
	return draft.String(), err
}

// readLine reads a line, and serves the watcher and the page meanwhile.
func (p *prompt) readLine(label, suggestion string) (line string, err error) {
	p.Meter.Reset()
	p.AwaitsEntry = true
	defer func() { p.AwaitsEntry = false }()
	p.Out.EndLine()
	if p.Editor != nil {
		line, err = p.Editor.Read(label, suggestion, p.Wait)
	} else {
		line, err = p.readPlainLine(label, suggestion)
	}
	if p.Interactive && cli.IsStop(err) {
		p.Out.EndLine()
		return "", editor.ErrCleared
	}
	if p.Editor != nil && errors.Is(err, io.EOF) {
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
		line = append(line, part...)
		if err != nil || !more {
			return strings.TrimPrefix(string(line), "\ufeff"), err
		}
	}
	return "", fmt.Errorf("a line of input is over the limit of %d MiB", sandbox.MaxSource>>20)
}

func (p *prompt) remember(entry string) {
	entry = strings.TrimRight(entry, " \t\n")
	if p.Editor != nil && entry != "" {
		p.Editor.Remember(entry)
		p.history.add(entry)
	}
}
