package cli

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"simrepl/luabind/sandbox/files"
)

// Output is standard output. It is buffered unless it is a terminal, and is
// safe for concurrent use.
type Output struct {
	// BeforeWrite, if not nil, is called before anything goes to the terminal.
	BeforeWrite func()

	mu       sync.Mutex
	buffer   *bufio.Writer
	terminal bool
	lastLine []byte // what a terminal shows left of the cursor
	failed   func() // called when a write fails
}

// Write implements io.Writer. Once it has failed it always fails.
func (o *Output) Write(text []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	n, err := o.buffer.Write(text)
	if o.terminal && err == nil {
		o.show(text)
		err = o.buffer.Flush()
	}
	return n, o.check(err)
}

// show notes that text is about to appear on the terminal.
func (o *Output) show(text []byte) {
	const longest = 1024
	if o.BeforeWrite != nil {
		o.BeforeWrite()
	}
	if end := bytes.LastIndexAny(text, "\r\n"); end >= 0 {
		o.lastLine, text = o.lastLine[:0], text[end+1:]
	}
	o.lastLine = append(o.lastLine, text[:min(len(text), longest-len(o.lastLine))]...)
}

// Flush writes what is buffered.
func (o *Output) Flush() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.check(o.buffer.Flush())
}

func (o *Output) check(err error) error {
	if err == nil {
		return nil
	}
	o.failed()
	return files.Describe("standard output", err)
}

// takeLastLine returns the terminal's unfinished line, which the user is about to end.
func (o *Output) takeLastLine() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	line := string(o.lastLine)
	o.lastLine = o.lastLine[:0]
	return line
}

// EndLine starts a new line if the terminal's cursor is not at the start of one.
func (o *Output) EndLine() {
	if o.takeLastLine() != "" {
		fmt.Fprintln(o)
	}
}

// errorOutput is standard error, kept in order with standard output.
type errorOutput struct {
	out      *Output
	to       io.Writer
	terminal bool
}

func (e errorOutput) Write(text []byte) (int, error) {
	e.out.mu.Lock()
	defer e.out.mu.Unlock()
	_ = e.out.buffer.Flush() // the failure is kept, and reported when the command ends
	if e.terminal && e.out.terminal {
		e.out.show(text)
	}
	return e.to.Write(text)
}

// input is standard input. A read first flushes the output, and gives up when
// Host.Wait does; what it was waiting for goes to the next read.
type input struct {
	h       *Host
	data    []byte
	err     error
	pending *read
}

// A read is one call of Read, in the background.
type read struct {
	done chan struct{}
	data []byte
	err  error
}

var errInputBusy = errors.New("cannot read input while the prompt waits for an entry")

func (in *input) Read(into []byte) (int, error) {
	if len(in.data) == 0 && in.err == nil {
		if err := in.fill(); err != nil {
			return 0, err
		}
	}
	if len(in.data) == 0 {
		err := in.err
		in.err = nil
		return 0, err
	}
	n := copy(into, in.data)
	in.data = in.data[n:]
	return n, nil
}

func (in *input) fill() error {
	h := in.h
	if h.waiting {
		return errInputBusy
	}
	if err := h.Out.Flush(); err != nil {
		return err
	}
	if h.EditLine != nil {
		line, err := h.EditLine(h.Out.takeLastLine())
		if err == nil {
			in.data = []byte(line + "\n")
		}
		return err
	}
	if in.pending == nil {
		in.pending = &read{done: make(chan struct{}), data: make([]byte, 32<<10)}
		go func(r *read) {
			n, err := h.Env.Stdin.Read(r.data)
			r.data, r.err = r.data[:n], err
			close(r.done)
		}(in.pending)
	}
	if err := h.Wait(in.pending.done); err != nil {
		return err
	}
	in.data, in.err, in.pending = in.pending.data, in.pending.err, nil
	if h.Interactive && len(in.data) > 0 {
		h.Out.takeLastLine()
	}
	return nil
}

// Wait waits for input to be ready, or returns the *sandbox.Stop of Ctrl-C or a
// timeout. If Serve is set, that does the waiting.
func (h *Host) Wait(ready <-chan struct{}) error {
	if h.Serve != nil {
		h.waiting = true
		defer func() { h.waiting = false }()
		return h.Serve(ready)
	}
	select {
	case <-ready:
		return nil
	case <-h.Meter.Stopped():
		return h.Meter.Err()
	}
}
