package main

import (
	"slices"
	"strings"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/cmd/simrepl/internal/live"
	"simrepl/cmd/simrepl/internal/prompt"
	"simrepl/cmd/simrepl/internal/session"
	"simrepl/luabind"
)

// newSession returns the session of any command that runs Lua for the user.
func newSession(h *cli.Host) *session.Session {
	s := session.New(h)
	live.Attach(s)
	return s
}

// conclude follows a script that ended with err. At a terminal, the prompt
// opens even after a failure, so that the user can look around and go on.
func conclude(s *session.Session, interactive bool, err error) error {
	if err != nil {
		if !interactive || !s.Interactive || cli.IsExit(err) {
			return err
		}
		s.Report(err)
	}
	if interactive {
		return prompt.Run(s, nil)
	}
	return s.Linger()
}

// viewFromStart shows the world in w, and any in v, from time 0.
func viewFromStart(s *session.Session) error {
	names := slices.DeleteFunc([]string{"w", "v"}, func(name string) bool {
		_, ok := s.World(name)
		return !ok
	})
	if len(names) == 0 {
		return cli.Usagef("this demo leaves no world to view")
	}
	// The page opens first, since it suits its speed to the length of a finished run.
	view := luabind.Script{Name: "--view", Source: "sim.view(" + strings.Join(names, ", ") + ")"}
	if _, err := s.Lua().RunScript(view); err != nil {
		return err
	}
	for _, name := range names {
		w, _ := s.World(name)
		if _, err := w.Seek(0); err != nil {
			return err
		}
		s.Journal().Record(name + ":reset()")
	}
	return nil
}
