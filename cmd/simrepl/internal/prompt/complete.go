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
	"simrepl/luabind"
	"simrepl/luabind/sandbox/syntax"
)

// completeFromEditor is complete for the editor's goroutine. It does not wait
// long for code that is running, because Ctrl-C is not seen meanwhile.
func (p *prompt) completeFromEditor(line string) (start int, candidates []string) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if p.Do(ctx, func(*luabind.Runtime) error {
		start, candidates = p.complete(line)
		return nil
	}) != nil {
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
	if strings.TrimRightFunc(line, unicode.IsSpace) != line && !insideString || line == "" {
		return 0, nil
	}
	start, candidates = p.Lua().Complete(line)
	if len(candidates) == 0 && insideString {
		candidates = p.fileNames(line[start:], false)
	}
	return start, candidates
}

func (p *prompt) completeCommand(line string) (start int, candidates []string) {
	words := cli.SplitWords(line)
	if words[len(words)-1].End < len(line) {
		words = append(words, cli.Word{Start: len(line)})
	}
	last := words[len(words)-1]
	if len(words) == 1 {
		candidates = startingWith(last.Text, commandNames())
		if len(candidates) == 1 && findCommand(candidates[0][1:]).most > 0 {
			candidates[0] += " "
		}
		return last.Start, candidates
	}
	switch words[0].Text {
	case ":help":
		if strings.ContainsAny(strings.TrimPrefix(last.Text, ":"), ".:") {
			return p.Lua().Complete(line)
		}
		return last.Start, startingWith(last.Text, slices.Concat(commandNames(), p.Lua().HelpNames()))
	case ":load", ":watch", ":save", ":allow":
		for _, name := range p.fileNames(last.Text, words[0].Text == ":allow") {
			script := words[0].Text != ":load" || len(words) == 2
			if !script || strings.HasSuffix(name, "/") || strings.HasSuffix(name, ".lua") {
				candidates = append(candidates, strings.ReplaceAll(name, " ", `\ `))
			}
		}
		if words[0].Text == ":load" && len(words) == 2 {
			for _, game := range startingWith(last.Text, p.Env.Games.Names()) {
				candidates = append(candidates, game+" ")
			}
		}
	}
	return last.Start, candidates
}

func startingWith(prefix string, names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

// fileNames lists the paths that begin with typed. Those of folders end in a slash.
func (p *prompt) fileNames(typed string, onlyFolders bool) (paths []string) {
	dir, prefix := filepath.Split(typed)
	folder := p.Files.Abs(p.ExpandHome(dir))
	entries, _ := os.ReadDir(folder) // a folder that cannot be read has nothing to offer
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, prefix) || name[0] == '.' && prefix == "" || strings.ContainsFunc(name, unicode.IsControl) {
			continue
		}
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil && info.IsDir() {
			paths = append(paths, dir+name+"/")
		} else if !onlyFolders {
			paths = append(paths, dir+name)
		}
	}
	return paths
}
