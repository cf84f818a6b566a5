package main

import (
	"fmt"
	"io/fs"
	"path"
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

func demoCommand() *cli.Command {
	return &cli.Command{
		Name:    "demo",
		Args:    "[FLAGS] [NAME [ARGS]]",
		Summary: "list the bundled demos, or run one; start with demo tour",
		Details: func() string { return "Demos:\n" + listDemos() },
		Setup: func(flags *pflag.FlagSet) func(*cli.Host, []string) error {
			o := &demoOptions{}
			flags.BoolVar(&o.source, "source", false, "print the demo's Lua, to copy and change")
			flags.BoolVar(&o.view, "view", false, "afterwards, show the run in the browser from time 0")
			flags.BoolVarP(&o.interactive, "interactive", "i", false, "afterwards, open the prompt")
			return o.run
		},
	}
}

type demoOptions struct{ source, view, interactive bool }

func (o *demoOptions) run(h *cli.Host, args []string) error {
	if len(args) == 0 {
		if *o != (demoOptions{}) {
			return cli.Usagef("name a demo%s", spell.Hint("", demoNames()))
		}
		fmt.Fprintln(h.Out, listDemos())
		fmt.Fprintln(h.Out, "Run one with simrepl demo NAME. Add --view to watch it, or --source to read it.")
		return nil
	}
	name := strings.TrimSuffix(args[0], ".lua")
	if !slices.Contains(demoNames(), name) {
		return cli.Usagef("there is no demo %q%s", name, spell.Hint(name, demoNames()))
	}
	script := luabind.Script{Name: name + ".lua", Source: demoSource(name)}
	if o.source {
		_, err := fmt.Fprint(h.Out, script.Source)
		return err
	}
	for _, arg := range args[1:] {
		h.Files.Grant(arg)
	}
	live.Attach(h)
	h.Prompts = o.interactive
	results, err := h.RunScript(script, journal.Arguments{Words: args})
	if err == nil && o.view {
		err = viewFromStart(h)
	}
	if lessons := prompt.Lessons(results); lessons != nil && err == nil {
		return prompt.Run(h, lessons)
	}
	return conclude(h, err)
}

func demoNames() (names []string) {
	paths, _ := fs.Glob(scripts.FS, "demos/*.lua") // the pattern is well formed
	for _, file := range paths {
		names = append(names, strings.TrimSuffix(path.Base(file), ".lua"))
	}
	return names
}

// demoSource returns the Lua of one of demoNames.
func demoSource(name string) string {
	source, _ := scripts.FS.ReadFile("demos/" + name + ".lua")
	return string(source)
}

// listDemos lists the demos, each with its first comment line.
func listDemos() string {
	var list cli.Glossary
	for _, name := range demoNames() {
		_, comment, _ := strings.Cut(demoSource(name), "--")
		summary, _, _ := strings.Cut(comment, "\n")
		list.Add(name, strings.TrimPrefix(strings.TrimLeft(summary, "- "), name+": "))
	}
	return list.String()
}
