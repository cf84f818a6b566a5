package main

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/cmd/simrepl/internal/live"
	"simrepl/cmd/simrepl/internal/prompt"
	"simrepl/cmd/simrepl/internal/session"
	"simrepl/luabind"
	"simrepl/scripts"
	"simrepl/sim/spell"
)

// scriptOptions holds the flags that simrepl shares with lua.
type scriptOptions struct {
	first       []luabind.Script // from -e and -l, in order
	executes    bool
	interactive bool
	version     bool
}

func (o *scriptOptions) declare(flags *pflag.FlagSet) {
	const name = "(command line)"
	flags.FuncP("execute", "e", "run `CODE` before the script; may be repeated", func(code string) error {
		o.first, o.executes = append(o.first, luabind.Script{Name: name, Source: code}), true
		return nil
	})
	flags.FuncP("require", "l", "require the module `MOD` before the script", func(module string) error {
		o.first = append(o.first, luabind.Script{Name: name, Source: "require(" + session.Literal(module) + ")"})
		return nil
	})
	flags.BoolVarP(&o.interactive, "interactive", "i", false, "open the prompt afterwards; it also reads a pipe")
	flags.BoolVarP(&o.version, "version", "v", false, "print the version")
}

// runCommand runs a subcommand, before whose name only -i of these flags has a meaning.
func (o *scriptOptions) runCommand(env cli.Env, limits cli.Limits, command *cli.Command, args []string) int {
	if o.first != nil || o.version {
		return cli.Fail(env, command.Name, cli.Usagef("-e, -l and -v go with a script, not with %s", command.Name))
	}
	if o.interactive {
		args = append([]string{"-i"}, args...)
	}
	return command.Run(env, limits, args)
}

// run runs the script in args, if there is one, and the prompt, if that is wanted.
func (o *scriptOptions) run(h *cli.Host, args []string) error {
	if o.version {
		fmt.Fprintln(h.Out, cli.Version(), "(Lua 5.1)")
	}
	arguments := session.Arguments{}
	if len(args) > 0 {
		arguments = session.Arguments{Words: h.Env.Args, Script: len(h.Env.Args) - len(args)}
	} else if !o.executes && !o.version && !o.interactive {
		if o.interactive = h.Interactive; !o.interactive {
			args = []string{"-"}
		}
	}
	s := newSession(h)
	defer s.Close()
	for _, script := range o.first {
		if _, err := s.Run(script, session.Arguments{}, o.interactive); err != nil {
			return conclude(s, o.interactive, err)
		}
	}
	if len(args) == 0 {
		return conclude(s, o.interactive, nil)
	}
	script, err := openScript(h, args[0])
	if err != nil {
		return err
	}
	for _, arg := range args[1:] {
		h.Files.Grant(arg)
	}
	if _, err = s.Run(script, arguments, o.interactive); err != nil {
		err = cli.Hinted(err, scriptHint(s.Env.Games, script, args, err))
	}
	return conclude(s, o.interactive, err)
}

// scriptHint explains the error of a script that was not meant as one: a homework file, or entries for the prompt.
func scriptHint(games scripts.Games, script luabind.Script, args []string, err error) string {
	text := err.Error()
	if cli.IsDataFile(script.Name) && strings.Contains(text, " near ") {
		return fmt.Sprintf("this was run as a Lua script; for homework files name the game first (%s)", strings.Join(games.Names(), ", "))
	}
	if args[0] == "-" && (strings.Contains(text, "global 'w' (a nil value)") || strings.Contains(text, "unexpected symbol near ':'")) {
		return "piped input runs as a script; add -i for the prompt's commands and its sample world in w"
	}
	return ""
}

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
		if !interactive || !s.Interactive || session.Exits(err) {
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
	if _, err := s.Lua().RunScript(luabind.Script{Name: "--view", Source: "sim.view(" + strings.Join(names, ", ") + ")"}); err != nil {
		return err
	}
	for _, name := range names {
		w, _ := s.World(name)
		if _, err := w.Seek(0); err != nil {
			return err
		}
		s.Record(name + ":reset()")
	}
	return nil
}

// openScript reads the script of the command line, whose name may be a slip for a command's.
func openScript(h *cli.Host, path string) (luabind.Script, error) {
	if path == "-" {
		return cli.ReadScript(h.In, "stdin")
	}
	script, err := h.OpenScript(path)
	if !errors.Is(err, fs.ErrNotExist) || strings.ContainsAny(path, `./\`) || strings.Contains(err.Error(), ".lua?") {
		return script, err
	}
	var names []string
	for _, command := range commands(h.Env.Games) {
		names = append(names, command.Name)
	}
	meant := map[string]string{"version": "-v", "run": "FILE.lua"}
	for _, demo := range demoNames() {
		meant[demo] = "demo " + demo
	}
	hint := spell.Hint(path, names)
	if meant[path] != "" {
		hint = " (did you mean simrepl " + meant[path] + "?)"
	}
	return script, cli.Usagef("there is no command or script %q%s", path, hint)
}
