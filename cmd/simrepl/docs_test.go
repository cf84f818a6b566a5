package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"simrepl/sim/testenv"
)

func manualPages(t *testing.T) []string {
	pages, _ := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md"))
	if len(pages) == 0 {
		t.Fatal("the manual has no pages")
	}
	return append(pages, filepath.Join(testenv.Root(), "README.md"))
}

// TestManualExamples runs each page's examples in one empty folder. A lua block
// is a script, and a text block straight after it is its output. A console block
// is commands with their output, in which the line "..." stands for any lines.
func TestManualExamples(t *testing.T) {
	block := regexp.MustCompile("(?ms)^```(lua|console)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?")
	for _, page := range manualPages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			dir := t.TempDir()
			for _, match := range block.FindAllStringSubmatch(strings.ReplaceAll(readFile(t, page), "\r\n", "\n"), -1) {
				if match[1] == "console" {
					runConsole(t, dir, match[2])
					continue
				}
				got := simrepl(dir, match[2], "--overwrite", "-")
				if got.code != 0 || match[3] != "" && got.stdout != match[3] {
					t.Errorf("%s\nexit code %d, %s\ngot:\n%s\nwant:\n%s",
						match[2], got.code, got.stderr, got.stdout, match[3])
				}
			}
		})
	}
}

func runConsole(t *testing.T, dir, text string) {
	word := regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
	for _, entry := range strings.Split("\n"+text, "\n$ ")[1:] {
		command, want, _ := strings.Cut(strings.TrimSuffix(entry, "\n")+"\n", "\n")
		args := word.FindAllString(command, -1)
		for i, arg := range args {
			if arg[0] == '\'' || arg[0] == '"' {
				args[i] = arg[1 : len(arg)-1]
			}
		}
		if args[0] != "simrepl" {
			t.Fatalf("cannot run %q", command)
		}
		saveTo := ""
		if n := len(args); n > 2 && args[n-2] == ">" {
			args, saveTo = args[:n-2], args[n-1]
		}
		var shown strings.Builder
		run(testEnv(dir, strings.NewReader(""), &shown, &shown, args[1:]...))
		if saveTo != "" {
			writeFile(t, filepath.Join(dir, saveTo), shown.String())
			shown.Reset()
		}
		pattern := ""
		for line := range strings.Lines(want) {
			if line == "...\n" {
				pattern += `(?:.*\n)*`
			} else {
				pattern += regexp.QuoteMeta(line)
			}
		}
		if !regexp.MustCompile(`\A` + pattern + `\z`).MatchString(shown.String()) {
			t.Errorf("$ %s\ngot:\n%s\nwant:\n%s", command, &shown, want)
		}
	}
}

func TestManualLinks(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)#:\s]+)(#[^)]*)?\)`)
	for _, page := range manualPages(t) {
		for _, match := range link.FindAllStringSubmatch(readFile(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), match[1])); err != nil {
				t.Errorf("%s links to %s, which is missing", filepath.Base(page), match[1])
			}
		}
	}
}
