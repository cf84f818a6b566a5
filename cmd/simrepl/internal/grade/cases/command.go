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
		Name:    "cases",
		Args:    "[FLAGS] GAME DIR",
		Summary: "write test inputs and outputs that expose every known misreading",
		Details: func() string {
			return "Each case is a folder in DIR, and DIR/README.md says which catches what.\n" +
				"If any of the files exists, nothing is written without --overwrite.\n"
		},
		Setup: func(flags *pflag.FlagSet) func(*cli.Host, []string) error {
			o := &options{seed: 1}
			flags.Func("seed", "make the set numbered `N` (default 1)", o.setSeed)
			o.Declare(flags)
			return o.run
		},
	}
}

type options struct {
	misread.Flags
	seed uint64
}

func (o *options) setSeed(text string) error {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return errors.New("want a whole number, 0 or more")
	}
	o.seed = seed
	return nil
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
	inventorHost, release := h.Capture(io.Discard)
	defer release()
	s, err := choose(lab, inventorHost.Lua(), o.seed)
	if err != nil {
		return err
	}

	dir := args[1]
	readme := filepath.Join(dir, "README.md")
	all := []file{{path: readme, text: s.readme(lab.Flags(), o.seed)}}
	for i, w := range s.cases {
		folder := filepath.Join(dir, caseName(i))
		for _, name := range s.game.FileNames() {
			all = append(all, file{path: filepath.Join(folder, name), text: w.files[name]})
		}
		all = append(all, file{path: filepath.Join(folder, "expected.txt"), text: string(w.expected)})
	}
	if err := writeAll(h, all); err != nil {
		return err
	}

	s.summarize(h.Out, filepath.ToSlash(readme))
	stale := filepath.Join(dir, caseName(len(s.cases)))
	if _, err := os.Lstat(h.Files.Abs(stale)); err == nil {
		fmt.Fprintf(h.Out, "%s and any after it are not of this set, and were left as they are.\n",
			filepath.ToSlash(stale))
	}
	return nil
}

func (s *suite) summarize(out io.Writer, readme string) {
	missed := s.missed()
	howMany := "all"
	if len(missed) > 0 {
		howMany = fmt.Sprintf("%d of the", len(s.catalogue)-len(missed))
	}
	fmt.Fprintf(out, "Wrote %s to expose %s %s. %s says which catches what.\n",
		words.Count(len(s.cases), "case"), howMany, words.Count(len(s.catalogue), "misreading"), readme)
	for _, m := range missed {
		fmt.Fprintf(out, "Not exposed: %s: %s.\n", m.Name, s.whyMissed(m))
	}
}

// writeAll writes all the files, or none if something is in the way of one.
func writeAll(h *cli.Host, all []file) error {
	for _, f := range all {
		if err := checkClear(h, f.path); err != nil {
			return err
		}
	}
	for _, f := range all {
		folder := filepath.Dir(f.path)
		if err := os.MkdirAll(h.Files.Abs(folder), 0o777); err != nil {
			return files.Describe(folder, err)
		}
		err := h.Files.WriteNamed(f.path, func(out io.Writer) error {
			_, err := io.WriteString(out, f.text)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// checkClear returns an error if something is in the way of a file.
func checkClear(h *cli.Host, path string) error {
	folder := filepath.Dir(path)
	if info, err := os.Stat(h.Files.Abs(folder)); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is not a folder, so nothing was written", folder)
	}
	info, err := os.Lstat(h.Files.Abs(path))
	switch {
	case err != nil: // nothing is there, or writing will say what is wrong
		return nil
	case !h.Files.Overwrites():
		return fmt.Errorf("%s exists already, so nothing was written (choose another folder, or add --overwrite)", path)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file, so nothing was written", path)
	}
	return nil
}
