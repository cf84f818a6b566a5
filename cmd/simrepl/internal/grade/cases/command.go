package cases

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/cmd/simrepl/internal/grade/misread"
	"simrepl/luabind/sandbox/files"
	"simrepl/sim/words"
)

// Command returns "simrepl cases".
func Command() *cli.Command {
	return &cli.Command{
		Name: "cases", Args: "[FLAGS] GAME DIR", Summary: "write test inputs and outputs that expose every known misreading",
		Details: func() string {
			return "Each case is a folder in DIR, and DIR/README.md says which catches what.\n" +
				"If any of the files exists, nothing is written without --overwrite.\n"
		},
		Setup: func(flags *pflag.FlagSet) func(*cli.Host, []string) error {
			o := &options{seed: 1}
			flags.Func("seed", "make the set numbered `N` (default 1)", func(text string) (err error) {
				if o.seed, err = strconv.ParseUint(text, 10, 64); err != nil {
					return errors.New("want a whole number, 0 or more")
				}
				return nil
			})
			o.Declare(flags)
			return o.run
		},
	}
}

type options struct {
	misread.Flags
	seed uint64
}

// A file is one to be written.
type file struct{ path, text string }

func (o *options) run(h *cli.Host, args []string) error {
	if len(args) != 2 || args[1] == "" {
		return cli.Usagef("name a game (%s) and a folder to write to", strings.Join(h.Env.Games.Names(), ", "))
	}
	lab, err := o.Open(h, args[0])
	if err != nil {
		return err
	}
	defer lab.Close()
	s, err := choose(lab, o.seed)
	if err != nil {
		return err
	}
	dir := args[1]
	readme := filepath.Join(dir, "README.md")
	all := []file{{readme, s.readme(lab.Flags(), o.seed)}}
	for i, w := range s.cases {
		for j, name := range s.inputNames() {
			all = append(all, file{filepath.Join(dir, caseName(i), name), w.files[j]})
		}
		all = append(all, file{filepath.Join(dir, caseName(i), "expected.txt"), string(w.expected)})
	}
	if err := write(h, all); err != nil {
		return err
	}

	missed := s.missed()
	exposed := fmt.Sprintf("all %d misreadings", len(s.catalogue))
	if len(missed) > 0 {
		exposed = fmt.Sprintf("%d of the %d misreadings", len(s.catalogue)-len(missed), len(s.catalogue))
	}
	fmt.Fprintf(h.Out, "Wrote %s to expose %s. %s says which catches what.\n", words.Count(len(s.cases), "case"), exposed, filepath.ToSlash(readme))
	for _, m := range missed {
		fmt.Fprintf(h.Out, "Not exposed: %s: %s.\n", m.Name, s.whyMissed(m))
	}
	stale := filepath.Join(dir, caseName(len(s.cases)))
	if _, err := os.Lstat(h.Files.Abs(stale)); err == nil {
		fmt.Fprintf(h.Out, "%s and any after it are not of this set, and were left as they are.\n", filepath.ToSlash(stale))
	}
	return nil
}

// write writes all the files, or none if something is in the way of one.
func write(h *cli.Host, all []file) error {
	for _, f := range all {
		if info, err := os.Stat(h.Files.Abs(filepath.Dir(f.path))); err == nil && !info.IsDir() {
			return fmt.Errorf("%s is not a folder, so nothing was written", filepath.Dir(f.path))
		}
		switch info, err := os.Lstat(h.Files.Abs(f.path)); {
		case err != nil:
		case !h.Files.Overwrites():
			return fmt.Errorf("%s exists already, so nothing was written (choose another folder, or add --overwrite)", f.path)
		case !info.Mode().IsRegular():
			return fmt.Errorf("%s is not a plain file, so nothing was written", f.path)
		}
	}
	for _, f := range all {
		if err := os.MkdirAll(h.Files.Abs(filepath.Dir(f.path)), 0o777); err != nil {
			return files.Describe(filepath.Dir(f.path), err)
		}
		if err := h.Files.WriteNamed(f.path, func(out io.Writer) error {
			_, err := io.WriteString(out, f.text)
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}
