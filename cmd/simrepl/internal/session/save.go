package session

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

const (
	scriptHeading = "-- Written by :save. Run it with simrepl -i to go on from here.\n"

	folderPreamble = `local saved_folder = arg and arg[0] and arg[0]:match("^.*[/\\]") or ""` + "\n"

	answerPreamble = `local saved_answers, saved_ask = {}, sim.ask
sim.ask = function(prompt) return table.remove(saved_answers, 1) or saved_ask(prompt) end
`
)

// Save writes the journal as a script, and returns a note on each way in which
// running it may not bring back the present state.
func (s *Session) Save(path string) (notes []string, err error) {
	script := scriptWriter{folder: filepath.Dir(s.Files.Abs(path))}
	text := script.write(s.journal.records)
	if err := s.Files.WriteNamed(path, func(out io.Writer) error {
		_, err := io.WriteString(out, text)
		return err
	}); err != nil {
		return nil, err
	}
	if _, err := s.Lua().Load(text, path); err != nil {
		notes = append(notes, "it will not run as it is: "+err.Error())
	}
	if s.journal.rough {
		notes = append(notes, "of an entry that was stopped, it has only the steps and the changes to numbers, strings and booleans")
	}
	if script.writes {
		notes = append(notes, "it may write files again, which takes a yes at the terminal, or --overwrite")
	}
	for _, folder := range script.elsewhere {
		notes = append(notes, "it reads files in "+folder+": run it from there, or with --allow")
	}
	return notes, nil
}

// A scriptWriter turns records into one script.
type scriptWriter struct {
	folder string // the script's own

	usesFolder, usesAnswers, writes bool
	elsewhere                       []string // the folders of files that are not under the script's
	locals                          []string // the real locals that it has declared
}

func (w *scriptWriter) write(records []*record) string {
	var body strings.Builder
	line := func(text string) {
		if text != "" {
			body.WriteString(text + "\n")
		}
	}
	for _, r := range records {
		if r.comment != "" {
			line("\n" + commentOut(r.comment))
		}
		if r.answers != nil {
			answers := make([]string, len(r.answers))
			for i, answer := range r.answers {
				answers[i] = w.path(r, answer)
			}
			w.usesAnswers = true
			line("saved_answers = {" + strings.Join(answers, ", ") + "}")
		}
		line(r.before)
		line(w.code(r))
		if line(r.after); r.comment != "" {
			body.WriteString("\n")
		}
	}
	slices.Sort(w.locals)
	for _, name := range slices.Compact(w.locals) {
		line(fmt.Sprintf("_G.%s = %[1]s", name))
	}
	heading := scriptHeading
	if w.usesFolder {
		heading += folderPreamble
	}
	if w.usesAnswers {
		heading += answerPreamble
	}
	return heading + body.String()
}

func commentOut(text string) string {
	return "-- " + strings.NewReplacer("\n", "\n-- ", "\r", "").Replace(text)
}

// code returns a record's statement as the script has it.
func (w *scriptWriter) code(r *record) string {
	text := w.revise(r)
	switch {
	case r.before != "" || len(r.tokens) == 0 || r.onlyPresents():
		return text
	case r.declares() != nil:
		return w.declaration(r, text)
	case r.tokens[0].text == "return":
		text = strings.TrimSpace(strings.TrimPrefix(text, "return"))
	case r.returns:
		text = "(" + r.functionHead() + " " + text + " end)()"
	}
	if r.shown {
		return "_ = " + text
	}
	if strings.HasPrefix(text, "(") { // which would continue the line before
		return "do " + text + " end"
	}
	return text
}

// revise returns a record's text with its file names made portable, and with
// the statements that only present the state turned into comments.
func (w *scriptWriter) revise(r *record) string {
	var text strings.Builder
	done := 0
	replace := func(start, end int, with string) {
		text.WriteString(r.text[done:start] + with)
		done = end
	}
	for _, s := range split(r.text) {
		if s.onlyPresents() {
			replace(s.start, s.start+len(s.text), commentOut(s.text))
			if rest := r.text[done:]; strings.HasPrefix(strings.TrimSpace(rest), ";") {
				text.WriteString("\ndo end") // a semicolon must follow a statement
			} else if rest != "" && rest[0] != '\n' {
				text.WriteString("\n")
			}
			continue
		}
		w.writes = w.writes || s.mentions("export", "save") || s.mentions("open") && s.mentions(`"w"`, `'w'`, `"a"`, `'a'`)
		for _, t := range s.tokens {
			if r.files[t.text] != "" {
				replace(s.start+t.start, s.start+t.end(), w.path(r, t.text))
			}
		}
	}
	return text.String() + r.text[done:]
}

// onlyPresents reports whether s is a call that changes no state and that, run
// again, would wait or be refused a file that now exists.
func (s statement) onlyPresents() bool {
	switch s.calls() {
	case "export", "save", "play":
		return s.tokens[1].text == ":"
	case "view":
		return s.tokens[0].text == "sim"
	}
	return false
}

// declaration makes a top-level local a global, so that it is there at the
// prompt afterwards and any number of them fit, unless it has to stay local.
func (w *scriptWriter) declaration(r *record, text string) string {
	const mostLocals = 150 // of the 200 that Lua allows
	names := r.declares()
	if r.local && len(w.locals) < mostLocals {
		w.locals = slices.Concat(w.locals, names, r.copies)
		if copies := strings.Join(r.copies, ", "); copies != "" {
			return "local " + copies + " = " + copies + "\n" + text
		}
		return text
	}
	if text = text[r.tokens[1].start:]; len(r.tokens) == 2*len(names) {
		text += " = nil"
	}
	return text
}

// path returns what stands for a string literal. If that names a file, it finds
// the file from any working folder.
func (w *scriptWriter) path(r *record, literal string) string {
	file := r.files[literal]
	if file == "" {
		return literal
	}
	if inside, err := filepath.Rel(w.folder, file); err == nil && filepath.IsLocal(inside) {
		w.usesFolder = true
		return "(saved_folder .. " + quote(filepath.ToSlash(inside)) + ")"
	}
	if folder := filepath.Dir(file); !slices.Contains(w.elsewhere, folder) {
		w.elsewhere = append(w.elsewhere, folder)
	}
	return quote(file)
}
