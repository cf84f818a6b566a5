package prompt

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/cmd/simrepl/internal/prompt/editor"
	"simrepl/luabind/journal"
	"simrepl/luabind/sandbox"
)

func (p *prompt) openEditor() (err error) {
	p.editor, err = editor.Open(editor.Options{
		Screen:    p.Env.Stdout,
		Complete:  p.completeFromEditor,
		Interrupt: p.Meter.Interrupt,
	})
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
	p.Serve = p.ServeUntil
	defer func() { p.Serve = nil }()
	p.Out.EndLine()
	if p.editor != nil {
		line, err = p.editor.Read(label, suggestion, p.Wait)
	} else {
		line, err = p.readPlainLine(label, suggestion)
	}
	if p.Interactive && cli.IsStop(err) {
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
		line = append(line, part...)
		if err != nil || !more {
			return strings.TrimPrefix(string(line), "\ufeff"), err
		}
	}
	return "", fmt.Errorf("a line of input is over the limit of %d MiB", sandbox.MaxSource>>20)
}

func (p *prompt) remember(entry string) {
	entry = strings.TrimRight(entry, " \t\n")
	if p.editor != nil && entry != "" {
		p.editor.Remember(entry)
		p.history.add(entry)
	}
}
