package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"simrepl/luabind"
	"simrepl/luabind/sandbox"
	"simrepl/luabind/sandbox/files"
	"simrepl/scripts"
	"simrepl/sim"
	"simrepl/sim/spell"
)

// Open opens a file that the user named, which scripts may then read too.
func (h *Host) Open(path string) (io.ReadCloser, error) {
	h.Files.Grant(path)
	return h.Files.Open(path)
}

// OpenScript reads a Lua file that the user named, and lets scripts read its folder.
func (h *Host) OpenScript(path string) (luabind.Script, error) {
	file, err := h.Open(path)
	if err != nil {
		return luabind.Script{}, err
	}
	defer file.Close()
	h.Files.AllowReading(filepath.Dir(path))
	return ReadScript(file, path)
}

// ReadScript reads Lua source, or refuses it as soon as it is too long.
func ReadScript(from io.Reader, name string) (luabind.Script, error) {
	source, err := io.ReadAll(io.LimitReader(from, sandbox.MaxSource+1))
	if err != nil && !IsStop(err) {
		err = files.Describe(name, err)
	} else if len(source) > sandbox.MaxSource {
		err = fmt.Errorf("%s: Lua source is limited to %d MiB", name, sandbox.MaxSource>>20)
	}
	return luabind.Script{Name: name, Source: string(source)}, err
}

// Game returns the game with the given name, or a usage error.
func (h *Host) Game(name string) (scripts.Game, error) {
	game, ok := h.Env.Games.Named(name)
	if !ok {
		return game, Usagef("unknown game %q%s", name, spell.Hint(name, h.Env.Games.Names()))
	}
	return game, nil
}

// IsDataFile reports whether a path is named as a game's files are.
func IsDataFile(path string) bool {
	return slices.Contains([]string{".txt", ".csv", ".tsv"}, strings.ToLower(filepath.Ext(path)))
}

// Load returns a world with the bodies of files that the user named. It prints
// nothing until its Output is set. The wrong number of files is a usage error.
func (h *Host) Load(game *sim.Game, paths []string) (*sim.World, error) {
	if err := game.CheckFileCount(len(paths)); err != nil {
		return nil, usageError{err}
	}
	return game.Load(h.Meter, h.Open, paths...)
}

// LoadOrSample is Load, but with no paths the sample takes the place of the game's files.
func (h *Host) LoadOrSample(game scripts.Game, paths []string) (*sim.World, error) {
	if len(paths) == 0 && len(game.Files) > 0 {
		return game.Sample(h.Meter)
	}
	return h.Load(game.Game, paths)
}

// AskForFiles asks on out for the names of a game's files, as its handout does.
func (h *Host) AskForFiles(game *sim.Game, out io.Writer) (paths []string, err error) {
	for _, file := range game.Files {
		path, err := h.ask(out, file.Prompt)
		if stop := h.Meter.Err(); stop != nil {
			return nil, stop
		}
		if err != nil || path == "" {
			const advice = "try the built-in files with --sample"
			return nil, fmt.Errorf("no name was given for the %s file (%s)", file.Format.Name, advice)
		}
		fmt.Fprint(out, file.AfterPrompt)
		paths = append(paths, path)
	}
	return paths, nil
}
