package main

import (
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/cmd/simrepl/internal/session"
	"simrepl/scripts"
	"simrepl/sim"
	"simrepl/sim/render/export"
)

func gameCommands(games scripts.Games) (list []*cli.Command) {
	for _, game := range games {
		list = append(list, &cli.Command{
			Name: game.Name, Args: "[FLAGS] [" + fileArguments(game.Game) + "]", Summary: game.Doc,
			Details: func() string { return describeGame(game.Game) },
			Setup: func(flags *pflag.FlagSet) func(*cli.Host, []string) error {
				o := &gameOptions{game: game}
				o.declare(flags)
				return o.run
			},
		})
	}
	return list
}

type gameOptions struct {
	game scripts.Game
	cli.GameFlags
	sample, trace, json, view, interactive bool
	exports                                []string
}

func (o *gameOptions) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&o.sample, "sample", false, "use the built-in sample files")
	o.Declare(flags)
	flags.BoolVar(&o.trace, "trace", false, "also print the positions after every step")
	flags.BoolVar(&o.json, "json", false, "print one JSON object for each event, in place of the transcript")
	flags.StringArrayVar(&o.exports, "export", nil, "afterwards, write the run to `FILE`: .svg, .png, .gif, .html, or .csv or .json (with --trace, the positions); may be repeated")
	flags.BoolVar(&o.view, "view", false, "afterwards, show the run in the browser from time 0")
	flags.BoolVarP(&o.interactive, "interactive", "i", false, "stop at time 0 and open the prompt, with the world in w")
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
	if o.sample && len(paths) > 0 {
		return cli.Usagef("--sample takes the place of the files: give one or the other")
	}
	if !o.sample && len(paths) == 0 {
		var out io.Writer = h.Out
		if o.json {
			out = h.Err
		}
		if paths, err = h.AskForFiles(o.game.Game, out); err != nil {
			return err
		}
	}
	w, err := session.Open(h, o.game, paths)
	if err != nil {
		return err
	}
	w.Output, w.Trace, w.JSON = h.Out, o.trace, o.json
	if !o.interactive && !o.view && variant.Rules == nil { // no Lua is needed
		// A native run makes little garbage, so collecting it sooner costs no time and lowers the peak.
		defer debug.SetGCPercent(debug.SetGCPercent(40))
		if err := variant.Apply(h, w); err != nil {
			return err
		}
		return o.play(h, w)
	}
	s := newSession(h)
	defer s.Close()
	if err = s.Begin(w, paths, variant, o.interactive); err == nil && !o.interactive {
		err = o.play(h, w)
	}
	if err == nil && o.view {
		err = viewFromStart(s)
	}
	return conclude(s, o.interactive, err)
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

func fileArguments(game *sim.Game) string {
	var names []string
	for _, file := range game.Files {
		names = append(names, strings.ToUpper(file.Format.Name)+"_FILE")
	}
	return strings.Join(names, " ")
}

// describeGame lists a game's files, wordings and rules.
func describeGame(game *sim.Game) string {
	var files, values, functions [][2]string
	for _, file := range game.Files {
		var columns []string
		for _, column := range file.Format.Columns {
			columns = append(columns, column.Name)
		}
		line := strings.Join(columns, "|")
		if file.Format.Point != "" {
			line += ", then x|y for each " + file.Format.Point
		}
		files = append(files, [2]string{strings.ToUpper(file.Format.Name) + "_FILE", line})
	}
	for _, rule := range game.Rules {
		if rule.Builtin == nil {
			values = append(values, [2]string{cli.Value{Rule: rule.Name, Value: rule.Default}.String(), rule.Doc})
			continue
		}
		var params []string
		for _, param := range rule.Builtin.Params {
			params = append(params, param.Name)
		}
		functions = append(functions, [2]string{rule.Name + "(" + strings.Join(params, ", ") + ")", rule.Doc})
	}
	return fmt.Sprintf(`Files, with one body a line (they are asked for if none are given):
%s
Wordings: %s (the default is %s)

Rules for --set, with the handout's values:
%s
Rules that a --rules file can replace, as w.rules.NAME = function(...) ... end:
%s`, cli.Columns(files), strings.Join(game.WordingNames(), ", "), sim.DefaultWording, cli.Columns(values), cli.Columns(functions))
}
