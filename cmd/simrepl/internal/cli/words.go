package cli

import (
	"os"
	"strings"
)

// A Word is an argument of a command at the prompt, without its quotes.
type Word struct {
	Text       string
	Start, End int
}

// SplitWords splits a command at spaces. Quotes or a backslash protect a space,
// as they do in a name that is dropped on the terminal.
func SplitWords(line string) (words []Word) {
	for i := 0; i < len(line); i++ {
		if line[i] <= ' ' {
			continue
		}
		var text []byte
		start, quote := i, byte(0)
		if line[i] == '"' || line[i] == '\'' {
			quote = line[i]
			i++
		}
		for ; i < len(line) && (quote != 0 || line[i] > ' '); i++ {
			if quote != 0 && line[i] == quote {
				quote = 0
				continue
			}
			if quote == 0 && line[i] == '\\' && i+1 < len(line) && strings.ContainsRune(` ()'"&`, rune(line[i+1])) {
				i++
			}
			text = append(text, line[i])
		}
		words = append(words, Word{string(text), start, i})
	}
	return words
}

// ExpandHome replaces a ~ that starts a path.
func (h *Host) ExpandHome(path string) string {
	if home := h.Env.Getenv("HOME"); home != "" && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	return path
}

// meantFile returns the file that an answer names in the manner of a shell, as
// one does that was dropped on the terminal. Any other answer stays as it is.
func (h *Host) meantFile(answer string) string {
	exists := func(path string) bool {
		_, err := os.Stat(h.Files.Abs(path))
		return err == nil
	}
	path := answer
	if words := SplitWords(answer); len(words) == 1 {
		path = words[0].Text
	}
	if path = h.ExpandHome(path); path != answer && path != "" && !exists(answer) && exists(path) {
		return path
	}
	return answer
}
