package journal

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"simrepl/luabind/sandbox/syntax"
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
func (j *Journal) Save(path string) (notes []string, err error) {
	files := j.runtime.Files()
	w := scriptWriter{folder: filepath.Dir(files.Abs(path))}
	for _, r := range j.records {
		w.add(r)
	}
	script := w.finish()
	err = files.WriteNamed(path, func(out io.Writer) error {
		_, err := io.WriteString(out, script)
		return err
	})
	if err != nil {
		return nil, err
	}
	if _, err := j.runtime.Load(script, path); err != nil {
		notes = append(notes, "it will not run as it is: "+err.Error())
	}
	if j.incomplete {
		notes = append(notes,
			"of an entry that was stopped, it has only the steps and the changes to numbers, strings and booleans")
	}
	if w.writesFiles {
		notes = append(notes, "it may write files again, which takes a yes at the terminal, or --overwrite")
	}
	for _, folder := range w.otherFolders {
		notes = append(notes, "it reads files in "+folder+": run it from there, or with --allow")
	}
	return notes, nil
}

// A scriptWriter turns records into one script.
type scriptWriter struct {
	folder string // the script's own
	body   strings.Builder

	usesFolder, usesAnswers, writesFiles bool

	otherFolders []string // of the files that are not under the script's
	locals       []string // the real locals that it has declared
}

func (w *scriptWriter) add(r *record) {
	if r.comment != "" {
		w.line("\n" + commentOut(r.comment))
	}
	if r.answers != nil {
		var answers []string
		for _, answer := range r.answers {
			answers = append(answers, w.portable(r, answer))
		}
		w.usesAnswers = true
		w.line("saved_answers = {" + strings.Join(answers, ", ") + "}")
	}
	w.line(r.before)
	w.line(w.code(r))
	w.line(r.after)
	if r.comment != "" {
		w.body.WriteString("\n")
	}
}

func (w *scriptWriter) line(text string) {
	if text != "" {
		w.body.WriteString(text + "\n")
	}
}

// finish returns the whole script.
func (w *scriptWriter) finish() string {
	slices.Sort(w.locals)
	for _, name := range slices.Compact(w.locals) {
		w.line(fmt.Sprintf("_G.%s = %[1]s", name))
	}
	heading := scriptHeading
	if w.usesFolder {
		heading += folderPreamble
	}
	if w.usesAnswers {
		heading += answerPreamble
	}
	return heading + w.body.String()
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
	case r.kind(0) == "local":
		return w.declaration(r, text)
	case r.kind(0) == "return" && r.shown:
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
	var revised strings.Builder
	copied := 0
	replace := func(start int, old, with string) {
		revised.WriteString(r.text[copied:start] + with)
		copied = start + len(old)
	}
	for _, s := range split(r.text) {
		if s.onlyPresents() {
			replace(s.tokens[0].Start, s.text, commentOut(s.text))
			revised.WriteString(commentEnd(r.text[copied:]))
			continue
		}
		if s.mentions("export", "save") || s.mentions("open") && s.mentions(`"w"`, `'w'`, `"a"`, `'a'`) {
			w.writesFiles = true
		}
		for _, token := range s.tokens {
			if token.Kind == syntax.String && r.files[token.Value] != "" {
				replace(token.Start, token.Text, w.portable(r, token.Value))
			}
		}
	}
	return revised.String() + r.text[copied:]
}

// commentEnd returns what must come between a statement that was commented out and the code that follows.
func commentEnd(following string) string {
	if strings.HasPrefix(strings.TrimSpace(following), ";") {
		return "\ndo end" // a semicolon must follow a statement
	}
	if following != "" && following[0] != '\n' {
		return "\n"
	}
	return ""
}

// onlyPresents reports whether s is a call that changes no state and that, run
// again, would wait or be refused a file that now exists.
func (s statement) onlyPresents() bool {
	switch s.calledName() {
	case "export", "save", "play":
		return s.kind(1) == ":"
	case "view":
		return s.tokens[0].Text == "sim"
	}
	return false
}

// declaration makes a top-level local a global, so that it is there at the
// prompt afterwards and any number of them fit, unless it has to stay local.
func (w *scriptWriter) declaration(r *record, text string) string {
	const mostLocals = 150 // of the 200 that Lua allows
	names := r.declares()
	if r.staysLocal && len(w.locals) < mostLocals {
		w.locals = slices.Concat(w.locals, names, r.hides)
		if hidden := strings.Join(r.hides, ", "); hidden != "" {
			return "local " + hidden + " = " + hidden + "\n" + text
		}
		return text
	}
	text = strings.TrimSpace(strings.TrimPrefix(text, "local"))
	if onlyNames := len(r.tokens) == 2*len(names); onlyNames {
		text += " = nil"
	}
	return text
}

// portable returns a Lua expression for a string of a record. If that names a
// file, the expression finds the file from any working folder.
func (w *scriptWriter) portable(r *record, text string) string {
	file := r.files[text]
	if file == "" {
		return syntax.Quote(text)
	}
	if inside, err := filepath.Rel(w.folder, file); err == nil && filepath.IsLocal(inside) {
		w.usesFolder = true
		return "(saved_folder .. " + syntax.Quote(filepath.ToSlash(inside)) + ")"
	}
	if folder := filepath.Dir(file); !slices.Contains(w.otherFolders, folder) {
		w.otherFolders = append(w.otherFolders, folder)
	}
	return syntax.Quote(file)
}
