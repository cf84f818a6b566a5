package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"simrepl/luabind/sandbox"
	"simrepl/scripts"
)

func withHost(t *testing.T, do func(h *Host) error) {
	t.Helper()
	var stderr strings.Builder
	env := Env{
		Games: scripts.BuiltinGames(), Stdout: io.Discard, Stderr: &stderr,
		Getenv: func(string) string { return "" }, Dir: t.TempDir(),
	}
	if Run(env, "", Limits{}, do) != 0 {
		t.Fatal(&stderr)
	}
}

func TestALingeringScriptServesAPage(t *testing.T) {
	var ended *Host
	withHost(t, func(h *Host) error {
		ended = h
		const entry = "runs = {sim.birds.sample()}; runs[1].on.step = function() n = (n or 0) + 1 end; v = runs[1]"
		if _, err := h.Journal().Enter(entry); err != nil {
			return err
		}
		w, _ := h.World("v")
		if _, err := h.Journal().Enter("v = nil"); err != nil {
			return err
		}
		go func() {
			defer h.Meter.Interrupt()
			for range 3 {
				if err := h.Request(context.Background(), func() {
					h.Journal().RecordSteps(h.Journal().NameOf(w), 2)
					if err := w.Step(2); err != nil {
						t.Error(err)
					}
				}); err != nil {
					t.Error(err)
				}
			}
		}()
		if err := h.Linger(); !errors.As(err, new(*sandbox.Stop)) {
			t.Errorf("Linger ended with %v", err)
		}
		h.Meter.Reset()
		if values, err := h.Journal().Enter("n"); err != nil || values[0].String() != "6" {
			t.Errorf("got %v, %v", values, err)
		}
		if _, err := h.Journal().Save("saved.lua"); err != nil {
			return err
		}
		text, err := os.ReadFile(filepath.Join(h.Env.Dir, "saved.lua"))
		if !strings.Contains(string(text), "\nruns[1]:step(6)\n") {
			t.Errorf("got %s", text)
		}
		return err
	})
	if got := ended.Request(context.Background(), nil); !errors.Is(got, ErrClosed) {
		t.Errorf("after the end: %v", got)
	}
}
