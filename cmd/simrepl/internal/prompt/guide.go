package prompt

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// A Lesson is some text, and an entry for the user to try after reading it.
type Lesson struct{ Say, Try string }

// Lessons returns the lessons in the result of a demo, which is a list of tables
// with the fields say and try, or nil if the result is anything else.
func Lessons(results []lua.LValue) (lessons []Lesson) {
	if len(results) == 0 {
		return nil
	}
	list, ok := results[0].(*lua.LTable)
	for i := 1; ok && i <= list.Len(); i++ {
		if fields, ok := list.RawGetInt(i).(*lua.LTable); ok {
			lessons = append(lessons, Lesson{
				Say: strings.TrimSpace(lua.LVAsString(fields.RawGetString("say"))),
				Try: lua.LVAsString(fields.RawGetString("try")),
			})
		}
	}
	return lessons
}

// A guide leads through lessons at the real prompt: it types each entry, and
// the user presses Enter, changes it first, or wanders off and comes back.
type guide struct {
	lessons []Lesson
	told    bool // the first lesson's text has been shown
	paused  bool // the user is typing entries of their own
}

// offer shows the text of the lesson that is due, and returns its entry.
func (g *guide) offer(p *prompt) string {
	for ; len(g.lessons) > 0 && !g.paused; g.lessons, g.told = g.lessons[1:], false {
		if !g.told {
			p.say(g.lessons[0])
		}
		if g.told = true; g.lessons[0].Try != "" {
			return g.lessons[0].Try
		}
	}
	return ""
}

// entered is told each entry once it has run.
func (g *guide) entered(p *prompt, entry string) {
	switch entry = strings.TrimSpace(entry); {
	case len(g.lessons) == 0:
	case entry == g.lessons[0].Try:
		g.lessons, g.told, g.paused = g.lessons[1:], false, false
	case entry == "":
		g.paused = false
	default:
		g.pause(p)
	}
}

func (g *guide) pause(p *prompt) {
	if len(g.lessons) > 0 && !g.paused {
		g.paused = true
		p.Notef("Try what you like. Enter on an empty line goes back to the tour.")
	}
}

func (p *prompt) say(lesson Lesson) {
	if lesson.Say != "" {
		p.Out.EndLine()
		fmt.Fprintf(p.Out, "\n%s\n\n", p.Emphasize(lesson.Say))
	}
}

// playLessons goes through the lessons with nobody at the keyboard.
func (p *prompt) playLessons() error {
	for _, lesson := range p.guide.lessons {
		if p.say(lesson); lesson.Try != "" {
			fmt.Fprintln(p.Out, "> "+lesson.Try)
			if err := p.enter(lesson.Try); err != nil {
				return err
			}
		}
	}
	return nil
}
