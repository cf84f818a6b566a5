package cases

import (
	"fmt"
	"slices"
	"strings"

	"simrepl/cmd/simrepl/internal/grade/misread"
)

func caseName(i int) string { return fmt.Sprintf("case%02d", i+1) }

func (s *suite) inputNames() (names []string) {
	for _, file := range s.game.Files {
		names = append(names, file.Format.Name+".txt")
	}
	return names
}

// missed lists the misreadings that no case exposes.
func (s *suite) missed() []*misread.Misreading {
	return slices.DeleteFunc(slices.Clone(s.catalogue), func(m *misread.Misreading) bool {
		return slices.ContainsFunc(s.cases, func(w *world) bool { return w.exposes(m) })
	})
}

func (s *suite) whyMissed(m *misread.Misreading) string {
	if err := s.failed[m]; err != nil {
		reason, _, _ := strings.Cut(err.Error(), "\n")
		return "it could not be run: " + reason
	}
	return "it changed the output of none of the worlds that were tried"
}

// lookalikes lists the misreadings that print the same as m in every case.
func (s *suite) lookalikes(m *misread.Misreading) []*misread.Misreading {
	twins := s.catalogue
	for _, w := range s.cases {
		twins = w.twins(m, twins)
	}
	return twins
}

// readme says which case catches what. Flags are those that make the same game.
func (s *suite) readme(flags string, seed uint64) string {
	var page strings.Builder
	fmt.Fprintf(&page, "# Test cases for %s\n\nEach folder has the input (`%s`) and the right output without prompts\n(`expected.txt`). "+
		"To make them again, and to learn why an output differs:\n\n", s.game.Name, strings.Join(s.inputNames(), "`, `"))
	fmt.Fprintf(&page, "    simrepl cases %s DIR --seed %d%s\n    simrepl check %[1]s %[4]s/%[5]s --output FILE%[3]s\n",
		s.game.Name, seed, flags, caseName(0), strings.Join(s.inputNames(), " "+caseName(0)+"/"))

	page.WriteString("\n## Misreadings\n\nA case in bold singles the misreading out: no other one prints the same there.\n\n" +
		"| misreading | what the student is told | caught by |\n| --- | --- | --- |\n")
	missed := s.missed()
	for _, m := range s.catalogue {
		if !slices.Contains(missed, m) {
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", m.Name, escape(m.Says), s.caughtBy(m))
		}
	}
	if len(missed) > 0 {
		page.WriteString("\n## Not exposed\n\n")
	}
	for _, m := range missed {
		fmt.Fprintf(&page, "- `%s`: %s.\n", m.Name, escape(s.whyMissed(m)))
	}

	page.WriteString("\n## Cases\n\n| case | steps | catches |\n| --- | --- | --- |\n")
	for i, w := range s.cases {
		var names []string
		for _, m := range s.catalogue {
			if w.exposes(m) {
				names = append(names, "`"+m.Name+"`")
			}
		}
		fmt.Fprintf(&page, "| %s | %d | %s |\n", caseName(i), w.steps, strings.Join(names, ", "))
	}
	return page.String()
}

func (s *suite) caughtBy(m *misread.Misreading) string {
	var names []string
	for i, w := range s.cases {
		if w.singlesOut(m, s.catalogue) {
			names = append(names, "**"+caseName(i)+"**")
		} else if w.exposes(m) {
			names = append(names, caseName(i))
		}
	}
	text := strings.Join(names, ", ")
	for _, twin := range s.lookalikes(m) {
		text += "; no case tells it from `" + twin.Name + "`"
	}
	return text
}

// escape keeps text from being read as Markdown or HTML.
func escape(text string) string {
	var escaped strings.Builder
	for _, c := range text {
		if strings.ContainsRune("\\`*_[]<>|&~$", c) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(c)
	}
	return escaped.String()
}
