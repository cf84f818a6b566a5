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
	for at := 0; at < len(line); at++ {
		if line[at] > ' ' {
			word := readWord(line, at)
			words = append(words, word)
			at = word.End
		}
	}
	return words
}

func readWord(line string, start int) Word {
	var text []byte
	at := start
	if quote := line[at]; quote == '"' || quote == '\'' {
		inside, rest, _ := strings.Cut(line[at+1:], string(quote))
		text = []byte(inside)
		at = len(line) - len(rest)
	}
	for ; at < len(line) && line[at] > ' '; at++ {
		if line[at] == '\\' && at+1 < len(line) && strings.ContainsRune(` ()'"&`, rune(line[at+1])) {
			at++
		}
		text = append(text, line[at])
	}
	return Word{Text: string(text), Start: start, End: at}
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
	path = h.ExpandHome(path)
	if path != answer && path != "" && !exists(answer) && exists(path) {
		return path
	}
	return answer
}
