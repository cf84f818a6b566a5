package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/cmd/simrepl/internal/grade/misread"
)

// Command returns "simrepl check".
func Command() *cli.Command {
	return &cli.Command{
		Name:    "check",
		Args:    "[FLAGS] GAME FILES --output FILE",
		Summary: "tell why a saved output differs from the right one",
		Details: func() string {
			return "It exits with 0 on a match, and otherwise with 1. With no --wording, any\n" +
				"built-in wording matches. No program of the student's is run.\n"
		},
		Setup: func(flags *pflag.FlagSet) func(*cli.Host, []string) error {
			o := &options{}
			flags.StringVar(&o.output, "output", "",
				"the `FILE` that holds what the program printed; - is standard input")
			flags.BoolVar(&o.json, "json", false, "print the report as one JSON object")
			o.Declare(flags)
			return o.run
		},
	}
}

type options struct {
	misread.Flags
	output string
	json   bool
}

func (o *options) run(h *cli.Host, args []string) error {
	if len(args) == 0 {
		return cli.Usagef("name a game (%s) and its files", strings.Join(h.Env.Games.Names(), ", "))
	}
	lab, err := o.Open(h, args[0])
	if err != nil {
		return err
	}
	defer lab.Close()
	if o.output == "" {
		return cli.Usagef("name the file that holds the program's output, with --output FILE")
	}
	name := o.output
	if name == "-" {
		name = "standard input"
	}

	report, err := o.check(h, lab, args[1:])
	isUnreadable := errors.As(err, new(unreadable))
	switch {
	case isUnreadable && o.json:
		report = newReport(Unreadable, err.Error())
	case isUnreadable:
		return fmt.Errorf("%s: %w", name, err)
	case err != nil:
		return err
	}
	if !o.json {
		report.write(h.Out, name)
	} else if err := json.NewEncoder(h.Out).Encode(report); err != nil {
		return err
	}
	if report.Verdict != Match {
		return cli.ErrFailed
	}
	return nil
}

func (o *options) check(h *cli.Host, lab *misread.Lab, paths []string) (*Report, error) {
	bodies, err := h.Load(lab.Game.Game, paths)
	if err != nil {
		return nil, err
	}
	var from io.Reader = h.In
	if o.output != "-" {
		file, err := h.Open(o.output)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		from = file
	}
	printed, err := readOutput(from)
	if err != nil {
		return nil, err
	}
	c := &checker{lab: lab, bodies: bodies, output: printed}
	report, err := c.diagnose()
	if err != nil {
		return nil, err
	}
	report.Wording = c.right.wording
	report.Traceback = printed.traceback
	return report, nil
}
