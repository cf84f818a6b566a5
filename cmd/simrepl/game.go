package main

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/cmd/simrepl/internal/live"
	"simrepl/scripts"
	"simrepl/sim"
	"simrepl/sim/render/export"
)

func gameCommand(game scripts.Game) *cli.Command {
	args := "[FLAGS]"
	if len(game.Files) > 0 {
		var names []string
		for _, file := range game.Files {
			names = append(names, fileArgument(file))
		}
		args += " [" + strings.Join(names, " ") + "]"
	}
	return &cli.Command{
		Name:    game.Name,
		Args:    args,
		Summary: cmp.Or(game.Doc, "run this game"),
		Details: func() string { return describeFiles(game.Game) + describeRules(game.Game) },
		Setup: func(flags *pflag.FlagSet) func(*cli.Host, []string) error {
			o := &gameOptions{game: game}
			o.declare(flags)
			return o.run
		},
	}
}

type gameOptions struct {
	cli.GameFlags
	game    scripts.Game
	exports []string

	sample, trace, json, view, interactive bool
}

func (o *gameOptions) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&o.sample, "sample", false, "use the built-in sample files")
	o.Declare(flags)
	flags.BoolVar(&o.trace, "trace", false, "also print the positions after every step")
	flags.BoolVar(&o.json, "json", false, "print one JSON object for each event, in place of the transcript")
	flags.StringArrayVar(&o.exports, "export", nil, "afterwards, write the run to `FILE`: .svg, .png, .gif, .html, "+
		"or .csv or .json (with --trace, the positions); may be repeated")
	flags.BoolVar(&o.view, "view", false, "afterwards, show the run in the browser from time 0")
	flags.BoolVarP(&o.interactive, "interactive", "i", false,
		"stop at time 0 and open the prompt, with the world in w")
}

func (o *gameOptions) run(h *cli.Host, paths []string) error {
	if o.interactive && o.exports != nil {
		return cli.Usagef("--export needs a run, and -i stops at time 0: use w:export at the prompt")
	}
	for _, path := range o.exports {
		if _, err := export.FormatOf(path); err != nil {
			return cli.Usagef("--export %w", err)
		}
	}
	variant, err := o.Variant(h, o.game)
	if err != nil {
		return err
	}
	paths, err = o.chooseFiles(h, paths)
	if err != nil {
		return err
	}
	w, err := h.LoadOrSample(o.game, paths)
	if err != nil {
		return err
	}
	w.Output = h.Out
	w.Trace = o.trace
	w.JSON = o.json
	h.Prompts = o.interactive
	if needsLua := o.interactive || o.view || variant.Rules != nil; needsLua {
		live.Attach(h)
		h.Begin(w, paths)
	} else {
		// A native run makes little garbage, so collecting it sooner costs no time and lowers the peak.
		usual := debug.SetGCPercent(40)
		defer debug.SetGCPercent(usual)
	}
	err = variant.Apply(h, w)
	if err == nil && !o.interactive {
		err = o.play(h, w)
	}
	if err == nil && o.view {
		err = viewFromStart(h)
	}
	return conclude(h, err)
}

// chooseFiles returns the paths given, or asks for them. For the sample it returns none.
func (o *gameOptions) chooseFiles(h *cli.Host, given []string) ([]string, error) {
	switch {
	case o.sample && len(given) > 0:
		return nil, cli.Usagef("--sample takes the place of the files: give one or the other")
	case o.sample || len(given) > 0:
		return given, nil
	case o.json:
		return h.AskForFiles(o.game.Game, h.Err)
	}
	return h.AskForFiles(o.game.Game, h.Out)
}

// play runs a world to its end, and exports it.
func (o *gameOptions) play(h *cli.Host, w *sim.World) error {
	if err := h.Do(w.Run); err != nil {
		return err
	}
	for _, path := range o.exports {
		format, _ := export.FormatOf(path) // checked before the run
		if err := h.Lua().Export(w, path, export.Options{Trace: o.trace && format.Table}); err != nil {
			return err
		}
	}
	return nil
}

func fileArgument(file *sim.File) string { return strings.ToUpper(file.Format.Name) + "_FILE" }

func describeFiles(game *sim.Game) string {
	if len(game.Files) == 0 {
		return ""
	}
	var files cli.Glossary
	for _, file := range game.Files {
		var columns []string
		for _, column := range file.Format.Columns {
			columns = append(columns, column.Name)
		}
		line := strings.Join(columns, "|")
		if file.Format.Point != "" {
			line += ", then x|y for each " + file.Format.Point
		}
		files.Add(fileArgument(file), line)
	}
	return "Files, with one body a line (they are asked for if none are given):\n" + files.String() + "\n"
}

// describeRules lists a game's wordings and rules.
func describeRules(game *sim.Game) string {
	var values, functions cli.Glossary
	for _, rule := range game.Rules {
		if rule.Builtin == nil {
			values.Add(cli.Value{Rule: rule.Name, Value: rule.Default}.String(), rule.Doc)
			continue
		}
		var params []string
		for _, param := range rule.Builtin.Params {
			params = append(params, param.Name)
		}
		functions.Add(rule.Name+"("+strings.Join(params, ", ")+")", rule.Doc)
	}
	return fmt.Sprintf(`Wordings: %s (the default is %s)

Rules for --set, with the handout's values:
%s
Rules that a --rules file can replace, as w.rules.NAME = function(...) ... end:
%s`, strings.Join(game.WordingNames(), ", "), sim.DefaultWording, values, functions)
}
