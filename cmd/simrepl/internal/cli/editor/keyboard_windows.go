package editor

import "github.com/peterh/liner"

const (
	markPastes   = ""
	unmarkPastes = ""
	eraseLine    = "\r\n"
)

// On Windows liner takes its keys from the console itself, so none can be added.
type keyboard struct{}

func (e *Editor) startLiner() error {
	e.state = liner.NewLiner()
	return nil
}

func (keyboard) press(string) bool { return false }

func (*Editor) restoreOnSignal() (stop func()) { return func() {} }
