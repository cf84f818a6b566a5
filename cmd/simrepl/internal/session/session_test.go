package session

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/luabind/sandbox"
	"simrepl/scripts"
)

func inSession(t *testing.T, do func(s *Session) error) {
	t.Helper()
	var stderr strings.Builder
	env := cli.Env{
		Games: scripts.BuiltinGames(), Stdout: io.Discard, Stderr: &stderr,
		Getenv: func(string) string { return "" }, Dir: t.TempDir(),
	}
	if cli.Run(env, "", cli.Limits{}, func(h *cli.Host) error { return do(New(h)) }) != 0 {
		t.Fatal(&stderr)
	}
}

func TestALingeringScriptServesAPage(t *testing.T) {
	inSession(t, func(s *Session) error {
		const entry = "runs = {sim.birds.sample()}; runs[1].on.step = function() n = (n or 0) + 1 end; v = runs[1]"
		if _, err := s.Journal().Enter(entry); err != nil {
			return err
		}
		w, _ := s.World("v")
		if _, err := s.Journal().Enter("v = nil"); err != nil {
			return err
		}
		s.Lingers = true
		go func() {
			defer s.Meter.Interrupt()
			for range 3 {
				if err := s.Do(context.Background(), func() {
					s.Journal().RecordSteps(s.Journal().NameOf(w), 2)
					if err := w.Step(2); err != nil {
						t.Error(err)
					}
				}); err != nil {
					t.Error(err)
				}
			}
		}()
		if err := s.Linger(); !errors.As(err, new(*sandbox.Stop)) {
			t.Errorf("Linger ended with %v", err)
		}
		s.Meter.Reset()
		if values, err := s.Journal().Enter("n"); err != nil || values[0].String() != "6" {
			t.Errorf("got %v, %v", values, err)
		}
		if _, err := s.Journal().Save("saved.lua"); err != nil {
			return err
		}
		text, err := os.ReadFile(filepath.Join(s.Env.Dir, "saved.lua"))
		if !strings.Contains(string(text), "\nruns[1]:step(6)\n") {
			t.Errorf("got %s", text)
		}
		s.Close()
		if got := s.Do(context.Background(), nil); !errors.Is(got, ErrClosed) {
			t.Errorf("after Close: %v", got)
		}
		return err
	})
}
