package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"simrepl/luabind"
)

// input is standard input. A read first flushes the output, and gives up when
// Host.Wait does; what it was waiting for goes to the next read.
type input struct {
	host    *Host
	unread  bytes.Buffer
	pending *backgroundRead
}

// A backgroundRead is one call of Read, on a goroutine of its own.
type backgroundRead struct {
	done chan struct{}
	data []byte
	err  error
}

func startRead(from io.Reader) *backgroundRead {
	read := &backgroundRead{done: make(chan struct{})}
	go func() {
		defer close(read.done)
		buffer := make([]byte, 32<<10)
		n, err := from.Read(buffer)
		read.data = buffer[:n]
		read.err = err
	}()
	return read
}

func (in *input) Read(into []byte) (int, error) {
	if in.unread.Len() == 0 {
		err := in.fill()
		if in.unread.Len() == 0 { // an error that comes with data comes again at the next read
			return 0, err
		}
	}
	return in.unread.Read(into)
}

func (in *input) fill() error {
	h := in.host
	if h.serving {
		return errors.New("cannot read input while the prompt waits for an entry")
	}
	if err := h.Out.Flush(); err != nil {
		return err
	}
	if h.EditLine != nil {
		line, err := h.EditLine(h.Out.takeLastLine())
		if err == nil {
			in.unread.WriteString(line + "\n")
		}
		return err
	}
	if in.pending == nil {
		in.pending = startRead(h.Env.Stdin)
	}
	read := in.pending
	if err := h.Wait(read.done); err != nil {
		return err
	}
	in.pending = nil
	in.unread.Write(read.data)
	if h.Interactive && len(read.data) > 0 {
		h.Out.takeLastLine() // the user's Enter ended it
	}
	return read.err
}

// Wait waits for input to be ready, or returns the *sandbox.Stop of Ctrl-C or a
// timeout. If Serve is set, that does the waiting.
func (h *Host) Wait(ready <-chan struct{}) error {
	if h.Serve != nil {
		h.serving = true
		defer func() { h.serving = false }()
		return h.Serve(ready)
	}
	select {
	case <-ready:
		return nil
	case <-h.Meter.Stopped():
		return h.Meter.Err()
	}
}

// ask writes a question to out and reads the answer, which it echoes unless a
// terminal has. The name of a file may be quoted, or start with ~, as in a shell.
func (h *Host) ask(out io.Writer, question string) (string, error) {
	answer, err := luabind.AskLine(h.In, out, question, !h.Interactive)
	return h.meantFile(answer), err
}

// askForScript answers sim.ask.
func (h *Host) askForScript(question string) (string, error) {
	answer, err := h.ask(h.Out, question)
	if err == nil && h.Answered != nil {
		h.Answered(answer)
	}
	return answer, err
}

// confirm asks at the terminal whether to replace a file.
func (h *Host) confirm(path string) bool {
	if !h.Interactive || !IsTerminal(h.Env.Stderr) {
		return false
	}
	h.Out.EndLine()
	answer, err := h.ask(h.Err, fmt.Sprintf("%q already exists. Replace it? [y/N] ", path))
	return err == nil && (strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes"))
}
