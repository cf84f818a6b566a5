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
	if !ok {
		return nil
	}
	for i := range list.Len() {
		if fields, ok := list.RawGetInt(i + 1).(*lua.LTable); ok {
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
	lessons []Lesson // those still to do
	said    bool     // the first one's text has been shown
	paused  bool     // the user is typing entries of their own
}

// offerLesson shows the text of the lesson that is due, and returns its entry.
func (p *prompt) offerLesson() string {
	for len(p.lessons) > 0 && !p.paused {
		lesson := p.lessons[0]
		if !p.said {
			p.say(lesson)
			p.said = true
		}
		if lesson.Try != "" {
			return lesson.Try
		}
		p.guide = guide{lessons: p.lessons[1:]}
	}
	return ""
}

// followLessons is told each entry once it has run.
func (p *prompt) followLessons(entry string) {
	if len(p.lessons) == 0 {
		return
	}
	switch strings.TrimSpace(entry) {
	case p.lessons[0].Try:
		p.guide = guide{lessons: p.lessons[1:]}
	case "":
		p.paused = false
	default:
		p.pauseLessons()
	}
}

func (p *prompt) pauseLessons() {
	if len(p.lessons) > 0 && !p.paused {
		p.paused = true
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
	for _, lesson := range p.lessons {
		p.say(lesson)
		if lesson.Try == "" {
			continue
		}
		fmt.Fprintln(p.Out, "> "+lesson.Try)
		if err := p.enter(lesson.Try); err != nil {
			return err
		}
	}
	return nil
}
