//go:build unix

package editor

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/peterh/liner"
	"golang.org/x/term"
)

const (
	markPastes   = "\x1b[?2004h"
	unmarkPastes = "\x1b[?2004l\r"
	eraseLine    = "\r\x1b[K"
)

// A keyboard stands between the terminal and liner, which can neither tell a
// pasted tab from a typed one, nor suspend, nor be woken to redraw or give up.
type keyboard struct {
	toLiner *os.File
}

func (e *Editor) startLiner() error {
	fromKeyboard, toLiner, err := os.Pipe()
	if err != nil {
		return err
	}
	// Liner reads keys from whatever os.Stdin is at this moment.
	terminal := os.Stdin
	os.Stdin = fromKeyboard
	e.state = liner.NewLiner()
	os.Stdin = terminal
	e.keys = keyboard{toLiner: toLiner}
	go e.relay(terminal)
	return nil
}

// press makes liner see keys, and reports whether it will.
func (k keyboard) press(keys string) bool {
	_, err := io.WriteString(k.toLiner, keys)
	return err == nil
}

// relay passes the terminal's keys to liner until either is gone.
func (e *Editor) relay(terminal io.Reader) {
	const ctrlD, ctrlZ = "\x04", "\x1a"
	defer e.keys.toLiner.Close()
	var filter pasteFilter
	buffer := make([]byte, 64<<10)
	for {
		n, err := terminal.Read(buffer)
		burst := string(buffer[:n])
		if errors.Is(err, io.EOF) { // typed while code ran
			burst = ctrlD
		} else if err != nil {
			return
		}
		if strings.Contains(burst, ctrlZ) {
			e.suspend()
		}
		if !e.keys.press(filter.translate(burst)) {
			return
		}
	}
}

// suspend does what Ctrl-Z does outside raw mode.
func (e *Editor) suspend() {
	e.mu.Lock()
	defer e.mu.Unlock()
	during, err := liner.TerminalMode()
	if err != nil || !e.editing {
		return
	}
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	e.setEditing(false)
	if syscall.Kill(0, syscall.SIGTSTP) == nil {
		select {
		case <-continued:
		case <-time.After(200 * time.Millisecond): // with no shell to go back to, the signal is discarded
		}
	}
	e.setEditing(true)
	_ = during.ApplyMode() // as in setEditing
	e.keys.press(idleKey)
}

// restoreOnSignal restores the terminal before a signal ends the process, until stop is called.
func (e *Editor) restoreOnSignal() (stop func()) {
	usual, _ := term.GetState(syscall.Stdout) // which is a terminal
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	go func() {
		if received, ok := <-signals; ok {
			e.mu.Lock() // for good, so that nothing makes the terminal raw again
			if e.editing {
				// Liner sets the mode too, without the lock, as a line starts and ends. Take its descriptor away.
				_ = syscall.Close(syscall.Stdin)
				fmt.Fprint(e.screen, unmarkPastes)
				_ = term.Restore(syscall.Stdout, usual) // as in setEditing
			}
			os.Exit(128 + int(received.(syscall.Signal)))
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}
