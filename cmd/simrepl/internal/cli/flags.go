package cli

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"simrepl/luabind/sandbox"
	"simrepl/sim/spell"
	"simrepl/sim/words"
)

// NewFlags returns an empty set of flags that prints nothing by itself.
func NewFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("simrepl", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() {}
	flags.SetOutput(io.Discard)
	return flags
}

// Parse parses args. Its error is pflag.ErrHelp or a usage error.
func Parse(flags *pflag.FlagSet, args []string) error {
	err := flags.Parse(args)
	if err == nil || errors.Is(err, pflag.ErrHelp) {
		return err
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		typed := "--" + unknown.GetSpecifiedName()
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			typed = "-" + letters
		}
		return Usagef("unknown flag %s%s", typed, flagHint(flags, typed))
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		typed := "--" + missing.GetSpecifiedName()
		if missing.GetSpecifiedShortnames() != "" {
			typed = "-" + missing.GetSpecifiedName()
		}
		value, _ := pflag.UnquoteUsage(missing.GetFlag())
		return Usagef("%s needs a value: %s %s", typed, typed, value)
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		cause := invalid.Unwrap().Error()
		if invalid.GetFlag().Value.Type() == "bool" {
			cause = "this flag takes no value"
		}
		return Usagef("--%s %s: %s", invalid.GetFlag().Name, invalid.GetValue(), cause)
	}
	return usageError{err}
}

func flagHint(flags *pflag.FlagSet, typed string) string {
	names := []string{"--help"}
	flags.VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	if near := spell.Nearest(typed, names); near != "" && len(typed) > 2 {
		return " (did you mean " + near + "?)"
	}
	return ""
}

// FlagHelp lists flags with their meanings.
func FlagHelp(flags *pflag.FlagSet) string {
	var list Glossary
	flags.VisitAll(func(f *pflag.Flag) {
		name := "--" + f.Name
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		value, meaning := pflag.UnquoteUsage(f)
		list.Add(strings.TrimSpace(name+" "+value), meaning)
	})
	return list.String()
}

const helpWidth = 79

// A Glossary is a list of names and their meanings, for help.
type Glossary struct{ names, meanings []string }

// Add appends a name and its meaning.
func (g *Glossary) Add(name, meaning string) {
	g.names = append(g.names, name)
	g.meanings = append(g.meanings, meaning)
}

// String lays out g in two indented columns.
func (g Glossary) String() string {
	widest := 0
	for _, name := range g.names {
		widest = max(widest, len(name))
	}
	var text strings.Builder
	for i, name := range g.names {
		fmt.Fprintln(&text, words.Wrap(fmt.Sprintf("  %-*s  ", widest, name), g.meanings[i], helpWidth))
	}
	return text.String()
}

// Limits holds the flags that every form of the command takes.
type Limits struct {
	sandbox.Limits
	Allow     []string
	Overwrite bool
}

// Declare adds the flags that set l, keeping the values that it already has.
func (l *Limits) Declare(flags *pflag.FlagSet) {
	flags.Func("timeout", "stop after this much `TIME`, such as 5s or 200ms", l.setTimeout)
	flags.Func("max-instructions", "stop after `N` instructions, at the same point on every machine", l.setInstructions)
	flags.Func("max-memory", "stop when live memory passes `SIZE` (default 1GiB)", l.setMemory)
	flags.Func("allow", "let scripts read and write under `DIR` too; may be repeated", func(dir string) error {
		l.Allow = append(l.Allow, dir)
		return nil
	})
	flags.BoolVar(&l.Overwrite, "overwrite", l.Overwrite, "replace existing files without asking")
}

// LimitHelp describes the flags of Limits.
func LimitHelp() string {
	flags := NewFlags()
	new(Limits).Declare(flags)
	return "Limits (at the prompt, time and instructions count for each entry):\n" + FlagHelp(flags)
}

// largest keeps every limit clear of overflow.
const largest = 1 << 62

// setTimeout reads a duration; a bare number is in seconds.
func (l *Limits) setTimeout(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return errors.New("want a positive time such as 5s, 200ms or 2m")
	}
	l.Timeout = d
	return nil
}

func (l *Limits) setInstructions(text string) error {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || !(n >= 1 && n <= largest) || n != float64(int64(n)) {
		return errors.New("want a positive whole number such as 1000000 or 1e6")
	}
	l.MaxInstructions = int64(n)
	return nil
}

var sizeUnits = map[string]float64{
	"": 1, "b": 1,
	"k": 1 << 10, "kb": 1 << 10, "kib": 1 << 10,
	"m": 1 << 20, "mb": 1 << 20, "mib": 1 << 20,
	"g": 1 << 30, "gb": 1 << 30, "gib": 1 << 30,
	"t": 1 << 40, "tb": 1 << 40, "tib": 1 << 40,
}

func (l *Limits) setMemory(text string) error {
	text = strings.ToLower(text)
	digits := strings.TrimRight(text, "kmgtib")
	n, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	n *= sizeUnits[text[len(digits):]]
	if err != nil || !(n >= 1<<20 && n <= largest) {
		return errors.New("want a size of at least 1MiB, such as 256MiB or 2GiB")
	}
	l.MaxMemory = int64(n)
	return nil
}
