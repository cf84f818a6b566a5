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
	"simrepl/luabind"
	"simrepl/luabind/journal"
	"simrepl/scripts"
	"simrepl/sim/spell"
)

// scriptOptions holds the flags that simrepl shares with lua.
type scriptOptions struct {
	first       []luabind.Script // from -e and -l, in order
	executes    bool             // -e was given
	interactive bool
	version     bool
}

func (o *scriptOptions) declare(flags *pflag.FlagSet) {
	const name = "(command line)"
	flags.FuncP("execute", "e", "run `CODE` before the script; may be repeated", func(code string) error {
		o.first = append(o.first, luabind.Script{Name: name, Source: code})
		o.executes = true
		return nil
	})
	flags.FuncP("require", "l", "require the module `MOD` before the script", func(module string) error {
		o.first = append(o.first, luabind.Script{Name: name, Source: "require(" + luabind.Literal(module) + ")"})
		return nil
	})
	flags.BoolVarP(&o.interactive, "interactive", "i", false, "open the prompt afterwards; it also reads a pipe")
	flags.BoolVarP(&o.version, "version", "v", false, "print the version")
}

// run runs the script in args, if there is one, and the prompt, if that is wanted.
func (o *scriptOptions) run(h *cli.Host, args []string) error {
	if o.version {
		fmt.Fprintln(h.Out, cli.Version, "(Lua 5.1)")
	}
	h.Prompts = o.interactive
	var arguments journal.Arguments
	switch {
	case len(args) > 0:
		arguments = journal.Arguments{Words: h.Env.Args, Script: len(h.Env.Args) - len(args)}
	case o.executes || o.version || o.interactive: // a flag says what to do
	case h.Interactive:
		h.Prompts = true
	default:
		args = []string{"-"}
	}
	live.Attach(h)
	for _, script := range o.first {
		if _, err := h.RunScript(script, journal.Arguments{}); err != nil {
			return conclude(h, err)
		}
	}
	if len(args) == 0 {
		return conclude(h, nil)
	}
	script, err := openScript(h, args[0])
	if err != nil {
		return err
	}
	for _, arg := range args[1:] {
		h.Files.Grant(arg)
	}
	_, err = h.RunScript(script, arguments)
	return conclude(h, withScriptHint(err, args[0], h.Env.Games))
}

// withScriptHint explains the error of a script that was not meant as one: a
// homework file, or entries for the prompt.
func withScriptHint(err error, path string, games scripts.Games) error {
	says := func(text string) bool { return err != nil && strings.Contains(err.Error(), text) }
	var hint string
	switch {
	case cli.IsDataFile(path) && says(" near "):
		names := strings.Join(games.Names(), ", ")
		hint = "this was run as a Lua script; for homework files name the game first (" + names + ")"
	case path == "-" && (says("global 'w' (a nil value)") || says("unexpected symbol near ':'")):
		hint = "piped input runs as a script; add -i for the prompt's commands and its sample world in w"
	default:
		return err
	}
	return errors.New(cli.Describe(err) + "\nhint: " + hint)
}

// openScript reads the script of the command line, whose name may be a slip for a command's.
func openScript(h *cli.Host, path string) (luabind.Script, error) {
	if path == "-" {
		return cli.ReadScript(h.In, "stdin")
	}
	script, err := h.OpenScript(path)
	isBareWord := !strings.ContainsAny(path, `./\`)
	// An error that ends in "did you mean NAME.lua?" is the better guess.
	if errors.Is(err, fs.ErrNotExist) && isBareWord && !strings.Contains(err.Error(), ".lua?") {
		return script, cli.Usagef("there is no command or script %q%s", path, commandHint(path, h.Env.Games))
	}
	return script, err
}

func commandHint(word string, games scripts.Games) string {
	switch {
	case slices.Contains(demoNames(), word):
		return " (did you mean simrepl demo " + word + "?)"
	case word == "version":
		return " (did you mean simrepl -v?)"
	case word == "run":
		return " (did you mean simrepl FILE.lua?)"
	}
	var names []string
	for _, command := range commands(games) {
		names = append(names, command.Name)
	}
	return spell.Hint(word, names)
}

// conclude follows a script that ended with err. At a terminal, the prompt
// opens even after a failure, so that the user can look around and go on.
func conclude(h *cli.Host, err error) error {
	h.Changed()
	if err != nil {
		if !h.Prompts || !h.Interactive || cli.IsExit(err) {
			return err
		}
		h.Report(err)
	}
	switch {
	case h.Prompts:
		return prompt.Run(h, nil)
	case h.RefreshPage != nil:
		return h.Linger()
	}
	return nil
}

// viewFromStart shows the world in w, and any in v, from time 0.
func viewFromStart(h *cli.Host) error {
	names := slices.DeleteFunc([]string{"w", "v"}, func(name string) bool {
		_, ok := h.World(name)
		return !ok
	})
	if len(names) == 0 {
		return cli.Usagef("this demo leaves no world to view")
	}
	// The page opens first, since it suits its speed to the length of a finished run.
	view := luabind.Script{Name: "--view", Source: "sim.view(" + strings.Join(names, ", ") + ")"}
	if _, err := h.Lua().RunScript(view); err != nil {
		return err
	}
	for _, name := range names {
		w, _ := h.World(name)
		if _, err := w.Seek(0); err != nil {
			return err
		}
		h.Journal().Record(name + ":reset()")
	}
	return nil
}
