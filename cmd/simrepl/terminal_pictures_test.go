//go:build linux || darwin

package main

import (
	"strings"
	"testing"
)

func TestTerminalPlays(t *testing.T) {
	const replaceFrame, showCursor = `\x1b\[22A\x1b\[J`, `\x1b\[\?25h` // the terminal has 24 rows
	m := openPrompt(t)
	m.send("w:play{speed = 5}\r")
	m.expect(`Birds  Time 0(?s:.*)` + replaceFrame + `(?s:.*)Kestrel starts(?s:.*)Birds  Time 1`)
	m.send(ctrlC)
	m.expect(showCursor + `(?s:.*)interrupted`)
	m.ready()
	m.enter("w.time > 0, w.done", "true\tfalse")
	m.enter("w:play{speed = 3000}", "The birds win!")

	m.send("w:play{speed = 3000}\r")
	if replay := m.expect(showCursor); !strings.Contains(replay, "Birds  Time 100") {
		t.Errorf("a finished run is not played again: %q", replay)
	}
}

func TestTerminalScriptWithAViewWaitsForCtrlC(t *testing.T) {
	m := openTerminal(t, t.TempDir(), nil, "simrepl", "demo", "gravity", "--view")
	m.expect(`Open http://127\.0\.0\.1:\d+/\w+/ in a browser\.\s+Serving the page`)
	m.send(ctrlC)
	m.ends(130)
}
