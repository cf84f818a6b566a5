package prompt

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"simrepl/cmd/simrepl/internal/cli"
	"simrepl/luabind/sandbox/syntax"
)

// completeFromEditor is complete for the editor's goroutine. It does not wait
// long for code that is running, because Ctrl-C is not seen meanwhile.
func (p *prompt) completeFromEditor(line string) (start int, candidates []string) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if err := p.Request(ctx, func() { start, candidates = p.complete(line) }); err != nil {
		return 0, nil
	}
	return start, candidates
}

// complete returns the texts that could replace line[start:].
func (p *prompt) complete(line string) (start int, candidates []string) {
	if isCommand(line) {
		return p.completeCommand(line)
	}
	insideString := syntax.OpenQuote(line) >= 0
	endsInSpace := strings.TrimRightFunc(line, unicode.IsSpace) != line
	if line == "" || endsInSpace && !insideString {
		return 0, nil
	}
	start, candidates = p.Lua().Complete(line)
	if len(candidates) == 0 && insideString {
		candidates = p.pathsFrom(line[start:])
	}
	return start, candidates
}

func (p *prompt) completeCommand(line string) (start int, candidates []string) {
	words := cli.SplitWords(line)
	if words[len(words)-1].End < len(line) {
		words = append(words, cli.Word{Start: len(line)})
	}
	command := words[0].Text
	last := words[len(words)-1]
	switch {
	case len(words) == 1:
		candidates = startingWith(command, commandNames())
		if len(candidates) == 1 && findCommand(candidates[0]).most > 0 {
			candidates[0] += " "
		}
	case command == ":help" && strings.ContainsAny(strings.TrimPrefix(last.Text, ":"), ".:"):
		return p.Lua().Complete(line)
	case command == ":help":
		candidates = startingWith(last.Text, slices.Concat(commandNames(), p.Lua().HelpNames()))
	case command == ":load" && len(words) == 2:
		candidates = p.pathArguments(last.Text, ".lua")
		for _, game := range startingWith(last.Text, p.Env.Games.Names()) {
			candidates = append(candidates, game+" ")
		}
	case command == ":load":
		candidates = p.pathArguments(last.Text, "")
	case command == ":watch" || command == ":save":
		candidates = p.pathArguments(last.Text, ".lua")
	case command == ":allow":
		candidates = p.pathArguments(last.Text, "/")
	}
	return last.Start, candidates
}

func startingWith(prefix string, names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

// pathArguments lists, as a command takes them, the folders that begin with
// typed, and the files that also end with suffix.
func (p *prompt) pathArguments(typed, suffix string) (arguments []string) {
	for _, path := range p.pathsFrom(typed) {
		if strings.HasSuffix(path, "/") || strings.HasSuffix(path, suffix) {
			arguments = append(arguments, strings.ReplaceAll(path, " ", `\ `))
		}
	}
	return arguments
}

// pathsFrom lists the paths that begin with typed. Those of folders end in a slash.
func (p *prompt) pathsFrom(typed string) (paths []string) {
	dir, prefix := filepath.Split(typed)
	folder := p.Files.Abs(p.ExpandHome(dir))
	entries, _ := os.ReadDir(folder) // a folder that cannot be read has nothing to offer
	for _, entry := range entries {
		name := entry.Name()
		hidden := name[0] == '.' && prefix == ""
		if hidden || !strings.HasPrefix(name, prefix) || strings.ContainsFunc(name, unicode.IsControl) {
			continue
		}
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil && info.IsDir() {
			name += "/"
		}
		paths = append(paths, dir+name)
	}
	return paths
}
