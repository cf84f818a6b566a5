package editor

import "github.com/peterh/liner"

const (
	markPastes   = ""
	unmarkPastes = ""
	eraseLine    = "\r\n"
)

// On Windows liner takes its keys from the console itself, so none can be added.
type keyboard struct{}

func newLiner(*Editor) (*liner.State, *keyboard, error) { return liner.NewLiner(), nil, nil }

func (*keyboard) press(string) bool { return false }

func restoreOnSignal(*Editor) (stop func()) { return func() {} }
