package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"simrepl/cmd/simrepl/internal/cli/editor"
	"simrepl/luabind"
)

// input is standard input. A read first flushes the output, and gives up when
// Host.Wait does; what it was waiting for goes to the next read.
type input struct {
	host   *Host
	unread bytes.Buffer

	// One read of the stream, on a goroutine of its own.
	done chan struct{} // nil if none is under way
	data []byte
	err  error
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
	if h.serving && h.AwaitsEntry {
		return errors.New("cannot read input while the prompt waits for an entry")
	}
	if err := h.Out.Flush(); err != nil {
		return err
	}
	if h.Editor != nil {
		return in.editLine()
	}
	if in.done == nil {
		in.done = make(chan struct{})
		go in.readStream()
	}
	if err := h.Wait(in.done); err != nil {
		return err
	}
	in.done = nil
	in.unread.Write(in.data)
	if h.Interactive && len(in.data) > 0 {
		h.Out.takeLastLine() // the user's Enter ended it
	}
	return in.err
}

func (in *input) readStream() {
	buffer := make([]byte, 32<<10)
	n, err := in.host.Env.Stdin.Read(buffer)
	in.data = buffer[:n]
	in.err = err
	close(in.done)
}

// editLine reads a line with the editor, whose prompt is the text already on the terminal's line.
func (in *input) editLine() error {
	h := in.host
	fmt.Fprint(h.Env.Stdout, "\r")
	line, err := h.Editor.Read(h.Out.takeLastLine(), "", h.Wait)
	if errors.Is(err, editor.ErrCleared) {
		h.Meter.Interrupt()
		return h.Meter.Err()
	}
	if err == nil {
		in.unread.WriteString(line + "\n")
	}
	return err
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
	if err == nil {
		h.journal.Answered(answer)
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
