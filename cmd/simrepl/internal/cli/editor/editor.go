// Package editor reads lines at the process's terminal, with editing, history
// and completion. It is liner, with its rough edges covered.
package editor

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/peterh/liner"
)

// ErrCleared is the error of a line that the user gave up with Ctrl-C.
var ErrCleared = liner.ErrPromptAborted

// Supported reports whether the kind of terminal allows editing.
func Supported() bool { return liner.TerminalSupported() }

// A Completer returns the texts that could replace line[start:].
type Completer func(line string) (start int, candidates []string)

// An Editor leaves the terminal in its usual mode except while a line is being
// read, so that Ctrl-C and Ctrl-Z reach running code as they always do.
type Editor struct {
	screen    io.Writer
	completer Completer
	interrupt func()
	state     *liner.State
	keys      keyboard
	reading   *reading // started, and not yet returned by Read

	mu           sync.Mutex // guards the terminal's mode and what follows
	usual, raw   liner.ModeApplier
	editing      bool // the terminal is raw and shows the line
	hidden       bool // Hide has erased the line
	closed       bool
	stopWatching func()
}

// A reading is one call of liner, on a goroutine of its own.
type reading struct {
	done chan struct{}
	line string
	err  error
}

// Open returns an Editor, which must be closed. The screen must be the process's
// standard output. On another goroutine, the editor calls completer at Tab, and
// interrupt when Ctrl-C clears a line.
func Open(screen io.Writer, completer Completer, interrupt func()) (*Editor, error) {
	e := &Editor{screen: screen, completer: completer, interrupt: interrupt}
	e.mu.Lock() // a signal must wait until the terminal is as it was
	defer e.mu.Unlock()
	var err error
	e.usual, err = liner.TerminalMode()
	if err != nil {
		return nil, err
	}
	e.stopWatching = e.restoreOnSignal()
	err = e.startLiner() // which makes the terminal raw
	if err == nil {
		e.raw, err = liner.TerminalMode()
	}
	if err := errors.Join(err, e.usual.ApplyMode()); err != nil {
		e.stopWatching()
		return nil, err
	}
	e.state.SetCtrlCAborts(true)
	e.state.SetMultiLineMode(true)
	e.state.SetBeep(false)
	e.state.SetTabCompletionStyle(liner.TabPrints)
	e.state.SetWordCompleter(e.complete)
	return e, nil
}

// Close restores the terminal.
func (e *Editor) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.setEditing(false)
	e.closed = true
	e.stopWatching()
	e.state.Close()
}

// setEditing switches the terminal's mode. The caller holds e.mu. A terminal
// that refuses is gone, which the next read finds out.
func (e *Editor) setEditing(on bool) {
	if e.closed || e.editing == on {
		return
	}
	e.editing = on
	e.hidden = false
	if on {
		_ = e.raw.ApplyMode()
		fmt.Fprint(e.screen, markPastes)
	} else {
		fmt.Fprint(e.screen, unmarkPastes)
		_ = e.usual.ApplyMode()
	}
}

// Read shows a prompt, and text to start from, and returns the line. It calls
// wait, which returns nil once ready is closed, or an error to give up with.
// At the end of input the error is io.EOF.
func (e *Editor) Read(prompt, text string, wait func(ready <-chan struct{}) error) (string, error) {
	if e.reading == nil {
		e.reading = &reading{done: make(chan struct{})}
		go e.read(e.reading, withoutControls(prompt), toShown(text))
	}
	r := e.reading
	if err := wait(r.done); err != nil {
		if ended := e.giveUp(r); !ended {
			return "", err
		}
	}
	e.reading = nil
	return fromShown(r.line), r.err
}

// giveUp ends a reading if it can, and reports whether it had ended by itself.
// One that cannot be ended is taken up by the next Read.
func (e *Editor) giveUp(r *reading) (ended bool) {
	e.mu.Lock()
	select {
	case <-r.done:
		ended = true
	default:
	}
	sent := !ended && e.keys.press("\x03")
	e.mu.Unlock()
	if sent {
		<-r.done
		e.reading = nil
	}
	return ended
}

func (e *Editor) read(r *reading, prompt, text string) {
	e.mu.Lock()
	e.setEditing(true)
	e.mu.Unlock()
	defer func() {
		if recover() != nil { // a fault in liner costs only the line
			fmt.Fprintln(e.screen)
			r.err = ErrCleared
		}
		e.mu.Lock()
		defer e.mu.Unlock()
		e.setEditing(false)
		if errors.Is(r.err, ErrCleared) {
			e.interrupt()
		}
		close(r.done)
	}()
	r.line, r.err = e.state.PromptWithSuggestion(prompt, text, -1)
}

// Remember adds an entry, which may have several lines, to the history.
func (e *Editor) Remember(entry string) {
	if e.reading == nil { // or liner would block
		shown := toShown(entry)
		e.state.AppendHistory(shown + strings.Repeat(padding, len(shown)-utf8.RuneCountInString(shown)))
	}
}

// Hide erases the line that is being edited, if there is one, to make way for output.
func (e *Editor) Hide() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.editing && !e.hidden {
		e.hidden = true
		fmt.Fprint(e.screen, eraseLine)
	}
}

// Show brings back the line after Hide.
func (e *Editor) Show() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.hidden {
		e.hidden = false
		e.keys.press(idleKey)
	}
}

// Liner can hold neither tabs nor newlines, so these stand for them.
const (
	blank        = "\u2002"
	shownTab     = blank + blank
	shownNewline = "↵" + blank

	// Liner's Ctrl-R takes an offset in bytes for one in runes, and panics past
	// the end of the line. Padding, which has no width, makes every offset fit.
	padding = "\x7f"

	idleKey = "\x1b[2~" // Insert, at which liner only redraws
)

func toShown(text string) string {
	return strings.NewReplacer("\n", shownNewline, "\t", shownTab).Replace(strings.ToValidUTF8(text, "\ufffd"))
}

func fromShown(line string) string {
	return strings.NewReplacer(shownNewline, "\n", shownTab, "\t", blank, " ", padding, "").Replace(line)
}

// withoutControls drops what liner refuses in a prompt.
func withoutControls(prompt string) string {
	return strings.Join(strings.FieldsFunc(prompt, func(r rune) bool { return unicode.Is(unicode.C, r) }), "")
}

// complete is liner's completer. Where there is nothing to complete, a tab is a tab.
func (e *Editor) complete(line string, position int) (head string, candidates []string, tail string) {
	runes := []rune(line)
	head = strings.ReplaceAll(string(runes[:position]), padding, "")
	tail = string(runes[position:])
	start, candidates := e.completer(head)
	last, _ := utf8.DecodeLastRuneInString(head)
	if len(candidates) == 0 && (head == "" || unicode.IsSpace(last)) {
		return head, []string{shownTab}, tail
	}
	return head[:start], candidates, tail
}
