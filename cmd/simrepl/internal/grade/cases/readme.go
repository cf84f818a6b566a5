package cases

import (
	"fmt"
	"slices"
	"strings"

	"simrepl/cmd/simrepl/internal/grade/misread"
)

func caseName(i int) string { return fmt.Sprintf("case%02d", i+1) }

func (s *suite) exposes(m *misread.Misreading) bool {
	return slices.ContainsFunc(s.cases, func(w *world) bool { return w.exposes(m) })
}

// missed lists the misreadings that no case exposes.
func (s *suite) missed() []*misread.Misreading {
	return slices.DeleteFunc(slices.Clone(s.catalogue), s.exposes)
}

func (s *suite) whyMissed(m *misread.Misreading) string {
	if err := s.failed[m]; err != nil {
		return "it could not be run: " + misread.Reason(err)
	}
	return "it changed the output of none of the worlds that were tried"
}

const readmeHead = `# Test cases for {game}

Each folder has the input ({names}) and the right output without prompts
({expected}). To make them again, and to learn why an output differs:

    simrepl cases {game} DIR --seed {seed}{flags}
    simrepl check {game} {paths} --output FILE{flags}

## Misreadings

A case in bold singles the misreading out: no other one prints the same there.

| misreading | what the student is told | caught by |
| --- | --- | --- |
`

// readme says which case catches what. Flags are those that make the same game.
func (s *suite) readme(flags string, seed uint64) string {
	names := s.game.FileNames()
	var page strings.Builder
	page.WriteString(strings.NewReplacer(
		"{game}", s.game.Name,
		"{names}", "`"+strings.Join(names, "`, `")+"`",
		"{expected}", "`expected.txt`",
		"{paths}", "case01/"+strings.Join(names, " case01/"),
		"{seed}", fmt.Sprint(seed),
		"{flags}", flags,
	).Replace(readmeHead))
	for _, m := range s.catalogue {
		if s.exposes(m) {
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", m.Name, escapeMarkdown(m.Says), s.caughtBy(m))
		}
	}

	missed := s.missed()
	if len(missed) > 0 {
		page.WriteString("\n## Not exposed\n\n")
	}
	for _, m := range missed {
		fmt.Fprintf(&page, "- `%s`: %s.\n", m.Name, escapeMarkdown(s.whyMissed(m)))
	}

	page.WriteString("\n## Cases\n\n| case | steps | catches |\n| --- | --- | --- |\n")
	for i, w := range s.cases {
		var caught []string
		for _, m := range s.catalogue {
			if w.exposes(m) {
				caught = append(caught, "`"+m.Name+"`")
			}
		}
		fmt.Fprintf(&page, "| %s | %d | %s |\n", caseName(i), w.steps, strings.Join(caught, ", "))
	}
	return page.String()
}

// caughtBy lists the cases that expose m, and the misreadings that print the same in every case.
func (s *suite) caughtBy(m *misread.Misreading) string {
	var names []string
	twins := s.catalogue
	for i, w := range s.cases {
		if w.worth(m) == singledOut {
			names = append(names, "**"+caseName(i)+"**")
		} else if w.exposes(m) {
			names = append(names, caseName(i))
		}
		twins = w.twins(m, twins)
	}
	text := strings.Join(names, ", ")
	for _, twin := range twins {
		text += "; no case tells it from `" + twin.Name + "`"
	}
	return text
}

// escapeMarkdown keeps text from being read as Markdown or HTML.
func escapeMarkdown(text string) string {
	var escaped strings.Builder
	for _, c := range text {
		if strings.ContainsRune("\\`*_[]<>|&~$", c) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(c)
	}
	return escaped.String()
}
