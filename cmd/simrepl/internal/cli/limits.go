package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"simrepl/luabind/sandbox"
)

// Limits holds the flags that every form of the command takes.
type Limits struct {
	sandbox.Limits
	Allow     []string
	Overwrite bool
}

// Declare adds the flags that set l, keeping the values that it already has.
func (l *Limits) Declare(flags *pflag.FlagSet) {
	flags.Func("timeout", "stop after this much `TIME`, such as 5s or 200ms", func(text string) (err error) {
		l.Timeout, err = parseTime(text)
		return err
	})
	const instructions = "stop after `N` instructions, at the same point on every machine"
	flags.Func("max-instructions", instructions, func(text string) (err error) {
		l.MaxInstructions, err = parseCount(text)
		return err
	})
	flags.Func("max-memory", "stop when live memory passes `SIZE` (default 1GiB)", func(text string) (err error) {
		l.MaxMemory, err = parseSize(text)
		return err
	})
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

// parseTime reads a duration; a bare number is in seconds.
func parseTime(text string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, errors.New("want a positive time such as 5s, 200ms or 2m")
	}
	return d, nil
}

func parseCount(text string) (int64, error) {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || !(n >= 1 && n <= largest) || n != float64(int64(n)) {
		return 0, errors.New("want a positive whole number such as 1000000 or 1e6")
	}
	return int64(n), nil
}

var sizeUnits = map[string]float64{
	"": 1, "b": 1,
	"k": 1 << 10, "kb": 1 << 10, "kib": 1 << 10,
	"m": 1 << 20, "mb": 1 << 20, "mib": 1 << 20,
	"g": 1 << 30, "gb": 1 << 30, "gib": 1 << 30,
	"t": 1 << 40, "tb": 1 << 40, "tib": 1 << 40,
}

func parseSize(text string) (int64, error) {
	text = strings.ToLower(text)
	digits := strings.TrimRight(text, "kmgtib")
	n, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	n *= sizeUnits[text[len(digits):]]
	if err != nil || !(n >= 1<<20 && n <= largest) {
		return 0, errors.New("want a size of at least 1MiB, such as 256MiB or 2GiB")
	}
	return int64(n), nil
}
